#include "model/nerf/SceneSettings.h"
#include "model/nerf/StoredSettings.h"
#include "model/nerf/dense/StoredWeights.h"
#include "model/nerf/hashgrid/HashField.h"
#include "model/nerf/hashgrid/HashKinds.h"

#include <bit>
#include <cmath>

namespace tensorscope::nerf {
namespace {

QString tableName(int level)
{
    return QString("embed_fn_state_dict/embeddings.%1.weight").arg(level);
}

GridShape hashNerfShape(const StoredWeights& weights, const StoredSettings& settings)
{
    const Shape& table = weights.tensor(tableName(0), {StoredWeights::any, StoredWeights::any}).shape();
    GridShape shape{1, int(std::min<std::int64_t>(table[1], INT_MAX)),
                    std::countr_zero(std::uint64_t(table[0]))};
    if (!std::has_single_bit(std::uint64_t(table[0])) || !GridShape::allowedLog2Rows.contains(shape.log2Rows))
        throw Error(Text::tr("its tables have %1 rows, which is no usable power of two").arg(table[0]));
    while (shape.levels <= GridShape::allowedLevels.high && weights.has(tableName(shape.levels)))
        ++shape.levels;

    // It rounds to float32 at every step.
    const auto logOf = [](double value) { return float(std::log(value)); };
    const float range =
        logOf(settings.integer("finest_res", GridShape::allowedResolutions)) - logOf(shape.base);
    shape.growth = float(std::exp(double(range / float(std::max(shape.levels - 1, 1)))));
    shape.requireUsable();
    return shape;
}

CachedField readHashNerf(StoredWeights& weights, const GridShape& shape, const Box& box,
                         const QString& prefix)
{
    HashNetwork network{.levels = wholeLevels(shape),
                        .features = shape.features,
                        .box = box,
                        .densityLayers = weights.layers(prefix + "sigma_net.%1"),
                        .isExponential = false,
                        .colourLayers = weights.layers(prefix + "color_net.%1")};
    requireRoom({shape.levels, network.levels.front().rows, shape.features});
    for (int level = 0; level < shape.levels; ++level) {
        const std::vector<float> rows =
            weights.values(tableName(level), {network.levels[level].rows, shape.features});
        network.table.reserve(rows.size() * shape.levels);
        network.table.insert(network.table.end(), rows.begin(), rows.end());
    }
    return weights.cached(hashField(std::move(network)));
}

LoadedField loadHashNerf(const FieldRequest& request)
{
    const StoredSettings settings(request.settings(), {});
    if (!settings.has("bounding_box") || !settings.has("finest_res")) {
        throw Error(Text::tr(
            "a HashNeRF cannot be evaluated without the bounding_box and finest_res of its args.txt, "
            "which belongs beside it"));
    }
    const SceneSettings scene = sceneSettingsOf(request.settings(), {});
    if (scene.isForwardFacing)
        throw Error(Text::tr("a HashNeRF of a forward-facing scene is not supported"));
    settings.requireAmong("i_embed_views", {"2"});
    StoredWeights weights(request.catalog, {}, request.task);
    const GridShape shape = hashNerfShape(weights, settings);
    const std::vector<double> ends = settings.numbers("bounding_box", 6);
    const Box box = boxBetween(Vec3(ends.data()), Vec3(&ends[3]));

    const bool hasFine = weights.has("network_fine_state_dict/sigma_net.0.weight");
    if (!hasFine && request.options.network == FieldOptions::NetworkChoice::Fine)
        throw Error(Text::tr("it holds only this NeRF's coarse network"));
    const bool isFine = hasFine && request.options.network != FieldOptions::NetworkChoice::Coarse;
    const QString prefix = isFine ? "network_fine_state_dict/" : "network_fn_state_dict/";

    LoadedField loadedField = request.blank(isFine ? Text::tr("fine network") : Text::tr("coarse network"));
    loadedField.bounds = box;
    loadedField.depths = scene.depths;
    loadedField.hasStages = true;
    loadedField.samples = 256;
    loadedField.background = Rgb::Constant(scene.hasWhiteBackground ? 1 : 0);
    loadedField.recognised << "HashNeRF" << shape.description();
    request.load(loadedField, "HashNeRF" + cacheKey(shape, box, isFine),
                 [&] { return readHashNerf(weights, shape, box, prefix); });
    return loadedField;
}

} // namespace

FieldKind hashNerfKind()
{
    const auto recognises = [](const Catalog& catalog) { return catalog.find(tableName(0)) != nullptr; };
    return {recognises, loadHashNerf};
}

} // namespace tensorscope::nerf
