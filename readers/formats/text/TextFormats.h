#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// Rows of numbers with no header, as `savetxt`, `tf.as_string` and spreadsheets write them.
Format matrixFormat();
/// What NumPy, PyTorch, libtorch, JAX and TensorFlow print, alone or among a console's other lines.
Format printedTensorsFormat();
/// A format of tables, which leaves alone the printed tensors that could pass for one.
Format unlessPrinted(Format table);

} // namespace tensorscope
