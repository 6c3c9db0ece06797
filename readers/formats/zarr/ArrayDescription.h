#pragma once

#include "model/tensor/Tensor.h"
#include "readers/containers/json/Json.h"

#include <bit>

// A Zarr array's `.zarray` or `zarr.json`, in terms that both versions share.
namespace tensorscope::zarr {

/// One chunk, decoded.
inline constexpr std::int64_t largestChunkBytes = std::int64_t(2) << 30;

struct Sharding;

/// How a chunk's elements became bytes, in the order in which it was done.
struct Codecs {
    enum class Stage { Compressed, Blosc, Crc32c };

    /// Stored axis `i` is the chunk's axis `order[i]`.
    std::vector<int> order;
    std::endian endian = std::endian::little;
    /// Set where the chunk is itself a grid, rather than plain elements.
    std::shared_ptr<const Sharding> sharding;
    std::vector<Stage> stages;
};

struct Sharding {
    Shape chunkShape;
    Codecs codecs;
    Codecs indexCodecs;
    bool hasIndexAtStart = false;
};

struct ArrayDescription {
    DType dtype = DType::Float32;
    /// Where NumPy's name differs from the dtype's.
    QString storedType;
    Shape shape;
    Shape chunkShape;
    Codecs codecs;
    /// One element, little-endian.
    QByteArray fill;
    /// `c`, or empty.
    QString keyPrefix;
    QString separator;

    /// From the array's own folder.
    QString keyOf(const Shape& place) const;
};

/// Throws for damage, and names what is not supported.
ArrayDescription describeArray(const Json& metadata);

/// The element that a `fill_value` stands for.
QByteArray fillElement(DType dtype, const Json& value);

} // namespace tensorscope::zarr
