#include "model/nerf/splats/GaussianKind.h"

#include "model/compare/Comparison.h"
#include "model/core/Numbers.h"
#include "model/nerf/StoredSettings.h"
#include "model/nerf/splats/GaussianField.h"
#include "model/nerf/splats/GaussianScene.h"

namespace tensorscope::nerf {
namespace {

bool isAntialiased(const StoredSettings& settings, QStringList& assumed)
{
    const QString mode = "pipeline.model.rasterize_mode";
    settings.requireAmong(mode, {"classic", "antialiased"});
    if (!settings.has(mode) && !settings.has("antialiasing"))
        assumed << Text::tr("no antialiasing");
    return settings.text(mode) == u"antialiased" || settings.isOn("antialiasing");
}

/// Variants of the method add properties, such as Mip-Splatting's `filter_3D`, that would change the picture.
QStringList unusedProperties(const Catalog& catalog, const GaussianTensors& tensors)
{
    QStringList unused;
    for (const TensorEntry& entry : catalog.tensors) {
        if (entry.isParameter() && entry.name.startsWith(u"vertex/") && !tensors.names.contains(entry.name))
            unused << entry.name.section('/', 1);
    }
    return unused;
}

/// Every step has the newest one's, so that the view holds still while the scene is learned.
Box steadyFrame(const FieldRequest& request, const GaussianTensors& own)
{
    const Result<Box> newest = attempt([&] {
        return frameOf(gaussianTensorsOf(*request.part.nearest({}).catalog(request.task)), request.task);
    });
    return newest ? *newest : frameOf(own, request.task);
}

void setSurroundings(LoadedField& loadedField, const FieldRequest& request, GaussianTensors::Layout layout)
{
    const StoredSettings settings(request.settings(), {});
    const QString source = settings.text("source_path");
    loadedField.cameras =
        storedCameras(request.catalog, source.isEmpty() ? source : source + '/' + settings.text("images"));
    if (layout == GaussianTensors::Layout::Splatfacto)
        loadedField.dataFrame = nerfstudioFrame(request.settings());
    loadedField.surfaceLevel = 0.5;
    loadedField.depths = Interval{Splat::nearestDepth, 1e9};
    const bool isWhite =
        settings.isOn("white_background") || settings.text("pipeline.model.background_color") == u"white";
    loadedField.background.setConstant(isWhite ? 1 : 0);

    // nerfstudio stands its scenes upright, and says so in what it exports.
    const QString comment = StoredSettings(request.catalog.metadata, {}).text("comment");
    if (layout == GaussianTensors::Layout::Splatfacto
        || comment.contains(u"Vertical Axis: z", Qt::CaseInsensitive)) {
        loadedField.up = Vec3::UnitZ();
    } else if (const std::optional<Vec3> up = upOf(loadedField.cameras)) {
        loadedField.up = *up;
    } else {
        loadedField.up = -Vec3::UnitY();
        if (request.options.up == FieldOptions::UpChoice::Auto)
            loadedField.assumed << Text::tr("y points down, as COLMAP has it");
    }
}

LoadedField loadGaussians(const FieldRequest& request)
{
    const GaussianTensors tensors = gaussianTensorsOf(request.catalog);
    LoadedField loadedField = request.blank();
    const bool antialiases = isAntialiased({request.settings(), {}}, loadedField.assumed);
    // The frame is the newest step's, so a field kept from before that step came is out of date.
    const Checkpoint& newest = request.part.nearest({});
    const QByteArray variant = "gaussians" + cacheKey(antialiases, newest.step.value_or(0), newest.modified);
    request.load(loadedField, variant, [&] {
        GaussianSet gaussians(tensors, request.task);
        const std::int64_t bytes = gaussians.bytes() + gaussians.count() * std::int64_t(sizeof(Gaussian));
        return CachedField{
            std::make_shared<GaussianField>(std::move(gaussians), antialiases, steadyFrame(request, tensors)),
            bytes};
    });
    const auto& field = static_cast<const GaussianField&>(*loadedField.field);
    loadedField.bounds = field.bounds();
    setSurroundings(loadedField, request, tensors.layout);

    loadedField.recognised << Text::tr("%1 Gaussians").arg(groupedText(tensors.count))
                           << Text::tr("harmonics of degree %1").arg(std::sqrt(tensors.harmonics) - 1);
    if (antialiases)
        loadedField.recognised << Text::tr("antialiased");
    if (const std::int64_t broken = field.gaussians().brokenCount(); broken > 0)
        loadedField.warnings
            << Text::tr("Gaussians left out, as they hold NaN or Inf: %1.").arg(groupedText(broken));
    if (const QStringList unused = unusedProperties(request.catalog, tensors); !unused.isEmpty()) {
        loadedField.warnings << Text::tr("It is drawn without these properties, which its own program may "
                                         "use: %1.")
                                    .arg(shortList(unused));
    }
    return loadedField;
}

} // namespace

FieldKind gaussianKind()
{
    return {holdsGaussians, loadGaussians};
}

} // namespace tensorscope::nerf
