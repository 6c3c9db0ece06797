#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// Rows of numbers with no header, as `savetxt`, `tf.as_string` and spreadsheets write them.
Format matrixFormat();
/// What NumPy, PyTorch, JAX and TensorFlow print, alone or among a console's other lines.
Format printedTensorsFormat();

} // namespace tensorscope
