#pragma once

#include "readers/Format.h"

// Files that hold a graph: a GraphDef, a MetaGraphDef or a SavedModel, as binary or as text.
namespace tensorscope::tf {

namespace pb {
class MetaGraphDef;
}

Format graphFormat();

/// A bare GraphDef is wrapped, and of a SavedModel's graphs the one for serving is taken. Long constants stay
/// in `bytes`.
pb::MetaGraphDef readGraphFile(const ByteRange& bytes, const Task& task);

/// A graph by itself. If it is frozen, its constants are its tensors, and it can be run.
Catalog scanGraphFile(const ByteRange& bytes, const Task& task);

} // namespace tensorscope::tf
