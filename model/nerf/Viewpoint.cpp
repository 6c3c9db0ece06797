#include "model/nerf/Viewpoint.h"

#include "model/nerf/LoadedField.h"

#include <QtMath>

namespace tensorscope {
namespace nerf {
namespace {

Pinhole forwardFacingPinhole(const Camera& camera, QSize room)
{
    // The near plane is at a depth of 1, and the cameras of such a data set lie within about 0.3 of the
    // origin.
    constexpr double reach = 0.3;
    constexpr double subjectDepth = 3;
    const Vec3 pan(camera.shiftRight, camera.shiftUp, 0);
    const Vec3 sway(std::sin(qDegreesToRadians(camera.turn)), std::sin(qDegreesToRadians(camera.tilt)), 0);
    // Device coordinates follow the focal length, so the camera zooms by coming closer.
    const Vec3 closer(0, 0, std::min(0.9 * (1 / camera.zoom - 1), reach));
    // They also span the picture, whatever its shape, and the training pictures are nearly always 4:3.
    const QSize size = QSize(4, 3) * std::max(1, std::min(room.width() / 4, room.height() / 3));
    return Pinhole::lookingAt(pan + reach * sway + closer, pan - subjectDepth * Vec3::UnitZ(), Vec3::UnitY(),
                              forwardFacingFocal * size.width(), size);
}

} // namespace

Pinhole orbitPinhole(const LoadedField& loadedField, const Camera& camera, QSize size)
{
    if (loadedField.isForwardFacing)
        return forwardFacingPinhole(camera, size);
    const Projection view(camera, loadedField.bounds, false, size, loadedField.up);
    return Pinhole::lookingAt(view.eye(), view.target(), view.up(), renderCloseness * view.focalLength(),
                              size);
}

QPointF pixelIn(const Pinhole& camera, const Vec3& point)
{
    const Vec3 seen = camera.pose.inverse() * point;
    return camera.centre() + QPointF(seen.x() * camera.focal, -seen.y() * camera.focalY()) / -seen.z();
}

Camera orbitLike(const LoadedField& loadedField, const Pinhole& pinhole)
{
    if (loadedField.isForwardFacing)
        return {};
    const Vec3 up = loadedField.up.normalized();
    const Vec3 first = -Projection({}, loadedField.bounds, false, pinhole.size, up).forward();
    const Vec3 wanted = pinhole.pose.linear().col(2).normalized();
    const auto rise = [&](const Vec3& back) { return std::asin(std::clamp(back.dot(up), -1.0, 1.0)); };
    const double turn = std::atan2(first.cross(wanted).dot(up), first.cross(up).dot(wanted.cross(up)));
    return Camera{qRadiansToDegrees(turn), qRadiansToDegrees(rise(wanted) - rise(first))}.limited();
}

} // namespace nerf

template <>
QString Spelling<nerf::PickedPixel>::write(const nerf::PickedPixel& value)
{
    const QString place =
        Spelling<Shape>::write({value.pixel.x(), value.pixel.y(), value.size.width(), value.size.height()});
    if (value.from.frame)
        return place + '@' + QString::number(*value.from.frame);
    return value.from.camera == nerf::Camera()
             ? place
             : place + '@' + Spelling<nerf::Camera>::write(value.from.camera);
}

template <>
nerf::PickedPixel Spelling<nerf::PickedPixel>::read(const QString& text)
{
    constexpr double longestSide = 1 << 16;
    const std::vector<double> numbers = readNumberList(text.section('@', 0, 0));
    const auto isCount = [](double number) {
        return number >= 0 && number <= longestSide && number == std::floor(number);
    };
    if (numbers.size() != 4 || !std::ranges::all_of(numbers, isCount) || numbers[0] >= numbers[2]
        || numbers[1] >= numbers[3]) {
        throw Error(Text::tr("\"%1\" is no pixel of a picture: write COLUMN,ROW,WIDTH,HEIGHT, then perhaps "
                             "@FRAME or @TURN,TILT,ZOOM")
                        .arg(text));
    }
    nerf::PickedPixel picked{{int(numbers[0]), int(numbers[1])}, {int(numbers[2]), int(numbers[3])}};
    if (const QString from = text.section('@', 1); from.contains(','))
        picked.from.camera = Spelling<nerf::Camera>::read(from);
    else if (text.contains('@'))
        picked.from.frame = Spelling<int>::read(from);
    return picked;
}

} // namespace tensorscope
