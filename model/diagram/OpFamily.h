#pragma once

#include <QString>

namespace tensorscope {

/// What an operation is for, whatever its framework calls it.
enum class OpFamily { Other, Input, Layer, Attention, Embedding, Normalization, Activation, Pooling, Layout };

OpFamily familyOf(const QString& type);

} // namespace tensorscope
