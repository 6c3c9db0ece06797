#include "model/nerf/SceneSettings.h"

#include "model/core/Numbers.h"

#include <cmath>

namespace tensorscope::nerf {
namespace {

/// The first of `names` that is set, in lower case; empty if none is.
QString resolved(const Properties& hparams, const QStringList& names)
{
    for (const QString& name : names) {
        if (const auto found = hparams.find(name); found != hparams.end())
            return propertyText(found->second).toLower();
    }
    return {};
}

bool isOn(const QString& text)
{
    return text == "true" || text == "1";
}

} // namespace

SceneSettings sceneSettingsOf(const Properties& hparams, std::optional<Stage> stage)
{
    SceneSettings settings;
    settings.dataset = resolved(hparams, {"dataset_type", "dataset.type", "dataset_name"});
    settings.isKnown = QStringList{"blender", "llff", "deepvoxels", "linemod"}.contains(settings.dataset);

    if (settings.dataset == "llff") {
        const bool isAllRound = isOn(resolved(hparams, {"spherify", "spheric_poses"}));
        settings.isForwardFacing = !isAllRound && !isOn(resolved(hparams, {"no_ndc", "dataset.no_ndc"}));
        if (settings.isForwardFacing)
            settings.bounds = Box::cube(-1, 1);
    } else {
        // Cameras look at the origin from between the near and the far bound. Blender's 2 and 6 give 1.2.
        const auto nearBound = parseNumber(resolved(hparams, {"near", "dataset.near"}));
        const auto farBound = parseNumber(resolved(hparams, {"far", "dataset.far"}));
        const double depth = nearBound && farBound ? *farBound - *nearBound : 0;
        if (depth > 1e-3 && depth < 1e6) {
            settings.bounds = Box::cube(-depth * 3 / 10, depth * 3 / 10);
            settings.depths = Interval{*nearBound, *farBound};
        } else if (settings.dataset == "blender") {
            settings.depths = Interval{2, 6};
        }
    }

    const QString model = stage == Stage::Coarse ? "models.coarse." : "models.fine.";
    const auto spacingOf = [&](const QString& name) -> std::optional<Spacing> {
        const QString isLogarithmic = resolved(hparams, {model + name, name});
        if (isLogarithmic.isEmpty())
            return std::nullopt;
        return isOn(isLogarithmic) ? Spacing::Doubling : Spacing::Even;
    };
    settings.spacing = spacingOf("log_sampling_xyz");
    settings.directionSpacing = spacingOf("log_sampling_dir");
    const QString white = resolved(hparams, {"white_bkgd", "nerf.train.white_background"});
    settings.hasWhiteBackground = white.isEmpty() || isOn(white);
    return settings;
}

} // namespace tensorscope::nerf
