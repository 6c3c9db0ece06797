#pragma once

#include "model/inference/Array.h"

#include <optional>

// Operations that move values without changing them. A negative axis counts from the end.
namespace tensorscope::inference {

/// The sizes, as a vector of int64.
Array shapeAsArray(const Array& x);
/// 0, 1, … `count` - 1, as int64.
Array countingUpTo(std::int64_t count);
/// With the shape of `x`.
Array filledLike(const Array& x, double number, DType dtype);

/// One size may be -1, and is then worked out.
Array reshape(const Array& x, Shape shape);
/// Keeps the first axis, the batch, and gives each of its items the shape.
Array reshapeItems(const Array& x, const Shape& itemShape);
Array expandDims(const Array& x, std::int64_t axis);
/// No axes means all of size 1.
Array squeeze(const Array& x, const Integers& axes);
Integers axesInOrder(int rank);
/// Axis `i` of the result is axis `axes[i]` of `x`.
Array transpose(const Array& x, const Integers& axes);
Array moveAxis(const Array& x, std::int64_t from, std::int64_t to);

Shape broadcastShape(const Shape& left, const Shape& right);
/// From a scalar, this fills a shape.
Array broadcastTo(const Array& x, const Shape& shape);
/// Gives a parameter the rank of `x`, with its sizes on `axes`, so that it broadcasts: a bias on any axis.
Array alongAxes(const Array& parameter, const Array& x, const Integers& axes);
Array tile(const Array& x, const Integers& multiples);

Array concatenate(const Arrays& arrays, std::int64_t axis);
/// Along a new axis.
Array stack(const Arrays& arrays, std::int64_t axis);
/// One size may be -1, and is then the rest.
Arrays split(const Array& x, std::int64_t axis, Integers sizes);
Arrays splitEvenly(const Array& x, std::int64_t axis, std::int64_t parts);
Arrays unstack(const Array& x, std::int64_t axis);

/// Takes a range for every axis.
Array cutOut(const Array& x, const Region& region);

/// One item of a NumPy index.
struct Subscript {
    enum class Kind { Range, Single, NewAxis, Ellipsis };

    Kind kind = Kind::Range;
    /// Also a Single's index.
    std::optional<std::int64_t> start;
    std::optional<std::int64_t> stop;
    std::int64_t step = 1;
};

/// `x[subscripts]`, as in NumPy.
Array subscript(const Array& x, const std::vector<Subscript>& subscripts);
/// A count of -1 takes all that remain.
Array slice(const Array& x, std::int64_t axis, std::int64_t start, std::int64_t count);
/// Replaces an axis with the shape of `indexes`, as an embedding does. Throws if an index is outside.
Array take(const Array& x, const Array& indexes, std::int64_t axis);

struct Margin {
    std::int64_t before = 0;
    std::int64_t after = 0;
};

/// Reflect mirrors around the edge's element; Symmetric repeats it. Edge has only that element, and Wrap
/// goes on with the other end.
enum class PadMode { Constant, Reflect, Symmetric, Edge, Wrap };

/// Takes a margin for every axis.
Array pad(const Array& x, const std::vector<Margin>& margins, PadMode mode = PadMode::Constant,
          const Array& value = {});

} // namespace tensorscope::inference
