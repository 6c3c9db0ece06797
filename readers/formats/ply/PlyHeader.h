#pragma once

#include "model/tensor/ByteSource.h"
#include "model/tensor/DType.h"

#include <bit>
#include <vector>

// A PLY file is lines of text up to `end_header`, and then the rows of each element in turn.
namespace tensorscope {

struct PlyProperty {
    QString name;
    DType dtype = DType::Float32;
    /// Set for a list, whose length comes before its values in each row.
    std::optional<DType> lengthType;
};

struct PlyElement {
    QString name;
    std::int64_t rows = 0;
    std::vector<PlyProperty> properties;

    bool hasLists() const;
};

struct PlyHeader {
    bool isText = false;
    std::endian order = std::endian::little;
    std::vector<PlyElement> elements;
    QStringList comments;
    /// In bytes.
    std::int64_t size = 0;
};

bool isPly(const QByteArray& head);
PlyHeader readPlyHeader(const ByteRange& file);

} // namespace tensorscope
