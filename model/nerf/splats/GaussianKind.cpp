#include "model/nerf/splats/GaussianKind.h"

#include "model/compare/Comparison.h"
#include "model/core/Numbers.h"
#include "model/nerf/splats/GaussianField.h"
#include "model/nerf/splats/GaussianScene.h"

namespace tensorscope::nerf {
namespace {

QString splatSetting(const Properties& settings, const QString& name)
{
    const auto found = settings.find(name);
    return found == settings.end() ? QString() : propertyText(found->second);
}

bool isAntialiased(const Properties& settings, GaussianTensors::Layout layout, QStringList& assumed)
{
    const QString mode = splatSetting(settings, "pipeline.model.rasterize_mode");
    if (!mode.isEmpty() && mode != u"classic" && mode != u"antialiased")
        throw Error(Text::tr("its rasterize_mode \"%1\" is not known").arg(mode));
    const QString flag = splatSetting(settings, "antialiasing");
    if (mode.isEmpty() && flag.isEmpty() && layout != GaussianTensors::Layout::Splatfacto)
        assumed << Text::tr("no antialiasing");
    return mode == u"antialiased" || flag == u"true";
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
    const Properties& settings = request.settings();
    const QString source = splatSetting(settings, "source_path");
    loadedField.cameras = storedCameras(
        request.catalog, source.isEmpty() ? source : source + '/' + splatSetting(settings, "images"));
    loadedField.depths = Interval{Splat::nearestDepth, std::numeric_limits<float>::max()};
    const bool isWhite = splatSetting(settings, "white_background") == u"true"
                      || splatSetting(settings, "pipeline.model.background_color") == u"white";
    loadedField.background.setConstant(isWhite ? 1 : 0);

    // nerfstudio stands its scenes upright, and says so in what it exports.
    const QString comment = splatSetting(request.catalog.metadata, "comment");
    if (layout == GaussianTensors::Layout::Splatfacto
        || comment.contains(u"Vertical Axis: z", Qt::CaseInsensitive)) {
        loadedField.up = Vec3::UnitZ();
    } else if (const std::optional<Vec3> up = upOf(loadedField.cameras)) {
        loadedField.up = *up;
    } else {
        loadedField.up = -Vec3::UnitY();
        loadedField.assumed << Text::tr("y points down, as COLMAP has it");
    }
}

LoadedField loadGaussians(const FieldRequest& request)
{
    const GaussianTensors tensors = gaussianTensorsOf(request.catalog);
    LoadedField loadedField = request.blank();
    const bool antialiases = isAntialiased(request.settings(), tensors.layout, loadedField.assumed);
    request.load(loadedField, "gaussians" + cacheKey(antialiases), [&] {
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
    return {Text::tr("3D Gaussians"), holdsGaussians, loadGaussians};
}

} // namespace tensorscope::nerf
