#pragma once

#include "model/compare/Difference.h"
#include "model/tensor/Tensor.h"

#include <functional>
#include <span>

namespace tensorscope {

/// Two tensors of one shape.
struct TensorPair {
    Tensor a;
    Tensor b;
    /// One of them is read against its stored order, which pays only in large blocks.
    bool isScattered = false;
};

/// Is given a pair's index and its result. Calls come from any thread, but one at a time.
using Measured = std::function<void(std::size_t, Result<Difference>)>;

/// Streams all pairs through a few blocks of memory, on all cores, and verifies their checksums.
/// The results do not depend on timing. A pair that cannot be read gets an error and the others go on,
/// but Error::Kind::Changed is thrown, as no number from a rewritten file can be trusted.
void measureAll(std::span<const TensorPair> pairs, const Tolerance& tolerance, const Task& task,
                const Measured& measured);

/// The same for one pair; it throws every error.
Difference measure(const Tensor& a, const Tensor& b, const Tolerance& tolerance = {}, const Task& task = {});

/// B - A, worked out for whichever region is read. Throws unless both hold numbers and have one shape.
Tensor differenceTensor(const Tensor& a, const Tensor& b);

} // namespace tensorscope
