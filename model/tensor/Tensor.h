#pragma once

#include "model/core/Task.h"
#include "model/tensor/DType.h"
#include "model/tensor/Shape.h"

#include <QByteArrayList>

#include <memory>

namespace tensorscope {

/// Where a tensor's values come from. Sources are immutable, and used from many threads at once.
/// Elements are handed over in C order, little-endian, in the tensor's dtype; bounds are already checked.
class TensorSource {
public:
    virtual ~TensorSource() = default;

    virtual void readRun(std::int64_t first, std::int64_t count, std::byte* out) const = 0;
    /// Gathers from readRun(), unless a source knows better.
    virtual void readRegion(const Shape& shape, int elementBytes, const Region& region, std::byte* out) const;
    /// All elements of a string tensor.
    virtual QByteArrayList readStrings() const;
    /// False where reads should come in order, from one thread.
    virtual bool hasRandomAccess() const { return true; }
    /// Throws if a checksum over the whole tensor fails. Called before every full pass.
    virtual void verify(const Task&) const { }
};

/// A dtype, a shape and a source of values. Copies are cheap. Reading may touch a file, so it is for workers.
class Tensor {
public:
    /// An empty float32 vector.
    Tensor();
    /// Throws if the shape is past the limits.
    Tensor(DType dtype, Shape shape, std::shared_ptr<const TensorSource> source);

    /// The type of the elements that are read: float32 for a quantized tensor.
    DType dtype() const { return m_dtype; }
    const Shape& shape() const { return m_shape; }
    int rank() const { return int(m_shape.size()); }
    std::int64_t size() const { return m_size; }
    bool isNumeric() const { return m_dtype != DType::String; }
    const std::shared_ptr<const TensorSource>& source() const { return m_source; }

    /// What the file holds, where that differs from what is read: `q4_k`, `qint8`.
    QString storedType() const;
    std::int64_t storedBytes() const { return m_storedBytes; }
    Tensor storedAs(QString type, std::int64_t bytes) const;

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const;
    std::vector<std::byte> readElements(const Region& region) const;
    QByteArrayList readStrings() const;

    /// Decoded as T: float, double or long double.
    template <class T>
    void readValues(std::int64_t first, std::int64_t count, T* out) const;
    template <class T>
    std::vector<T> readValues(const Region& region) const;
    /// The whole tensor, with its checksum verified.
    template <class T>
    std::vector<T> readAll(const Task& task = {}) const;

    /// The exact value at a full index.
    QString textAt(const Shape& index) const;

private:
    void requireRegion(const Region& region, int bytesEach) const;

    DType m_dtype;
    Shape m_shape;
    std::int64_t m_size;
    std::shared_ptr<const TensorSource> m_source;
    QString m_storedType;
    std::int64_t m_storedBytes;
};

} // namespace tensorscope
