#include "model/core/Paths.h"
#include "model/nerf/StoredSettings.h"
#include "model/nerf/dense/StoredWeights.h"
#include "model/nerf/hashgrid/HashField.h"
#include "model/nerf/hashgrid/HashKinds.h"

#include <cmath>

namespace tensorscope::nerf {
namespace {

void requireSupportedSnapshot(const StoredSettings& settings)
{
    if (settings.has("snapshot/mode") && settings.text("snapshot/mode").toLower() != u"nerf")
        throw Error(Text::tr("this snapshot is no NeRF: its mode is %1").arg(settings.text("snapshot/mode")));
    static const std::vector<std::pair<QString, QStringList>> supported{
        {"snapshot/params_type", {"__half", "float"}},
        {"snapshot/density_grid_size", {"128"}},
        {"snapshot/nerf/dataset/is_hdr", {"false"}},
        {"snapshot/nerf/dataset/from_mitsuba", {"false"}},
        {"snapshot/nerf/dataset/n_extra_learnable_dims", {"0"}},
        {"encoding/otype", {"HashGrid", "Grid"}},
        {"encoding/type", {"Hash"}},
        {"encoding/interpolation", {"Linear"}},
        {"encoding/hash", {"CoherentPrime"}},
        {"dir_encoding/otype", {"Composite", "SphericalHarmonics"}},
        {"dir_encoding/degree", {"4"}},
        {"dir_encoding/nested/0/otype", {"SphericalHarmonics"}},
        {"dir_encoding/nested/0/degree", {"4"}},
        {"network/otype", {"FullyFusedMLP", "CutlassMLP"}},
        {"network/activation", {"ReLU"}},
        {"network/output_activation", {"None"}},
        {"network/n_output_dims", {"16"}},
        {"rgb_network/otype", {"FullyFusedMLP", "CutlassMLP"}},
        {"rgb_network/activation", {"ReLU"}},
        {"rgb_network/output_activation", {"None"}},
    };
    for (const auto& [name, values] : supported)
        settings.requireAmong(name, values);
}

/// The side of its box.
int aabbScaleOf(const StoredSettings& settings)
{
    const QString name = settings.has("snapshot/nerf/aabb_scale") ? "snapshot/nerf/aabb_scale"
                                                                  : "snapshot/nerf/dataset/aabb_scale";
    settings.requireAmong(name, {"1", "2", "4", "8", "16", "32", "64", "128"});
    return settings.integer(name, {1, 128});
}

GridShape snapshotShape(const StoredSettings& settings, int aabbScale)
{
    GridShape shape{settings.integer("encoding/n_levels", GridShape::allowedLevels),
                    settings.integer("encoding/n_features_per_level", {1, 8}, 2),
                    settings.integer("encoding/log2_hashmap_size", GridShape::allowedLog2Rows),
                    settings.integer("encoding/base_resolution", GridShape::allowedResolutions)};
    shape.endAt(2048.0 * aabbScale);
    if (settings.number("encoding/per_level_scale", 0) > 0)
        shape.growth = float(std::min(settings.number("encoding/per_level_scale"), 1e9));
    shape.requireUsable();
    return shape;
}

Occupancy snapshotOccupancy(const StoredWeights& weights, int aabbScale)
{
    if (!weights.has("density_grid_binary"))
        return {};
    std::vector<double> halfSides;
    for (int side = 1; side <= aabbScale; side *= 2)
        halfSides.push_back(side / 2.0);
    const std::vector<float> densities =
        weights.tensor("density_grid_binary", {std::ssize(halfSides) * Occupancy::cascadeCells})
            .readAll<float>();

    double total = 0;
    for (const float density : std::span(densities).first(Occupancy::cascadeCells))
        total += density > 0 ? density : 0;
    const double least = std::min(0.01, total / Occupancy::cascadeCells);
    std::vector<bool> cells(densities.size());
    std::transform(densities.begin(), densities.end(), cells.begin(),
                   [least](float density) { return density > least; });
    return Occupancy::cascades(0.5, halfSides, std::move(cells));
}

CachedField readSnapshotField(StoredWeights& weights, const StoredSettings& settings, const GridShape& shape,
                              int aabbScale)
{
    const auto mlpOf = [&](const QString& name, int inputs, int outputs) {
        return FusedMlp{inputs, settings.integer(name + "/n_neurons", {1, mostUnits}),
                        settings.integer(name + "/n_hidden_layers", {0, 64}), outputs};
    };
    FusedMlp first = mlpOf("network", shape.levels * shape.features, 16);
    FusedMlp second = mlpOf("rgb_network", 32, 3);
    const std::int64_t stored = weights.tensor("params_binary", {StoredWeights::any}).size();
    const auto levels = [&] { return fusedLevels(shape, stored - first.size() - second.size()); };
    const auto count = [&] { return first.size() + second.size() + rowCount(levels()) * shape.features; };
    // In 2022 a CutlassMLP was padded to multiples of 8, also where it stood in for a fused one.
    if (const std::int64_t usual = count(); usual != stored) {
        first.alignment = second.alignment = 8;
        if (count() != stored)
            requireCount("snapshot/params_binary", stored, usual,
                         Text::tr("two MLPs and %1").arg(shape.description()));
    }

    HashNetwork network{.levels = levels(),
                        .features = shape.features,
                        .table = weights.values("params_binary", {stored}),
                        .box = Box::cube(0.5 - aabbScale / 2.0, 0.5 + aabbScale / 2.0),
                        .occupancy = snapshotOccupancy(weights, aabbScale),
                        .colourInputs = HashNetwork::ColourInputs::OutputsFirst};
    network.densityLayers = first.layersAt(network.table.data(), 0);
    network.colourLayers = second.layersAt(network.table.data() + first.size(), 1);
    return weights.cached(hashField(std::move(network)));
}

/// It scales and shifts a position, and then takes the axes in the order y, z, x.
DataFrame snapshotFrame(const StoredSettings& settings)
{
    DataFrame frame{.scale = settings.number("snapshot/nerf/dataset/scale")};
    frame.transform.linear() << 0, 1, 0, 0, 0, 1, 1, 0, 0;
    frame.transform.translate(Vec3(settings.numbers("snapshot/nerf/dataset/offset", 3).data()) / frame.scale);
    return frame;
}

std::vector<TrainingCamera> snapshotCameras(const FieldRequest& request)
{
    const StoredWeights dataset(request.catalog, "snapshot/nerf/dataset/", request.task);
    if (!dataset.has("xforms/start") || !dataset.has("metadata/focal_length"))
        return {};
    const std::vector<double> poses =
        dataset.tensor("xforms/start", {StoredWeights::any, 3, 4}).readAll<double>();
    const std::int64_t count = std::ssize(poses) / 12;
    const auto pairs = [&](const QString& name) {
        return dataset.tensor("metadata/" + name, {count, 2}).readAll<double>();
    };
    const std::vector<double> focals = pairs("focal_length");
    const std::vector<double> centres = pairs("principal_point");
    const std::vector<double> sizes = pairs("resolution");
    const TensorEntry* stored = request.catalog.find("snapshot/nerf/dataset/paths");
    const QByteArrayList paths =
        stored && !stored->tensor.isNumeric() ? stored->tensor.readStrings() : QByteArrayList();

    std::vector<TrainingCamera> cameras;
    for (std::int64_t index = 0; index < count; ++index) {
        const double width = sizes[2 * index];
        const double height = sizes[2 * index + 1];
        if (!Interval{1, Pinhole::mostSide}.contains(width)
            || !Interval{1, Pinhole::mostSide}.contains(height))
            throw Error(Text::tr("image %1 has no usable size").arg(index));
        // Its cameras look along +z, with y down.
        const Pinhole camera{
            poseOf(&poses[12 * index]) * Eigen::Scaling(1.0, -1.0, -1.0), focals[2 * index],
            QSize(int(width), int(height)), focals[2 * index + 1] / focals[2 * index],
            QPointF((centres[2 * index] - 0.5) * width, (centres[2 * index + 1] - 0.5) * height)};
        requireUsable(camera);
        // A path is as the data set gave it, and the snapshot usually lies in that folder.
        const QString path = QString::fromUtf8(paths.value(index));
        const bool isRelative = !path.isEmpty() && !path.startsWith('/');
        cameras.push_back({fileNameOf(path), camera,
                           isRelative ? childPath(folderOf(request.checkpoint.path), path) : path});
    }
    return cameras;
}

LoadedField loadSnapshot(const FieldRequest& request)
{
    const StoredSettings settings(request.catalog.metadata, {});
    requireSupportedSnapshot(settings);
    const int aabbScale = aabbScaleOf(settings);
    const GridShape shape = snapshotShape(settings, aabbScale);
    StoredWeights weights(request.catalog, "snapshot/", request.task);

    LoadedField loadedField = request.blank();
    // The subject lies around the unit cube, however far the background reaches.
    loadedField.bounds = aabbScale == 1 ? Box::cube(0, 1) : Box::cube(-0.5, 1.5);
    loadedField.up = Vec3::UnitY();
    loadedField.isUnbounded = aabbScale > 2;
    if (loadedField.isUnbounded)
        loadedField.depths = Interval{0.1, 2.0 * aabbScale};
    loadedField.samples = loadedField.isUnbounded ? 1024 : 512;
    loadedField.background = Rgb::Zero();
    loadedField.dataFrame = attempt([&] { return snapshotFrame(settings); });
    if (const auto cameras = attempt([&] { return snapshotCameras(request); }))
        loadedField.cameras = *cameras;
    else
        loadedField.warnings << Text::tr("Its cameras are left out: %1.").arg(cameras.error().cause());
    loadedField.recognised << "instant-ngp" << shape.description()
                           << Text::tr("a box of side %1").arg(aabbScale);
    if (weights.has("density_grid_binary"))
        loadedField.recognised << Text::tr("an occupancy grid");
    request.load(loadedField, "instant-ngp",
                 [&] { return readSnapshotField(weights, settings, shape, aabbScale); });
    return loadedField;
}

} // namespace

FieldKind instantNgpKind()
{
    const auto recognises = [](const Catalog& catalog) {
        return catalog.find("snapshot/params_binary") != nullptr;
    };
    return {recognises, loadSnapshot};
}

} // namespace tensorscope::nerf
