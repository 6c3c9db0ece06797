#pragma once

#include <QSet>
#include <QString>

namespace tensorscope::onnx {

class GraphMessage;

/// The values that nodes take only as a setting, such as a shape, axes or a quantizer's scale, either
/// directly or after some arithmetic. Subgraphs are included.
QSet<QString> settingsIn(const GraphMessage& graph);

} // namespace tensorscope::onnx
