#pragma once

#include "model/inference/Array.h"

namespace tensorscope::inference {

/// As NumPy's: `bqd,bkd->bqk`, with `...`, repeated letters and an implicit result. The operands are
/// multiplied from left to right.
Array einsum(const QString& equation, const Arrays& operands, const Task& task = {});

} // namespace tensorscope::inference
