#pragma once

#include <QString>

// Python that loads a model into a session and saves one node's value. See Graph::fetchScript.
namespace tensorscope::tf {

namespace pb {
class MetaGraphDef;
}

QString checkpointFetchScript(const QString& metaPath, const QString& prefix);
QString savedModelFetchScript(const QString& folder, const pb::MetaGraphDef& meta);
QString frozenGraphFetchScript(const QString& path, bool isText);

} // namespace tensorscope::tf
