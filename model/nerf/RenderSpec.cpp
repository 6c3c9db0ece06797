#include "model/nerf/RenderSpec.h"

#include "model/core/Numbers.h"
#include "model/nerf/Turntable.h"

namespace tensorscope {
namespace nerf {
namespace {

/// The Blender scenes' focal length, in widths of the picture.
constexpr double usualFocal = 1.3889;

Pinhole firstView(const LoadedField& loadedField)
{
    if (loadedField.isForwardFacing)
        return {.focal = forwardFacingFocal * 400, .size = {400, 300}};
    const Vec3 across = loadedField.up.unitOrthogonal();
    const Vec3 away = 0.5 * across + 0.7 * across.cross(loadedField.up) + 0.5 * loadedField.up;
    const Box& bounds = loadedField.bounds;
    return Pinhole::lookingAt(bounds.centre() + away * 1.1 * bounds.extent().norm(), bounds.centre(),
                              loadedField.up, usualFocal * 400, {400, 400});
}

} // namespace

Fields RenderSpec::fields()
{
    const Fields own{
        field("matrix", matrix, "A,B,...", Text::tr("The pose itself: 12 or 16 numbers, row by row")),
        field("camera", orbit, "TURN,TILT,ZOOM",
              Text::tr("The Density page's camera, moved from its first place, in degrees")),
        field("turn", turn, "DEGREES", Text::tr("Carry the camera this far around the middle of the bounds")),
        field("size", size, "WxH", Text::tr("The picture's pixels; by default the camera's, or 400 across")),
        within({1e-3, 1e9}, field("focal", focal, "PIXELS", Text::tr("The focal length"))),
        field("near", near, "DEPTH", Text::tr("Where each ray's first sample lies")),
        field("far", far, "DEPTH", Text::tr("Where each ray's last sample lies")),
        within(
            {2, RenderSettings::mostSamples},
            field("samples", samples, "N", Text::tr("Samples on each ray, evenly spaced from near to far"))),
        choice("background", background, {"auto", "white", "black"}, Text::tr("What lies behind the field")),
        flag("depth", showsDepth, Text::tr("Depth in place of colour")),
    };
    return own + model.fields();
}

Pinhole RenderSpec::cameraFor(const LoadedField& loadedField, const std::optional<Pinhole>& chosen) const
{
    Pinhole camera = chosen ? *chosen : firstView(loadedField);
    if (size)
        camera = camera.resized(*size);
    if (orbit)
        camera = orbitPinhole(loadedField, *orbit, camera.size);
    if (matrix)
        camera.pose.affine() = *matrix;
    if (turn)
        camera = onTurntable(camera, loadedField, *turn / 360);
    camera.focal = focal.value_or(camera.focal);
    if (matrix)
        requireUsable(camera);
    return camera;
}

RenderSettings RenderSpec::settingsFor(const LoadedField& loadedField,
                                       const std::optional<Pinhole>& chosen) const
{
    const Pinhole camera = cameraFor(loadedField, chosen);
    const bool seesBoundsOnly = model.bounds || (!chosen && !matrix);
    RenderSettings settings =
        seesBoundsOnly ? loadedField.settingsAround(camera) : loadedField.settingsFor(camera);
    if (near || far) {
        settings.near = near.value_or(settings.near);
        settings.far = far.value_or(settings.far);
        settings.spreadsOut = settings.spreadsOut && !far;
        settings.clip.reset();
        if (!(settings.near < settings.far)) {
            throw Error(Text::tr("the near bound, %1, must be less than the far bound, %2")
                            .arg(roundedText(settings.near), roundedText(settings.far)));
        }
    }
    if (model.bounds)
        settings.clip = model.bounds;
    settings.samples = samples.value_or(settings.samples);
    if (background != Background::Auto)
        settings.background = Rgb::Constant(background == Background::White ? 1 : 0);
    return settings;
}

} // namespace nerf

template <>
QString Spelling<nerf::PoseMatrix>::write(const nerf::PoseMatrix& value)
{
    QStringList numbers;
    for (const double number : std::span(value.data(), value.size()))
        numbers << exactText(number);
    return numbers.join(',');
}

template <>
nerf::PoseMatrix Spelling<nerf::PoseMatrix>::read(const QString& text)
{
    const std::vector<double> numbers = readNumberList(text);
    if (numbers.size() != 12 && numbers.size() != 16)
        throw Error(Text::tr("a pose is 12 or 16 numbers, row by row, but this is %1").arg(numbers.size()));
    return nerf::PoseMatrix(numbers.data());
}

template <>
QString Spelling<QSize>::write(const QSize& value)
{
    return QString("%1x%2").arg(value.width()).arg(value.height());
}

template <>
QSize Spelling<QSize>::read(const QString& text)
{
    const QStringList sides = text.toLower().split('x');
    const std::int64_t width = parseInteger(sides.front()).value_or(0);
    const std::int64_t height = parseInteger(sides.back()).value_or(0);
    if (sides.size() != 2 || std::min(width, height) < 1
        || std::max(width, height) > nerf::Pinhole::mostSide) {
        throw Error(Text::tr("\"%1\" is no size: write 800x600, with up to %2 pixels a side")
                        .arg(text, groupedText(nerf::Pinhole::mostSide)));
    }
    return {int(width), int(height)};
}

} // namespace tensorscope
