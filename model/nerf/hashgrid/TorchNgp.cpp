#include "model/nerf/dense/StoredWeights.h"
#include "model/nerf/hashgrid/HashField.h"
#include "model/nerf/hashgrid/HashKinds.h"

#include <bit>
#include <cmath>

namespace tensorscope::nerf {
namespace {

Occupancy bitfieldOccupancy(const StoredWeights& weights, double bound)
{
    if (!weights.has("density_bitfield"))
        return {};
    std::vector<double> halfSides{std::min(1.0, bound)};
    while (halfSides.back() < bound)
        halfSides.push_back(std::min(2 * halfSides.back(), bound));
    const Tensor& bits =
        weights.tensor("density_bitfield", {std::ssize(halfSides) * Occupancy::cascadeCells / 8});
    return Occupancy::cascades(0, halfSides, unpackedBits(bits, BitOrder::LowestFirst));
}

LoadedField loadTorchNgp(const FieldRequest& request)
{
    StoredWeights weights(request.catalog, *prefixBefore(request.catalog, "aabb_train"), request.task);
    if (!weights.has("encoder.embeddings") || !weights.has("sigma_net.0.weight")
        || weights.has("deform_net.0.weight")) {
        throw Error(
            Text::tr("this NeRF is torch-ngp's, but not its plain hash grid; runs with --tcnn or --ff, and "
                     "its other models, are not supported"));
    }
    const double bound = weights.box("aabb_train")[0].high;
    requireUsable(Box::cube(-bound, bound));
    const Tensor& table = weights.tensor("encoder.embeddings", {StoredWeights::any, StoredWeights::any});
    const Tensor& starts = weights.tensor("encoder.offsets", {StoredWeights::any});
    GridShape shape{int(std::min<std::int64_t>(starts.size() - 1, INT_MAX)),
                    int(std::min<std::int64_t>(table.shape()[1], INT_MAX))};
    shape.endAt(2048 * bound);
    shape.requireUsable();
    const GridLevels levels = offsetLevels(shape, starts.readAll<double>());
    shape.log2Rows = int(std::bit_width(levels.back().rows - 1));
    requireCount("encoder.embeddings", table.size(), rowCount(levels) * shape.features, shape.description());

    LoadedField loadedField = request.blank();
    loadedField.bounds = Box::cube(-bound, bound);
    loadedField.up = Vec3::UnitY();
    loadedField.samples = 512;
    loadedField.dataFrame =
        tl::unexpected(Error(Text::tr("torch-ngp does not store its --scale and --offset")));
    loadedField.recognised << "torch-ngp" << shape.description();
    if (weights.has("density_bitfield"))
        loadedField.recognised << Text::tr("an occupancy grid");
    if (weights.has("bg_net.0.weight"))
        loadedField.warnings << Text::tr("Its background network is left out of pictures.");
    request.load(loadedField, "torch-ngp", [&] {
        FieldPointer field = hashField({.levels = levels,
                                        .features = shape.features,
                                        .table = weights.values("encoder.embeddings", table.shape()),
                                        .box = Box::cube(-bound, bound),
                                        .occupancy = bitfieldOccupancy(weights, bound),
                                        .densityLayers = weights.layers("sigma_net.%1"),
                                        .colourLayers = weights.layers("color_net.%1")});
        return weights.cached(std::move(field));
    });
    return loadedField;
}

} // namespace

FieldKind torchNgpKind()
{
    const auto recognises = [](const Catalog& catalog) {
        return prefixBefore(catalog, "aabb_train").has_value();
    };
    return {recognises, loadTorchNgp};
}

} // namespace tensorscope::nerf
