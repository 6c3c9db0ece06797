#pragma once

#include "readers/pickle/Pickle.h"
#include "readers/python/NumpyArray.h"

#include <span>

namespace tensorscope {

struct PickledArray : NumpyArray {
    /// The elements of an object array, in place of `data`.
    std::span<pickle::Value* const> objects;
    /// `np.float32(1)`, rather than an array.
    bool isScalar = false;
};

/// Nothing if `object` is no NumPy or JAX array or scalar. Throws if it is a broken one.
std::optional<PickledArray> pickledArray(const pickle::Object& object);

/// Python's `bytes`, however the protocol spells them. Throws for any other value.
ByteRange pickledBytes(const pickle::Value& value);
Shape pickledShape(const pickle::Value& value);

} // namespace tensorscope
