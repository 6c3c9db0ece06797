#include "model/nerf/LoadedField.h"

#include "model/core/Numbers.h"
#include "model/nerf/SceneSettings.h"
#include "model/run/TensorTrack.h"

#include <QFileInfo>

namespace tensorscope::nerf {
namespace {

/// One network of one checkpoint.
struct Found {
    const Part* part;
    const Checkpoint* checkpoint;
    MlpArchitecture architecture;
    std::optional<Stage> stage;
};

QString stageText(Stage stage)
{
    return stage == Stage::Fine ? Text::tr("fine network") : Text::tr("coarse network");
}

QString joinedTitle(QStringList phrases)
{
    phrases.removeAll(QString());
    return phrases.join(", ");
}

std::vector<Found> networksIn(const Part& part, std::optional<Step> step, const Task& task)
{
    const Checkpoint& checkpoint = part.nearest(step);
    std::vector<Found> found;
    for (MlpArchitecture& architecture :
         withErrorPath(checkpoint.path, [&] { return recognise(*checkpoint.catalog(task)); })) {
        std::optional<Stage> stage = stageNamedBy(architecture.prefix);
        if (!stage)
            stage = stageNamedBy(QFileInfo(checkpoint.path).fileName());
        found.push_back({&part, &checkpoint, std::move(architecture), stage});
    }
    return found;
}

Found chooseNetwork(const Run& run, const Part& part, std::optional<Step> step,
                    FieldOptions::NetworkChoice choice, const Task& task)
{
    const std::vector<Found> own = networksIn(part, step, task);
    const Stage wanted = choice == FieldOptions::NetworkChoice::Coarse ? Stage::Coarse : Stage::Fine;
    if (const auto match = std::ranges::find(own, wanted, &Found::stage); match != own.end())
        return *match;
    if (choice == FieldOptions::NetworkChoice::Auto)
        return own.front();
    if (const auto unnamed = std::ranges::find(own, std::optional<Stage>(), &Found::stage);
        unnamed != own.end())
        return *unnamed;

    // `model_fine` goes with `model`, and `nerf_fine` with `nerf_coarse`.
    const auto stem = [](QString name) {
        return name.remove("fine").remove("coarse").remove('_').remove('-');
    };
    for (const Part& other : run.parts) {
        if (&other == &part || stem(other.name) != stem(part.name))
            continue;
        for (const Found& found : networksIn(other, step, task)) {
            if (found.stage.value_or(wanted) == wanted)
                return found;
        }
    }
    throw Error(Text::tr("it holds only this NeRF's %1; if the %2 is in another file, open their folder")
                    .arg(stageText(*own.front().stage), stageText(wanted)),
                own.front().checkpoint->path);
}

/// The user's word, else the files', else custom; the last is noted in `assumed`.
Conventions conventionsFor(const MlpArchitecture& architecture, const SceneSettings& settings,
                           const FieldOptions& options, QStringList& assumed)
{
    Conventions conventions{.multipliesByPi = options.multipliesByPi};
    if (options.skip == FieldOptions::SkipChoice::PositionLast)
        conventions.skipSide = SkipSide::PositionLast;
    else if (options.skip == FieldOptions::SkipChoice::Auto && architecture.skipSide)
        conventions.skipSide = *architecture.skipSide;
    else if (options.skip == FieldOptions::SkipChoice::Auto && !architecture.skips().empty())
        assumed << Text::tr("a skip puts the position first");

    const bool isEncoded = architecture.frequencyCount() > 0;
    if (options.spacing == FieldOptions::SpacingChoice::Even)
        conventions.spacing = Spacing::Even;
    else if (options.spacing == FieldOptions::SpacingChoice::Auto && settings.spacing)
        conventions.spacing = *settings.spacing;
    else if (options.spacing == FieldOptions::SpacingChoice::Auto && isEncoded)
        assumed << Text::tr("doubling frequencies");
    if (!options.multipliesByPi && isEncoded)
        assumed << Text::tr("no factor of π");

    const bool isActivationOpen = options.activation == FieldOptions::ActivationChoice::Auto;
    if (isActivationOpen ? architecture.usesSoftplus
                         : options.activation == FieldOptions::ActivationChoice::Softplus)
        conventions.activation = Activation::Softplus;
    else if (isActivationOpen)
        assumed << Text::tr("ReLU on the density");
    if (architecture.head.outputs() > 1)
        assumed << Text::tr("density is output 3 of 0–%1").arg(architecture.head.outputs() - 1);
    return conventions;
}

QStringList describe(const MlpArchitecture& architecture, const Conventions& conventions)
{
    QStringList phrases;
    if (!architecture.family.isEmpty())
        phrases << architecture.family;
    phrases << Text::tr("%1 layers of %2")
                   .arg(architecture.trunk.size())
                   .arg(architecture.trunk.front().outputs());

    QStringList skips;
    for (const int layer : architecture.skips())
        skips << QString::number(layer);
    const QString join = conventions.skipSide == SkipSide::PositionFirst ? Text::tr("position first")
                                                                         : Text::tr("position last");
    phrases << (skips.isEmpty() ? Text::tr("no skip")
                                : Text::tr("skip after layer %1 (%2)").arg(skips.join(", "), join));

    const int frequencies = architecture.frequencyCount();
    if (frequencies == 0)
        phrases << Text::tr("no encoding");
    else if (conventions.spacing == Spacing::Even)
        phrases << Text::tr("%1 even frequencies").arg(frequencies);
    else
        phrases << Text::tr("%1 frequencies").arg(frequencies);
    if (conventions.activation == Activation::Softplus)
        phrases << Text::tr("softplus");
    return phrases;
}

CachedField loadField(const Found& found, const Conventions& conventions, Cache& cache, const Task& task)
{
    const QByteArray variant =
        "network"
        + cacheKey(found.architecture.head.entry, conventions.skipSide, conventions.activation,
                   conventions.spacing, conventions.multipliesByPi);
    return cache.field(found.checkpoint->contents, variant, [&] {
        const Mlp network = withErrorPath(found.checkpoint->path,
                                          [&] { return loadNetwork(found.architecture, conventions, task); });
        std::int64_t weights = 0;
        for (const DenseLayer& layer : found.architecture.path())
            weights += layer.matrix.size();
        return CachedField{networkField(network, int(found.architecture.trunk.size())),
                           weights * std::int64_t(sizeof(float)), network.nonFiniteCount()};
    });
}

LoadedField loadMlpField(const RunEntry& run, const Found& found, const FieldOptions& options, Cache& cache,
                         const Task& task)
{
    const SceneSettings settings = sceneSettingsOf(run.run->hparams, found.stage);
    LoadedField loadedField{.bounds = options.bounds.value_or(settings.bounds),
                            .isForwardFacing = settings.isForwardFacing,
                            .address = {run.address.source, run.address.run, found.part->name},
                            .path = found.checkpoint->path,
                            .step = found.checkpoint->step,
                            .hasSkips = !found.architecture.skips().empty()};
    loadedField.title = joinedTitle({run.label, found.stage ? stageText(*found.stage) : QString(),
                                     stepText(loadedField.step, found.checkpoint->unit)});

    const Conventions conventions =
        conventionsFor(found.architecture, settings, options, loadedField.assumed);
    loadedField.recognised = describe(found.architecture, conventions);
    if (settings.isForwardFacing)
        loadedField.recognised << Text::tr("forward-facing: z runs from the near plane to infinity");
    if (!options.bounds && !settings.isKnown)
        loadedField.assumed
            << Text::tr("the scene lies within ±%1").arg(roundedText(settings.bounds[0].high));
    if (!settings.dataset.isEmpty() && !settings.isKnown && found.architecture.head.outputs() > 1) {
        loadedField.warnings
            << Text::tr("The data set's type is \"%1\", so the network's fourth output may be no density.")
                   .arg(settings.dataset);
    }

    const CachedField loaded = loadField(found, conventions, cache, task);
    loadedField.field = loaded.field;
    if (loaded.nonFiniteWeights > 0) {
        loadedField.warnings
            << Text::tr("Weights that are NaN or infinite: %1. So is every value that depends on one.")
                   .arg(groupedText(loaded.nonFiniteWeights));
    }
    return loadedField;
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
    if (looksLikeNerf(catalog))
        return std::nullopt;
    if (const TensorEntry* entry = catalog.find(selected); entry && holdsVolume(*entry))
        return selected;
    if (std::ranges::count_if(catalog.tensors, holdsVolume) == 1 && denseLayersOf(catalog).empty())
        return std::ranges::find_if(catalog.tensors, holdsVolume)->name;
    return std::nullopt;
}

} // namespace

LoadedField loadField(const Snapshot& snapshot, const TensorAddress& address, std::optional<Step> step,
                      const FieldOptions& options, Cache& cache, const Task& task)
{
    const RunEntry run = snapshot.entry(address.runAddress());
    const Part* part = run.run->findPart(address.part);
    if (!part)
        return loadVolumeField(snapshot, address, step, options, cache, task);
    if (const auto name = volumeIn(*part->nearest(step).catalog(task), address.name))
        return loadVolumeField(snapshot, {address.source, address.run, address.part, *name}, step, options,
                               cache, task);
    return loadMlpField(run, chooseNetwork(*run.run, *part, step, options.network, task), options, cache,
                        task);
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
    const double threshold = suggestedThreshold(*survey);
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
