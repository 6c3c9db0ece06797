#include "model/nerf/StoredSettings.h"
#include "model/nerf/dense/StoredWeights.h"
#include "model/nerf/hashgrid/HashField.h"
#include "model/nerf/hashgrid/HashKinds.h"

namespace tensorscope::nerf {
namespace {

/// The 16 harmonics, and all 16 outputs of the first MLP but the density.
constexpr int colourInputsWithoutCode = 31;

/// The names of tiny-cuda-nn's flat arrays, which changed between releases.
struct FusedNames {
    QString grid;
    QString density;
    QString colour;
};

/// What `config.yml` and the checkpoint's buffers say.
struct NerfstudioSettings {
    GridShape shape;
    int width;
    int colourWidth;
    float densityScale;
    bool isContracted;
    bool usesAverageCode;
};

QString modelPrefix(const Catalog& catalog)
{
    const auto isWrapped = [](const TensorEntry& entry) {
        return entry.name.startsWith(u"pipeline/_model.module.");
    };
    return std::ranges::any_of(catalog.tensors, isWrapped) ? "pipeline/_model.module." : "pipeline/_model.";
}

std::optional<FusedNames> fusedNamesIn(const StoredWeights& weights)
{
    static const std::array releases{
        FusedNames{"field.mlp_base.model.params", "field.mlp_base.model.params",
                   "field.mlp_head.tcnn_encoding.params"},
        FusedNames{"field.mlp_base_grid.tcnn_encoding.params", "field.mlp_base_mlp.tcnn_encoding.params",
                   "field.mlp_head.tcnn_encoding.params"},
        FusedNames{"field.mlp_base.params", "field.mlp_base.params", "field.mlp_head.params"},
    };
    const auto found =
        std::ranges::find_if(releases, [&](const FusedNames& names) { return weights.has(names.grid); });
    return found == releases.end() ? std::nullopt : std::optional(*found);
}

NerfstudioSettings nerfstudioSettings(const StoredSettings& model, const StoredWeights& weights)
{
    if (model.isEmpty()) {
        throw Error(
            Text::tr("a nerfstudio field cannot be evaluated without its run's config.yml: open the folder "
                     "that holds it and nerfstudio_models"));
    }
    if (model.has("contraction_type"))
        throw Error(Text::tr("instant-ngp of nerfstudio 0.2 and earlier is not supported"));

    // The buffers win, as they are what the field was built with.
    Properties buffers;
    for (const QString name : {"num_levels", "log2_hashmap_size", "max_res"})
        buffers[name] = weights.has("field." + name) ? weights.number("field." + name) : model.number(name);
    const StoredSettings built(buffers, {});
    GridShape shape{built.integer("num_levels", GridShape::allowedLevels),
                    model.integer("features_per_level", {1, 8}, 2),
                    built.integer("log2_hashmap_size", GridShape::allowedLog2Rows),
                    model.integer("base_res", GridShape::allowedResolutions, 16)};
    shape.endAt(built.integer("max_res", GridShape::allowedResolutions));
    shape.requireUsable();
    return {shape,
            model.integer("hidden_dim", {1, mostUnits}, 64),
            model.integer("hidden_dim_color", {1, mostUnits}, 64),
            float(model.number("average_init_density", 1)),
            !model.isOn("disable_scene_contraction"),
            model.isOn("use_average_appearance_embedding")};
}

/// What stands for a photograph's appearance in a new view.
Eigen::VectorXf appearanceCode(StoredWeights& weights, bool usesAverage)
{
    const QString name = "field.embedding_appearance.embedding.weight";
    if (!weights.has(name))
        return {};
    const Shape shape = weights.tensor(name, {StoredWeights::any, StoredWeights::any}).shape();
    if (shape[1] > mostUnits)
        throw Error(Text::tr("the appearance code is past the limit of %1 values").arg(mostUnits));
    if (!usesAverage)
        return Eigen::VectorXf::Zero(shape[1]);
    return Units::Map(weights.values(name, shape).data(), shape[0], shape[1]).colwise().mean();
}

void readFused(HashNetwork& network, StoredWeights& weights, const FusedNames& names,
               const NerfstudioSettings& settings, int codeSize)
{
    const GridShape& shape = settings.shape;
    const FusedMlp first{shape.levels * shape.features, settings.width, 1, 16};
    const FusedMlp second{colourInputsWithoutCode + codeSize, settings.colourWidth, 2, 3};
    const auto readMlp = [&](const QString& name, const FusedMlp& mlp) {
        requireCount(name, weights.tensor(name, {StoredWeights::any}).size(), mlp.size(),
                     Text::tr("an MLP of %1 inputs and width %2").arg(mlp.inputs).arg(mlp.width));
        return mlp.layersAt(weights.values(name, {mlp.size()}).data(), 1);
    };

    const bool isOneModule = names.grid == names.density;
    const std::int64_t before = isOneModule ? first.size() : 0;
    const std::int64_t stored = weights.tensor(names.grid, {StoredWeights::any}).size();
    network.levels = fusedLevels(shape, stored - before);
    requireCount(names.grid, stored, before + rowCount(network.levels) * shape.features, shape.description());
    network.table = weights.values(names.grid, {stored});
    network.densityLayers =
        isOneModule ? first.layersAt(network.table.data(), 0) : readMlp(names.density, first);
    network.colourLayers = readMlp(names.colour, second);
}

Occupancy nerfaccOccupancy(StoredWeights& weights)
{
    if (!weights.has("occupancy_grid.binaries"))
        return {};
    const Tensor& cells = weights.tensor("occupancy_grid.binaries", Shape(4, StoredWeights::any));
    const Shape& shape = cells.shape();
    if (shape[0] > 64)
        throw Error(Text::tr("the occupancy grid is past the limit of 64 levels"));
    const std::vector<double> ends = weights.tensor("occupancy_grid.aabbs", {shape[0], 6}).readAll<double>();
    const std::vector<float> values = cells.readAll<float>();
    Occupancy occupancy{.counts = {shape[1], shape[2], shape[3]},
                        .isOccupied = {values.begin(), values.end()}};
    for (std::size_t first = 0; first < ends.size(); first += 6)
        occupancy.boxes.push_back(boxBetween(Vec3(&ends[first]), Vec3(&ends[first + 3])));
    return occupancy;
}

CachedField readNerfstudioField(StoredWeights& weights, const NerfstudioSettings& settings)
{
    HashNetwork network{.features = settings.shape.features,
                        .box =
                            settings.isContracted ? std::nullopt : std::optional(weights.box("field.aabb")),
                        .excludesFaces = true,
                        .occupancy = nerfaccOccupancy(weights),
                        .densityScale = settings.densityScale};
    const Eigen::VectorXf code = appearanceCode(weights, settings.usesAverageCode);
    if (const std::optional<FusedNames> names = fusedNamesIn(weights)) {
        readFused(network, weights, *names, settings, int(code.size()));
    } else {
        network.levels = wholeLevels(settings.shape);
        network.table =
            weights.values("field.mlp_base.model.0.hash_table", {rowCount(network.levels), network.features});
        network.densityLayers = weights.layers("field.mlp_base.model.1.layers.%1");
        network.colourLayers = weights.layers("field.mlp_head.layers.%1");
        network.hasShiftedHarmonics = true;
        requireChained(network.colourLayers, colourInputsWithoutCode + code.size());
    }
    network.colourLayers.front().fixLastInputs(code);
    return weights.cached(hashField(std::move(network)));
}

LoadedField loadNerfstudio(const FieldRequest& request)
{
    StoredWeights weights(request.catalog, modelPrefix(request.catalog), request.task);
    const QString method = StoredSettings(request.settings(), {}).text("method_name");
    const bool isFused = fusedNamesIn(weights).has_value();
    if (!isFused && !weights.has("field.mlp_base.model.0.hash_table")) {
        throw Error(
            Text::tr("this NeRF is nerfstudio's, but its tensors are not those of nerfacto or instant-ngp%1")
                .arg(method.isEmpty() ? QString() : Text::tr(": its method is %1").arg(method)));
    }
    const StoredSettings model(request.settings(), "pipeline.model.");
    const NerfstudioSettings settings = nerfstudioSettings(model, weights);

    LoadedField loadedField = request.blank();
    loadedField.bounds = weights.box("field.aabb");
    loadedField.isUnbounded = settings.isContracted;
    if (settings.isContracted)
        loadedField.depths = Interval{model.number("near_plane", 0.05), model.number("far_plane", 1000)};
    loadedField.samples = settings.isContracted ? 1024 : 512;
    loadedField.background = Rgb::Constant(model.text("background_color") == u"black" ? 0 : 1);
    loadedField.dataFrame = nerfstudioFrame(request.settings());
    loadedField.recognised << ("nerfstudio " + method).trimmed()
                           << (isFused ? Text::tr("tiny-cuda-nn's layout") : Text::tr("the torch layout"))
                           << settings.shape.description();
    if (settings.isContracted)
        loadedField.recognised << Text::tr("contracted beyond ±1");
    if (weights.has("occupancy_grid.binaries"))
        loadedField.recognised << Text::tr("an occupancy grid");

    const QByteArray variant =
        "nerfstudio"
        + cacheKey(settings.shape, settings.width, settings.colourWidth, settings.densityScale,
                   settings.isContracted, settings.usesAverageCode);
    request.load(loadedField, variant, [&] { return readNerfstudioField(weights, settings); });
    return loadedField;
}

bool isNerfstudio(const Catalog& catalog)
{
    return std::ranges::any_of(catalog.tensors, [](const TensorEntry& entry) {
        return entry.name.startsWith(u"pipeline/_model.") && entry.name.contains(u".field");
    });
}

} // namespace

FieldKind nerfstudioKind()
{
    return {isNerfstudio, loadNerfstudio};
}

} // namespace tensorscope::nerf
