#pragma once

#include "model/inference/ElementTypes.h"
#include "model/tensor/Tensor.h"

#include <memory>
#include <optional>

namespace tensorscope::inference {

using Integers = std::vector<std::int64_t>;

/// Room for a result that is about to be written whole, so it is not cleared first. Throws before it
/// allocates more than the limit.
template <class T>
class Buffer {
public:
    explicit Buffer(const Shape& shape);

    T* data() const { return m_values.get(); }
    std::int64_t size() const { return m_size; }

private:
    friend class Array;

    std::int64_t m_size;
    std::unique_ptr<T[]> m_values;
};

/// What flows through a network: values in memory, in C order. Copies are cheap.
///
/// They lie in the working type of the dtype (see ElementTypes.h), and are always values that the dtype
/// holds. Operands of different dtypes are first cast to their commonType().
///
/// An *outline* has a shape, perhaps with unknown sizes, and no values or dtype. Every operation that is
/// given one gives one, so the code that runs a layer also infers its output shape.
class Array {
public:
    /// The scalar 0.
    Array();
    /// Narrows the values to the dtype, whose working type T must be.
    template <class T = float>
    Array(Shape shape, std::vector<T> values, DType dtype = DType::Float32);
    template <class T>
    Array(Shape shape, Buffer<T> values, DType dtype);

    /// Throws if an integer dtype does not hold the number.
    static Array scalar(long double number, DType dtype = DType::Float32);
    /// A vector of int64.
    static Array ofIntegers(const Integers& values);
    static Array outline(Shape shape);
    /// Several arrays as one value, as ONNX passes them. It has no values of its own, like an outline.
    static Array sequence(std::vector<Array> items);
    /// Throws for strings and complex numbers.
    static Array read(const Tensor& tensor, const Task& task = {});

    /// The same, but read when its values are first asked for. Products and look-ups read only the part that
    /// they are at, so a weight is never whole in memory.
    static Array stored(const Tensor& tensor, const Task& task = {});

    const Shape& shape() const { return m_shape; }
    int rank() const { return int(m_shape.size()); }
    DType dtype() const { return m_dtype; }
    bool isOutline() const { return !m_values; }
    /// Whether it came from stored(), and may not have been read.
    bool isStored() const;
    /// A stored matrix transposed, which `make` does only if its values are needed. Exporters transpose a
    /// weight before each product, and the product can as well use it as it lies.
    Array lazyTranspose(std::function<Array()> make) const;
    /// The matrix that this is the lazyTranspose() of, if it is one.
    std::optional<Array> untransposed() const;
    /// In memory, once it is read.
    std::int64_t bytes() const;

    bool isSequence() const { return m_items != nullptr; }
    /// Throws unless it is a sequence.
    const std::vector<Array>& items() const;

    /// Counts a negative axis from the end, and throws if there is no such axis.
    int axis(std::int64_t axis) const;
    std::int64_t sizeOf(std::int64_t axis) const { return m_shape[this->axis(axis)]; }

    /// These throw for an outline. T must be the working type.
    template <class T>
    std::span<const T> values() const;
    /// Some of the values, without reading the others: where they lie in memory, else read into `room`.
    /// Before a pass over all of them, call verify().
    template <class T>
    const T* valuesAt(std::int64_t first, std::int64_t count, T* room) const;
    void verify(const Task& task) const;
    /// As sizes or indexes: those beyond any array's are clamped.
    Integers integers() const;
    /// Also throws unless there is exactly one value.
    long double number() const;
    std::int64_t integer() const;
    Tensor toTensor() const;

    /// The same values; their number must not change.
    Array withShape(Shape shape) const;

private:
    friend Array cast(const Array& x, DType dtype);
    class Values;

    template <class T>
    void hold(std::shared_ptr<void> owner, std::span<T> values);

    Shape m_shape;
    std::shared_ptr<const Values> m_values;
    DType m_dtype = DType::Float32;
    std::shared_ptr<const std::vector<Array>> m_items;
};

using Arrays = std::vector<Array>;

/// The same room as a Buffer's, filled with zeros.
template <class T>
std::vector<T> valuesFor(const Shape& shape);

/// Converts as the frameworks do: an integer wraps around, and a float is rounded, or cut toward zero. Throws
/// for a float that lies outside an integer type, where their results depend on the processor.
Array cast(const Array& x, DType dtype);
/// Each as the commonType() of all.
Arrays promoted(Arrays arrays);
/// A number as an operand for `x`, whose dtype it takes unless that would cut a fraction off.
Array scalarFor(const Array& x, double number);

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
