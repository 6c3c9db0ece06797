#include "views/slice/ResolvedSpec.h"

#include "model/nerf/RenderSpec.h"

namespace tensorscope::nerf {
namespace {

/// The survey is coarse and misses the highest peaks, so a round number above its top serves better.
double roundedUpwards(double value)
{
    if (!(value > 0))
        return value;
    const double decade = std::pow(10.0, std::floor(std::log10(value)));
    return std::ceil(value / decade) * decade;
}

ColorScale colorsFor(Interval found, bool isDensity, const DensitySpec& spec)
{
    const bool isSigned = found.low < 0 && found.high > 0;
    ScaleKind kind = isDensity ? ScaleKind::Log : ScaleKind::Linear;
    if (spec.scale != DensitySpec::Scale::Auto)
        kind = ScaleKind(int(spec.scale) - 1);
    else if (spec.range && spec.range->low <= 0)
        kind = ScaleKind::Linear;

    Interval range = found;
    if (isSigned)
        range = {-std::max(-found.low, found.high), std::max(-found.low, found.high)};
    if (isDensity)
        range = {0, found.high > 0 ? roundedUpwards(found.high) : 1};
    if (kind == ScaleKind::Log && range.low <= 0)
        range.low = std::min(1.0, range.high / 100);
    range = spec.range.value_or(range);

    const bool isSequential = spec.colorMap == ColorMap::Automatic && !(range.low < 0 && range.high > 0);
    return ColorScale(ValueScale(range, kind), isSequential ? ColorMap::Magma : spec.colorMap);
}

} // namespace

Surveyed survey(const Origin& origin, const FieldOptions& options, const Channel& channel, Cache& cache,
                const Task& task)
{
    const LoadedField loadedField =
        loadField(origin.snapshot, origin.address, origin.step, options, cache, task);
    loadedField.field->require(channel);
    const auto levelsFrom = [&](const LoadedField& model) {
        return Surveyed{loadedField, channel, levelsOf(model, {}, cache, task),
                        levelsOf(model, channel, cache, task),
                        origin.snapshot.findSource(origin.address.source)->dataSets};
    };
    // The newest may be half written, or have diverged; the step in hand then has to do.
    const Result<Surveyed> held = attempt([&] {
        return levelsFrom(loadField(origin.snapshot, origin.address, std::nullopt, options, cache, task));
    });
    return held && held->density.range.size() > 0 ? *held : levelsFrom(loadedField);
}

ResolvedSpec::ResolvedSpec(const Surveyed& surveyed, const DensitySpec& chosen)
    : loadedField(surveyed.loadedField)
    , spec(chosen)
    , threshold(chosen.threshold.value_or(surveyed.density.threshold))
    , crosshair(loadedField.bounds.clamped(chosen.crosshair.value_or(surveyed.density.focus)))
    , middleDistance(surveyed.density.middleDistance)
    , dataSets(surveyed.dataSets)
{
    const bool isDensity = !loadedField.isStoredVolume();
    densityColors =
        colorsFor(surveyed.density.range, isDensity, spec.channel.isDensity() ? spec : DensitySpec());
    colors = spec.channel.isDensity() ? densityColors : colorsFor(surveyed.ofChannel.range, false, spec);
}

QString ResolvedSpec::valueName() const
{
    if (spec.channel.isDistance)
        return Text::tr("distance");
    if (!spec.channel.layer)
        return loadedField.isStoredVolume() ? Text::tr("value") : QStringLiteral("σ");
    return spec.channel.unit ? Text::tr("unit %1").arg(*spec.channel.unit) : Text::tr("mean");
}

SliceLook ResolvedSpec::sliceLook() const
{
    const double level = spec.channel.isDistance ? 0 : threshold;
    return {colors, spec.hidesContour || spec.channel.layer ? std::nullopt : std::optional(level)};
}

OpacityCurve ResolvedSpec::opacity() const
{
    return spec.opacity.value_or(OpacityCurve::around(threshold, densityColors.scale()));
}

std::vector<Plane> ResolvedSpec::planes() const
{
    std::vector<Plane> all;
    all.reserve(4);
    for (int axis = 0; axis < 3; ++axis)
        all.push_back(Plane::across(axis, crosshair[axis]));
    if (spec.oblique) {
        const Vec3 normal = spec.oblique->direction();
        all.push_back({normal, roundedTo(normal.dot(crosshair), loadedField.bounds.extent().norm() * 1e-7)});
    }
    return all;
}

bool ResolvedSpec::hasFrame(std::optional<int> frame) const
{
    return frame && cameras && *frame >= 0 && *frame < std::ssize(*cameras);
}

const TrainingCamera* ResolvedSpec::chosenCamera() const
{
    return hasFrame(spec.frame) ? &(*cameras)[*spec.frame] : nullptr;
}

Viewpoint ResolvedSpec::viewpoint() const
{
    return hasFrame(spec.frame) ? Viewpoint{.frame = spec.frame} : Viewpoint{spec.camera.value_or(Camera())};
}

Exposure ResolvedSpec::exposure(const Viewpoint& from, QSize size, double turn) const
{
    const RenderSpec picture{.model = spec.model,
                             .orbit = from.frame ? std::nullopt : std::optional(from.camera),
                             .turn = turn != 0 ? std::optional(360 * turn) : std::nullopt,
                             .size = size,
                             .background = spec.background};
    const std::optional<Pinhole> chosen =
        from.frame ? std::optional(cameras->at(*from.frame).camera) : std::nullopt;
    return {picture.cameraFor(loadedField, chosen), picture.settingsFor(loadedField, chosen)};
}

bool ResolvedSpec::hasRay() const
{
    return spec.ray && loadedField.field->hasColour()
        && (!spec.ray->from.frame || hasFrame(spec.ray->from.frame));
}

CamerasPointer camerasOf(const ResolvedSpec& resolved, const Snapshot& snapshot, const Task& task)
{
    const LoadedField& loadedField = resolved.loadedField;
    if (!loadedField.field->hasColour())
        return nullptr;
    const auto cameras = std::make_shared<const std::vector<TrainingCamera>>(
        trainingCameras(loadedField, snapshot, resolved.spec.camerasFile, task));
    return cameras->empty() ? nullptr : cameras;
}

Grid volumeGrid(const LoadedField& loadedField, std::optional<int> resolution, int usual)
{
    const std::int64_t points = resolution.value_or(usual);
    const std::optional<Counts> stored = resolution ? std::nullopt : loadedField.field->storedCounts();
    return Grid::filling(loadedField.bounds, stored.value_or(Counts{points, points, points}));
}

Grid sliceGrid(const LoadedField& loadedField, const Plane& plane, const SliceZoom& zoom,
               std::optional<int> resolution, int usual)
{
    const std::optional<Counts> stored = loadedField.field->storedCounts();
    if (const auto axis = plane.axis(); axis && stored && !resolution)
        return Grid::onPlane(plane, plane.windowOn(loadedField.bounds), (*stored)[axis == 0 ? 1 : 0],
                             (*stored)[axis == 2 ? 1 : 2]);
    return Grid::onPlane(plane, zoom.windowOn(plane, loadedField.bounds), resolution.value_or(usual),
                         resolution.value_or(usual));
}

} // namespace tensorscope::nerf
