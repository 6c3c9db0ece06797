#pragma once

#include "readers/containers/pickle/Pickle.h"
#include "readers/formats/python/NumpyArray.h"

#include <span>

namespace tensorscope {

struct PickledArray : NumpyArray {
    /// The elements of an object array, in place of `data`.
    std::span<pickle::Value* const> objects;
    /// `np.float32(1)`, rather than an array.
    bool isScalar = false;
};

/// Nothing if `object` is no NumPy, joblib or JAX array or scalar. Throws if it is a broken one.
std::optional<PickledArray> pickledArray(const pickle::Object& object);

/// joblib writes an array's values into the stream, after the object that describes them.
pickle::Trailer readJoblibTrailer(const pickle::Object& object, ByteCursor& cursor);

/// Python's `bytes`, however the protocol spells them. Throws for any other value.
ByteRange pickledBytes(const pickle::Value& value);
Shape pickledShape(const pickle::Value& value);

} // namespace tensorscope
