#pragma once

#include "model/inference/Array.h"

#include <functional>

// Readers translate their framework's layers or ops into operations, which call the functions of this folder:
// the one vocabulary of Algebra.h, Elementwise.h, ShapeOperations.h, Reductions.h, Resize.h and Windows.h.
namespace tensorscope::inference {

/// What an operation is given.
struct Operands {
    Arrays arrays;
    Task task;

    /// Throws if there is no such operand, as in a damaged graph.
    const Array& operator[](std::size_t index) const;
    std::size_t size() const { return arrays.size(); }
};

/// A node's outputs from its inputs. It throws an Error without the node's name, which the caller adds.
using Operation = std::function<Arrays(const Operands&)>;

/// The operation of a weight or a constant, which is read when it is needed.
Operation constant(Tensor tensor);

} // namespace tensorscope::inference
