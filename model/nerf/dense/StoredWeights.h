#pragma once

#include "model/catalog/Catalog.h"
#include "model/nerf/Cache.h"
#include "model/nerf/dense/SmallMlp.h"

namespace tensorscope::nerf {

/// Far above any published network, and low enough that a made-up shape cannot exhaust memory.
inline constexpr std::int64_t mostUnits = 8192;
inline constexpr std::int64_t mostWeights = 1 << 27;
inline constexpr int mostFrequencies = 32;

/// What comes before `ending` in the first tensor's name that ends with it, as whole words; none if none
/// does.
std::optional<QString> prefixBefore(const Catalog& catalog, const QString& ending);

/// Reads the tensors of one field, whose names share a prefix. It throws for one that is missing or has
/// another shape, and keeps count of what it has read.
class StoredWeights {
public:
    /// In a shape, it stands for any size above 0.
    static constexpr std::int64_t any = -1;

    StoredWeights(const Catalog& catalog, QString prefix, const Task& task);

    bool has(const QString& name) const;
    const Tensor& tensor(const QString& name, const Shape& shape) const;
    double number(const QString& name) const;
    /// Six values: the low corner, and then the high one.
    Box box(const QString& name) const;

    std::vector<float> values(const QString& name, const Shape& shape);
    /// PyTorch's `weight`, or the two parts of its weight norm; and `bias` if there is one.
    LayerWeights layer(const QString& name);
    /// `%1` in `pattern` stands for 0, `stride`, and so on. There is at least one.
    std::vector<LayerWeights> layers(const QString& pattern, int stride = 1);

    /// With the size of all that was read, and how much of it was not finite.
    CachedField cached(FieldPointer field) const;

private:
    const Tensor& required(const QString& name) const;

    const Catalog& m_catalog;
    QString m_prefix;
    Task m_task;
    std::int64_t m_values = 0;
    std::int64_t m_layerWeights = 0;
    std::int64_t m_nonFinite = 0;
};

enum class BitOrder { LowestFirst, HighestFirst };

/// Of a vector of bytes.
std::vector<bool> unpackedBits(const Tensor& bytes, BitOrder order);

/// Throws unless the corners make a usable box.
Box boxBetween(const Vec3& low, const Vec3& high);

} // namespace tensorscope::nerf
