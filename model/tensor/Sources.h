#pragma once

#include "model/tensor/ByteSource.h"
#include "model/tensor/Tensor.h"

#include <bit>
#include <functional>

// The common ways to make a Tensor. A format with a way of its own implements TensorSource.
namespace tensorscope {

/// Elements in C order at the start of `bytes`. Throws Error::Kind::Unfinished if there are too few.
Tensor denseTensor(DType dtype, Shape shape, const ByteRange& bytes, std::endian order = std::endian::little);
/// Strides are in elements, and may be 0. Their reach is checked against `bytes`.
Tensor stridedTensor(DType dtype, Shape shape, Shape strides, const ByteRange& bytes,
                     std::endian order = std::endian::little);
Tensor stringTensor(Shape shape, QByteArrayList strings);

/// Values that are parsed, decompressed or computed whole: `make` runs on the first read, and is kept.
/// Its errors name `path`.
Tensor deferredTensor(DType dtype, Shape shape, const QString& path, std::function<Tensor(const Task&)> make);
/// A tensor that is listed, but whose values are missing: every read throws `error`.
Tensor unreadableTensor(DType dtype, Shape shape, const Error& error);
/// `check` throws on a bad checksum. It runs before the first full pass, and is not repeated once it passes.
Tensor withChecksum(const Tensor& tensor, std::function<void(const Task&)> check);

/// Views, which read through to `tensor`.
Tensor regionOf(const Tensor& tensor, const Region& region);
Tensor reshaped(const Tensor& tensor, Shape shape);
/// Axis `i` of the result is axis `axes[i]` of `tensor`.
Tensor transposed(const Tensor& tensor, const std::vector<int>& axes);

/// The dtype whose elements are T's, if there is one.
template <class T>
constexpr std::optional<DType> dtypeOf()
{
    if constexpr (std::is_same_v<T, float>)
        return DType::Float32;
    else if constexpr (std::is_same_v<T, double>)
        return DType::Float64;
    else if constexpr (std::is_same_v<T, std::int64_t>)
        return DType::Int64;
    else if constexpr (std::is_same_v<T, std::int32_t>)
        return DType::Int32;
    else if constexpr (std::is_same_v<T, std::uint8_t>)
        return DType::UInt8;
    else
        return std::nullopt;
}

/// A tensor over memory that `owner` keeps alive.
Tensor memoryTensor(DType dtype, Shape shape, std::shared_ptr<const void> owner, const void* elements,
                    std::int64_t count);

template <class T>
Tensor memoryTensor(Shape shape, std::vector<T> values)
{
    static_assert(dtypeOf<T>().has_value());
    const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
    return memoryTensor(*dtypeOf<T>(), std::move(shape), owner, owner->data(), std::ssize(*owner));
}

} // namespace tensorscope
