#pragma once

#include "model/tensor/Tensor.h"

#include <span>

namespace tensorscope::inference {

using Integers = std::vector<std::int64_t>;

/// What flows through a network: values in memory, in C order. Copies are cheap.
///
/// All values are floats. The dtype is Float32, Int32, Int64 or Bool, and says what they stand for, so
/// integers are exact up to 2^24.
///
/// An *outline* has a shape, perhaps with unknown sizes, and no values. Every operation that is given one
/// gives one, so the code that runs a layer also infers its output shape.
class Array {
public:
    /// The scalar 0.
    Array();
    Array(Shape shape, std::vector<float> values, DType dtype = DType::Float32);

    static Array scalar(float value, DType dtype = DType::Float32);
    static Array ofIntegers(const Integers& values);
    static Array outline(Shape shape);
    /// Throws for strings and complex numbers.
    static Array read(const Tensor& tensor, const Task& task = {});

    const Shape& shape() const { return m_shape; }
    int rank() const { return int(m_shape.size()); }
    DType dtype() const { return m_dtype; }
    bool isOutline() const { return !m_values; }

    /// Counts a negative axis from the end, and throws if there is no such axis.
    int axis(std::int64_t axis) const;
    std::int64_t sizeOf(std::int64_t axis) const { return m_shape[this->axis(axis)]; }

    /// These throw for an outline.
    std::span<const float> values() const;
    Integers integers() const;
    /// Also throws unless there is exactly one value.
    float number() const;
    std::int64_t integer() const;
    Tensor toTensor() const;

    /// The same values; their number must not change.
    Array withShape(Shape shape) const;
    /// The same values, which must already be of that type: see cast().
    Array withDType(DType dtype) const;

private:
    Shape m_shape;
    std::shared_ptr<const std::vector<float>> m_values;
    DType m_dtype = DType::Float32;
};

using Arrays = std::vector<Array>;

/// Room for an operation's result. Throws before it allocates more than the limit.
std::vector<float> valuesFor(const Shape& shape, float value = 0);

/// Arithmetic on sizes that may be unknown. It throws rather than overflow.
std::int64_t sizeProduct(std::span<const std::int64_t> sizes);
std::int64_t sizeProduct(std::int64_t size, std::int64_t factor);
std::int64_t sizeSum(std::int64_t size, std::int64_t more);
bool sizesAgree(std::int64_t left, std::int64_t right);
bool shapesAgree(const Shape& left, const Shape& right);

/// Throws unless `isTrue`, saying that the two shapes do not go together.
void requireFit(bool isTrue, const Shape& left, const Shape& right);

/// An array seen as [outer, size, inner] around one axis.
struct AxisSplit {
    AxisSplit(const Shape& shape, int axis);

    std::int64_t outer;
    std::int64_t size;
    std::int64_t inner;
};

} // namespace tensorscope::inference
