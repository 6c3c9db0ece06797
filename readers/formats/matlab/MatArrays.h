#pragma once

#include "model/catalog/Catalog.h"
#include "model/tensor/ByteSource.h"

#include <bit>

// What the two versions of MATLAB's files share.
namespace tensorscope::matlab {

inline constexpr std::int64_t headerBytes = 128;
/// Of longer text, only the length is given.
inline constexpr std::int64_t mostCharacters = 4096;

/// Values in MATLAB's order, the first axis running fastest. The tensors' own shapes do not matter.
struct StoredArray {
    /// That of its class. Whole numbers may be stored in a narrower type.
    DType dtype;
    Shape shape;
    Tensor real;
    std::optional<Tensor> imaginary;
};

/// Fills a catalog, within the limits.
class Contents {
public:
    explicit Contents(Task task);

    /// For every variable, field and cell. Throws past the limits on nesting and on values.
    void enter(const QString& name, int depth);
    bool isFull() const;

    void addArray(const QString& name, const StoredArray& array, const QString& path);
    /// Each row of characters is a line.
    void addText(const QString& name, const Shape& shape, const std::function<QString()>& readCharacters);
    /// `what` is left out, which is no damage, and the metadata says so.
    void addUnread(const QString& name, const QString& what);

    Catalog catalog;

private:
    void addMetadata(const QString& name, const QString& text);

    Task m_task;
    std::int64_t m_spent = 0;
    QHash<QString, int> m_uses;
};

/// The complex dtype, if there is an imaginary part.
DType dtypeOfArray(DType ofClass, bool isComplex);
/// Of a tensor of UTF-16 code units.
QString charactersOf(const Tensor& codes);

void readVersion5(const ByteRange& file, std::endian order, Contents& contents);
void readVersion73(const ByteRange& file, Contents& contents, const Task& task);

} // namespace tensorscope::matlab
