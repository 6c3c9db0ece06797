#include "views/slice/SlicePicture.h"

namespace tensorscope::nerf {
namespace {

Interval coverAlong(const Grid& grid, int side, const Vec3& direction)
{
    const double first = grid.origin.dot(direction);
    // A lone cell has no spacing, and stands for the whole of its axis.
    const double step = grid.counts[side] > 1 ? grid.steps[side].dot(direction) : 1;
    return {first - step / 2, first + step * (double(grid.counts[side]) - 0.5)};
}

/// Marching squares. Where a square's diagonals disagree, either pairing of its crossings will do.
QList<QLineF> contourOf(const Samples& samples, const SliceWindow& cover, double level)
{
    constexpr std::array<std::array<int, 2>, 5> around{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
    const Grid& grid = samples.grid;
    QList<QLineF> lines;
    for (std::int64_t u = 0; u + 1 < grid.counts[0]; ++u) {
        for (std::int64_t v = 0; v + 1 < grid.counts[1]; ++v) {
            std::optional<QPointF> start;
            for (int side = 0; side < 4; ++side) {
                const auto [fromU, fromV] = around[side];
                const auto [toU, toV] = around[side + 1];
                const double from = samples.values[grid.indexOf({u + fromU, v + fromV, 0})];
                const double to = samples.values[grid.indexOf({u + toU, v + toV, 0})];
                if ((from > level) == (to > level) || !std::isfinite(from - to))
                    continue;
                const double share = (level - from) / (to - from);
                const QPointF crossing(
                    cover.u.at((double(u) + 0.5 + std::lerp(fromU, toU, share)) / double(grid.counts[0])),
                    cover.v.at((double(v) + 0.5 + std::lerp(fromV, toV, share)) / double(grid.counts[1])));
                if (start)
                    lines.emplace_back(*std::exchange(start, std::nullopt), crossing);
                else
                    start = crossing;
            }
        }
    }
    return lines;
}

QRgb cellColor(float value, const SliceLook& look)
{
    const QRgb color = look.colors.colorOf(value);
    if (!look.isTranslucent || !std::isfinite(value))
        return color;
    const ValueScale& scale = look.colors.scale();
    const double empty = std::clamp(scale.fractionOf(0), 0.0, 1.0);
    const double strength = std::abs(std::clamp(scale.fractionOf(value), 0.0, 1.0) - empty);
    return qRgba(qRed(color), qGreen(color), qBlue(color),
                 int(255 * std::min(1.0, 2.5 * strength * strength + strength / 2)));
}

} // namespace

SpecialValues specialValuesIn(std::span<const SlicePointer> pictures)
{
    SpecialValues all;
    for (const SlicePointer& picture : pictures) {
        if (picture)
            all.include(picture->special);
    }
    return all;
}

SlicePointer paintSlice(const Plane& plane, SamplesPointer samples, const SliceLook& look)
{
    const Grid& grid = samples->grid;
    const auto picture = std::make_shared<SlicePicture>();
    picture->cover = {coverAlong(grid, 0, plane.u()), coverAlong(grid, 1, plane.v())};
    picture->cells = QImage(int(grid.counts[0]), int(grid.counts[1]),
                            look.isTranslucent ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    if (picture->cells.isNull())
        throw Error(Text::tr("a picture of %1 × %2 cells does not fit in memory")
                        .arg(grid.counts[0])
                        .arg(grid.counts[1]));
    for (int row = 0; row < picture->cells.height(); ++row) {
        auto* pixels = reinterpret_cast<QRgb*>(picture->cells.scanLine(row));
        for (int column = 0; column < picture->cells.width(); ++column) {
            const float value = samples->values[grid.indexOf({column, grid.counts[1] - 1 - row, 0})];
            pixels[column] = cellColor(value, look);
            picture->special.nan |= std::isnan(value);
            picture->special.positiveInf |= std::isinf(value) && value > 0;
            picture->special.negativeInf |= std::isinf(value) && value < 0;
        }
    }
    if (look.contourLevel) {
        picture->contour = contourOf(*samples, picture->cover, *look.contourLevel);
        const bool isOnLight = qGray(look.colors.colorOf(*look.contourLevel)) > 170;
        picture->contourColor = isOnLight ? QColor(20, 24, 32, 200) : QColor(90, 225, 255, 200);
    }
    picture->samples = std::move(samples);
    return picture;
}

} // namespace tensorscope::nerf
