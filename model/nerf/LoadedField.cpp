#include "model/nerf/LoadedField.h"

#include "model/core/Numbers.h"
#include "model/nerf/mlp/DenseLayers.h"
#include "model/nerf/mlp/MlpKind.h"
#include "model/run/TensorTrack.h"

namespace tensorscope::nerf {
namespace {

QString joinedTitle(QStringList phrases)
{
    phrases.removeAll(QString());
    return phrases.join(", ");
}

LoadedField loadVolumeField(const Snapshot& snapshot, const TensorAddress& address, std::optional<Step> step,
                            const FieldOptions& options, Cache& cache, const Task& task)
{
    const TensorTrack track(snapshot, address);
    const std::size_t position = track.nearestPosition(step);
    const TensorAtStep loaded = track.load(position, task);
    const Shape& shape = loaded.tensor.shape();

    LoadedField loadedField{.address = address, .path = loaded.path, .step = loaded.step};
    for (int axis = 0; axis < std::min(3, loaded.tensor.rank()); ++axis)
        loadedField.bounds[axis] =
            shape[axis] > 1 ? Interval{0, double(shape[axis] - 1)} : Interval{-0.5, 0.5};
    loadedField.bounds = options.bounds.value_or(loadedField.bounds);
    loadedField.title = joinedTitle({loaded.title, stepText(loaded.step, loaded.unit)});
    loadedField.recognised
        << Text::tr("a stored volume, %1 %2").arg(loaded.tensor.storedType(), shapeText(shape));
    loadedField.assumed << Text::tr("its axes are x, y, z");

    const auto [origin, item] = track.identityAt(position);
    const auto load = [&] {
        return CachedField{
            withErrorPath(loaded.path, [&] { return tensorField(loaded.tensor, loadedField.bounds, task); }),
            loaded.tensor.size() * std::int64_t(sizeof(float))};
    };
    loadedField.field = cache.field(origin, "volume" + cacheKey(item, loadedField.bounds), load).field;
    return loadedField;
}

/// The name of the tensor to show as a volume, unless the file is to be read as a NeRF.
std::optional<QString> volumeIn(const Catalog& catalog, const QString& selected)
{
    const auto holdsVolume = [](const TensorEntry& entry) { return isVolume(entry.tensor); };
    if (const TensorEntry* entry = catalog.find(selected); entry && holdsVolume(*entry))
        return selected;

    // Unasked, only one that is nearly all of the file: a checkpoint's stray tensor of rank 3 is no field.
    const auto volume = std::ranges::find_if(catalog.tensors, holdsVolume);
    double total = 0;
    for (const TensorEntry& entry : catalog.tensors)
        total += double(entry.tensor.size());
    if (std::ranges::count_if(catalog.tensors, holdsVolume) == 1 && denseLayersOf(catalog).empty()
        && double(volume->tensor.size()) >= 0.9 * total)
        return volume->name;
    return std::nullopt;
}

/// Any small MLP may yet be a NeRF.
LoadedField loadUnrecognised(const FieldRequest& request)
{
    const Result<LoadedField> loaded = attempt([&] { return mlpKind().load(request); });
    if (loaded)
        return *loaded;
    const auto volume = std::ranges::find_if(request.catalog.tensors, isVolume, &TensorEntry::tensor);
    if (volume == request.catalog.tensors.end() || loaded.error().kind() != Error::Kind::Failed)
        throw Error(loaded.error());
    throw Error(
        Text::tr("%1. To see a tensor of rank 3 as a volume, such as \"%2\", select it or give --tensor")
            .arg(loaded.error().cause(), volume->name));
}

} // namespace

LoadedField FieldRequest::blank(const QString& detail) const
{
    return {.address = {run.address.source, run.address.run, part.name},
            .path = checkpoint.path,
            .step = checkpoint.step,
            .title = joinedTitle({run.label, detail, stepText(checkpoint.step, checkpoint.unit)})};
}

void FieldRequest::load(LoadedField& loadedField, const QByteArray& variant,
                        const std::function<CachedField()>& make) const
{
    const CachedField loaded =
        cache.field(checkpoint.contents, variant, [&] { return withErrorPath(checkpoint.path, make); });
    loadedField.field = loaded.field;
    if (loaded.nonFiniteWeights > 0) {
        loadedField.warnings
            << Text::tr("Weights that are NaN or infinite: %1. So is every value that depends on one.")
                   .arg(groupedText(loaded.nonFiniteWeights));
    }
}

LoadedField loadField(const Snapshot& snapshot, const TensorAddress& address, std::optional<Step> step,
                      const FieldOptions& options, Cache& cache, const Task& task)
{
    const RunEntry run = snapshot.entry(address.runAddress());
    const Part* part = run.run->findPart(address.part);
    if (!part)
        return loadVolumeField(snapshot, address, step, options, cache, task);
    const Checkpoint& checkpoint = part->nearest(step);
    const CatalogPointer catalog = checkpoint.catalog(task);
    const FieldKind* kind = fieldKindOf(*catalog);
    if (const auto name = kind ? std::nullopt : volumeIn(*catalog, address.name))
        return loadVolumeField(snapshot, {address.source, address.run, address.part, *name}, step, options,
                               cache, task);

    const FieldRequest request{run, *part, checkpoint, *catalog, options, cache, task};
    LoadedField loadedField = withErrorPath(
        checkpoint.path, [&] { return kind ? kind->load(request) : loadUnrecognised(request); });
    loadedField.bounds = options.bounds.value_or(loadedField.bounds);
    if (const int choice = int(options.up) - 1; choice >= 0 && !loadedField.isForwardFacing)
        loadedField.up = Vec3::Unit(choice % 3) * (choice < 3 ? 1 : -1);
    if (!loadedField.isMlp
        && options != FieldOptions{.network = options.network, .bounds = options.bounds, .up = options.up})
        loadedField.warnings << Text::tr(
            "It is no MLP, so the options for skips, activations and frequencies do nothing.");
    return loadedField;
}

RenderSettings LoadedField::settingsFor(const Pinhole& camera) const
{
    RenderSettings settings = settingsAround(camera);
    if (depths) {
        settings.near = depths->low;
        settings.far = depths->high;
        settings.clip.reset();
        settings.spreadsOut = isUnbounded;
    }
    return settings;
}

RenderSettings LoadedField::settingsAround(const Pinhole& camera) const
{
    const Interval reach = isForwardFacing ? Interval{0, 1} : camera.depthsOf(bounds);
    return {.near = reach.low,
            .far = reach.high,
            .samples = samples,
            .background = background,
            .clip = isForwardFacing ? std::nullopt : std::optional(bounds)};
}

Levels levelsOf(const LoadedField& loadedField, const Channel& channel, Cache& cache, const Task& task)
{
    constexpr std::int64_t points = 32;
    constexpr std::int64_t mostStoredPoints = 256;
    Counts counts = loadedField.field->storedCounts().value_or(Counts{points, points, points});
    for (std::int64_t& count : counts)
        count = std::min(count, mostStoredPoints);
    const SamplesPointer survey =
        cache.sample(*loadedField.field, Grid::filling(loadedField.bounds, counts), channel, task);
    const bool isLevelKnown =
        channel == Channel() && loadedField.surfaceLevel && survey->range.high > *loadedField.surfaceLevel;
    const double threshold = isLevelKnown ? *loadedField.surfaceLevel : suggestedThreshold(*survey);
    Levels levels{survey->range, threshold, loadedField.bounds.centre()};
    if (!loadedField.isForwardFacing) {
        levels.focus = bestSlicingPoint(*survey, threshold).value_or(levels.focus);
    } else if (const std::vector<double> depths = visibleDepths(*survey, threshold); !depths.empty()) {
        // All that lies behind the first surface is unseen, and arbitrary. The subject is in the foreground.
        const auto depthAt = [&](double share) { return depths[std::size_t(share * double(depths.size()))]; };
        const double step = survey->grid.steps[2][2];
        levels.focus[2] = roundedTo(depthAt(0.3), step);
        levels.middleDistance = Interval{depthAt(0.3), depthAt(0.5) + step};
    }
    return levels;
}

} // namespace tensorscope::nerf
