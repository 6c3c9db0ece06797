#include "model/nerf/DensitySpec.h"

#include "model/core/Numbers.h"

#include <QtMath>

namespace tensorscope {
namespace nerf {

SliceWindow SliceZoom::windowOn(const Plane& plane, const Box& bounds) const
{
    const auto narrowed = [this](const Interval& whole, double middle) {
        const double size = whole.size() / factor;
        const double low = std::max(whole.low, std::min(middle - size / 2, whole.high - size));
        return factor > 1 ? Interval{low, low + size} : whole;
    };
    const SliceWindow whole = plane.windowOn(bounds);
    return {narrowed(whole.u, centre.dot(plane.u())), narrowed(whole.v, centre.dot(plane.v()))};
}

Vec3 Heading::direction() const
{
    // Rounded, so that the plane is short to write.
    const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4 + 0.0; };
    const double level = std::cos(qDegreesToRadians(tilt));
    return {rounded(level * std::cos(qDegreesToRadians(turn))),
            rounded(level * std::sin(qDegreesToRadians(turn))), rounded(std::sin(qDegreesToRadians(tilt)))};
}

} // namespace nerf

template <>
QString Spelling<nerf::SliceZoom>::write(const nerf::SliceZoom& value)
{
    return Spelling<nerf::Vec3>::write(value.centre) + ',' + exactText(value.factor);
}

template <>
nerf::SliceZoom Spelling<nerf::SliceZoom>::read(const QString& text)
{
    const std::vector<double> numbers = readNumberList(text);
    if (numbers.size() != 4 || numbers[3] < 1 || numbers[3] > 1e6)
        throw Error(
            Text::tr("\"%1\" is no zoom: write X,Y,Z,FACTOR with a factor from 1 to a million").arg(text));
    return {{numbers[0], numbers[1], numbers[2]}, numbers[3]};
}

template <>
QString Spelling<nerf::Heading>::write(const nerf::Heading& value)
{
    return exactText(value.turn) + ',' + exactText(value.tilt);
}

template <>
nerf::Heading Spelling<nerf::Heading>::read(const QString& text)
{
    const std::vector<double> angles = readNumberList(text);
    if (angles.size() != 2)
        throw Error(Text::tr("\"%1\" is no direction: write TURN,TILT in degrees").arg(text));
    return {angles[0], angles[1]};
}

Fields DensitySpec::fields()
{
    return model.fields()
         + Fields{
             within({2, 1'000'000}, field("resolution", resolution, "N",
                                          Text::tr("Points on each axis, both bounds included"))),
             field("layer", channel.layer, "K",
                   Text::tr("Trunk layer K's activations in place of the density")),
             field("unit", channel.unit, "U",
                   Text::tr("One unit of that layer; a figure otherwise shows their mean")),
             flag("distance", channel.isDistance,
                  Text::tr("The signed distance of a NeuS in place of the density")),
             field("threshold", threshold, "SIGMA", Text::tr("The density of the surface and the contour")),
             choice("scale", scale, QStringList{"auto"} + scaleKindNames(), Text::tr("The colour scale")),
             choice("colormap", colorMap, colorMapNames(), Text::tr("The colours")),
             field("range", range, "LO,HI", Text::tr("The values at the ends of the colour bar")),
             flag("no-contour", hidesContour, Text::tr("Leave the threshold's contour out of slices")),
             field("zoom", zoom, "X,Y,Z,FACTOR", Text::tr("Magnify a slice around a point")),
             field("at", crosshair, "X,Y,Z", Text::tr("Where the scene's planes meet")),
             field("oblique", oblique, "TURN,TILT",
                   Text::tr("Add a plane to the scene that faces this way, in degrees")),
             field("camera", camera, "TURN,TILT,ZOOM",
                   Text::tr("Move the camera from its first place, in degrees")),
             flag("no-surface", hidesSurface, Text::tr("Leave the surface out of the scene")),
             flag("no-planes", hidesPlanes, Text::tr("Leave the planes out of the scene")),
             flag("volume", showsCloud, Text::tr("Add a volume rendering to the scene")),
             field("opacity", opacity, "SIGMA:A,...",
                   Text::tr("The volume rendering's opacity, from 0 to 1, at two or more densities")),
             field(
                 "cameras", camerasFile, "FILE",
                 Text::tr("The training cameras, as a transforms.json; by default those found with the run")),
             flag("frusta", showsFrusta, Text::tr("Draw the training cameras in the scene")),
             within(
                 {0, 1e9},
                 field("frame", frame, "N",
                       Text::tr("One of them, counted from 0, to mark or to hold against its photograph"))),
             field(
                 "ray", ray, "COLUMN,ROW,W,H@VIEW",
                 Text::tr("Draw the ray of a render's pixel; VIEW is a frame, or a camera as for --camera")),
             choice("background", background, {"auto", "white", "black"},
                    Text::tr("What lies behind a render and its photograph")),
             windowOnly(choice("maximised", maximised,
                               {"x", "y", "z", "oblique", "scene", "render", "ray", "none"}, {})),
         };
}

} // namespace tensorscope
