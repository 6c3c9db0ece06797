#include "model/nerf/mlp/MlpKind.h"

#include "model/core/Numbers.h"
#include "model/nerf/SceneSettings.h"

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
    Conventions conventions{.multipliesByPi = options.multipliesByPi,
                            .isForwardFacing = settings.isForwardFacing};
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

    conventions.directionSpacing = settings.directionSpacing.value_or(conventions.spacing);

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

CachedField loadNetworkField(const Found& found, const Conventions& conventions, const Task& task)
{
    const Mlp network = loadNetwork(found.architecture, conventions, task);
    std::int64_t weights = 0;
    for (const DenseLayer& layer : found.architecture.path())
        weights += layer.matrix.size();
    // The trunk is laid out twice, for the density alone and for the colour.
    weights *= network.colour ? 2 : 1;
    return {networkField(network, int(found.architecture.trunk.size())),
            weights * std::int64_t(sizeof(float)), network.nonFiniteCount()};
}

LoadedField loadMlp(const FieldRequest& asked)
{
    const FieldOptions& options = asked.options;
    const Found found =
        chooseNetwork(*asked.run.run, asked.part, asked.checkpoint.step, options.network, asked.task);
    const CatalogPointer catalog = found.checkpoint->catalog(asked.task);
    const FieldRequest request{asked.run, *found.part, *found.checkpoint, *catalog,
                               options,   asked.cache, asked.task};

    const SceneSettings settings = sceneSettingsOf(request.settings(), found.stage);
    LoadedField loadedField = request.blank(found.stage ? stageText(*found.stage) : QString());
    loadedField.bounds = settings.bounds;
    loadedField.isForwardFacing = settings.isForwardFacing;
    loadedField.up = Vec3::Unit(settings.isForwardFacing ? 1 : 2);
    loadedField.depths = settings.depths;
    loadedField.background = Rgb::Constant(settings.hasWhiteBackground ? 1 : 0);
    loadedField.isMlp = true;
    loadedField.hasStages = true;
    loadedField.hasSkips = !found.architecture.skips().empty();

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

    const QByteArray variant =
        "network"
        + cacheKey(found.architecture.head.entry, conventions.skipSide, conventions.activation,
                   conventions.spacing, conventions.multipliesByPi, conventions.directionSpacing,
                   conventions.isForwardFacing);
    request.load(loadedField, variant, [&] { return loadNetworkField(found, conventions, request.task); });
    return loadedField;
}

} // namespace

FieldKind mlpKind()
{
    return {holdsPlainNerf, loadMlp};
}

} // namespace tensorscope::nerf
