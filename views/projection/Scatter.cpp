#include "views/projection/Scatter.h"

#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "views/plot/FigureLayout.h"
#include "views/scene/ModelScene.h"

namespace tensorscope {
namespace {

constexpr double dotOpacity = 0.8;
constexpr std::size_t mostShapes = 5000;
constexpr std::size_t mostNamed = 400;

QTransform planeToArea(const QRectF& window, const QRectF& area)
{
    const double across = area.width() / window.width();
    const double up = area.height() / window.height();
    return {across, 0, 0, -up, area.left() - window.left() * across, area.bottom() + window.top() * up};
}

/// Stamps discs on an image, some twenty times as fast as QPainter draws them.
class DotStamp {
public:
    explicit DotStamp(double diameter)
        : m_side(int(std::ceil(diameter)) + 2)
    {
        for (int phase = 0; phase < phases * phases; ++phase) {
            const QPointF centre = QPointF(phase % phases + 0.5, phase / phases + 0.5) / phases // NOLINT
                                 + QPointF(m_side - 1, m_side - 1) / 2;
            for (int row = 0; row < m_side; ++row) {
                for (int column = 0; column < m_side; ++column) {
                    const double distance = std::hypot(column + 0.5 - centre.x(), row + 0.5 - centre.y());
                    const double cover = std::clamp(diameter / 2 + 0.5 - distance, 0.0, 1.0);
                    m_covers.push_back(std::uint32_t(std::lround(cover * dotOpacity * 256)));
                }
            }
        }
    }

    /// `pixels` are the rows from `firstRow` on. The image is premultiplied, and the colour opaque.
    void stamp(QRgb* pixels, QSize size, int firstRow, QPointF centre, QRgb color) const
    {
        // Moved so that they are positive, where cutting off rounds down.
        const auto x = int((centre.x() + (m_side + 1) / 2.0) * phases);
        const auto y = int((centre.y() + (m_side + 1) / 2.0) * phases);
        const int left = x / phases - m_side;
        const int top = y / phases - m_side - firstRow;
        const std::uint32_t* covers =
            &m_covers[std::size_t(y % phases * phases + x % phases) * m_side * m_side];
        const int endColumn = std::min(m_side, size.width() - left);
        for (int row = std::max(0, -top); row < std::min(m_side, size.height() - top); ++row) {
            QRgb* line = pixels + std::ptrdiff_t(top + row) * size.width();
            for (int column = std::max(0, -left); column < endColumn; ++column) {
                const std::uint32_t cover = covers[row * m_side + column];
                const auto mixed = [cover](QRgb over, QRgb under) {
                    return ((over & 0xff00ff) * cover + (under & 0xff00ff) * (256 - cover)) & 0xff00ff00;
                };
                QRgb& pixel = line[left + column];
                pixel = mixed(color, pixel) >> 8 | mixed(color >> 8, pixel >> 8);
            }
        }
    }

private:
    /// Places between two pixels.
    static constexpr int phases = 4;

    int m_side;
    std::vector<std::uint32_t> m_covers;
};

} // namespace

Scatter::Scatter(PointPicturePointer picture, Figure frame, QSizeF size, std::optional<Interval> x,
                 std::optional<Interval> y)
    : m_picture(std::move(picture))
    , m_figure(std::move(frame))
{
    const auto& extent = m_picture->projection->extent;
    const double longest = std::max(extent[0].size(), extent[1].size());
    const double margin = longest > 0 ? longest / 25 : 1;
    const Interval across = x.value_or(Interval{extent[0].low - margin, extent[0].high + margin});
    const Interval up = y.value_or(Interval{extent[1].low - margin, extent[1].high + margin});
    m_window = {across.low, up.low, across.size(), up.size()};
    // The ticks decide the area, and the area the ticks.
    for (int round = 0; round < 2; ++round) {
        setAxes(m_window);
        m_area = layOut(m_figure, {QPointF(), size}).panels.front().area;
        m_area.setSize(m_area.size().expandedTo({1, 1}));
        const double unit = std::clamp(std::max(across.size() / m_area.width(), up.size() / m_area.height()),
                                       margin * 1e-8, margin * 1e3);
        m_window.setSize(m_area.size() * unit);
        m_window.moveCenter({across.centre(), up.centre()});
    }
    setAxes(m_window);
}

void Scatter::setAxes(const QRectF& window)
{
    const Projection& projection = *m_picture->projection;
    const auto axis = [&](int index, Interval range) {
        const QString share = roundedText(100 * projection.shares[index], 3);
        // UMAP's coordinates mean nothing by themselves.
        return Axis{.scale = ValueScale(range),
                    .label = projection.alignedTo ? Text::tr("aligned PC %1").arg(index + 1)
                                                  : Text::tr("PC %1 (%2 %)").arg(index + 1).arg(share),
                    .isShown = projection.method.kind == ProjectionMethod::Kind::Pca};
    };
    Panel panel{axis(0, {window.left(), window.right()}), axis(1, {window.top(), window.bottom()})};
    panel.y.leastTickWidth = panel.y.isShown ? 30 : 0;
    m_figure.panels = {panel};
}

QTransform Scatter::transform() const
{
    return planeToArea(m_window, m_area);
}

ScatterDots Scatter::dots(double pixelRatio, bool prefersShapes, const Task& task) const
{
    const Points& points = m_picture->projection->points;
    const auto placeOf = [&](std::int64_t row) { return QPointF(points(row, 0), points(row, 1)); };
    std::vector<std::int32_t> shown;
    const auto [left, low, right, high] =
        std::array{m_window.left(), m_window.top(), m_window.right(), m_window.bottom()};
    for (const std::int32_t row : m_picture->order) {
        if (points(row, 0) >= left && points(row, 0) <= right && points(row, 1) >= low
            && points(row, 1) <= high)
            shown.push_back(row);
    }

    // A small figure is as crowded as a large one with more points.
    const double crowding = std::max(1.0, 500'000 / (m_area.width() * m_area.height()));
    ScatterDots result{.dotSize = pointSizeFor(std::int64_t(double(shown.size()) * crowding) + 1)};
    for (const auto& [row, label] : m_picture->labels)
        result.labels.emplace_back(placeOf(row), label);
    if (m_picture->namesAll && double(shown.size()) * crowding <= mostNamed) {
        for (const std::int32_t row : shown)
            result.labels.emplace_back(placeOf(row), PointLabel{m_picture->nameOf(row)});
    }
    if (prefersShapes && shown.size() <= mostShapes) {
        for (const std::int32_t row : shown)
            result.dots.emplace_back(placeOf(row), m_picture->colors[row]);
        return result;
    }

    const QSize pixels = (m_area.size() * pixelRatio).toSize().expandedTo({1, 1});
    result.image = QImage(pixels, QImage::Format_ARGB32_Premultiplied);
    if (result.image.isNull())
        throw std::bad_alloc();
    result.image.fill(Qt::transparent);
    const DotStamp stamp(result.dotSize * pixelRatio);
    const QTransform toImage = planeToArea(m_window, {QPointF(), pixels});
    auto* bits = reinterpret_cast<QRgb*>(result.image.bits());
    const int bands = std::min(coreCount(), 4);
    const double reach = result.dotSize * pixelRatio / 2 + 2;
    parallelFor(bands, task.quiet(), [&](std::int64_t band) {
        const auto top = int(pixels.height() * band / bands);
        const QSize size(pixels.width(), int(pixels.height() * (band + 1) / bands) - top);
        for (const std::int32_t row : shown) {
            const QPointF centre(points(row, 0) * toImage.m11() + toImage.dx(),
                                 points(row, 1) * toImage.m22() + toImage.dy());
            if (centre.y() > top - reach && centre.y() < top + size.height() + reach)
                stamp.stamp(bits + std::ptrdiff_t(top) * size.width(), size, top, centre,
                            m_picture->colors[row]);
        }
    });
    return result;
}

Figure Scatter::figure(const std::shared_ptr<const ScatterDots>& dots) const
{
    Figure figure = m_figure;
    figure.panels.front().paint = [dots, window = m_window](QPainter& painter, const QRectF& area,
                                                            const Theme& theme) {
        const QTransform place = planeToArea(window, area);
        painter.save();
        painter.setPen(theme.border);
        painter.drawRect(area);
        painter.setClipRect(area, Qt::IntersectClip);
        if (!dots->image.isNull())
            painter.drawImage(area, dots->image);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        for (const auto& [point, color] : dots->dots) {
            painter.setBrush(withAlpha(color, dotOpacity));
            painter.drawEllipse(place.map(point), dots->dotSize / 2, dots->dotSize / 2);
        }
        auto labels = dots->labels;
        for (auto& [point, label] : labels)
            point = place.map(point);
        paintPointLabels(painter, area, labels, theme);
        painter.restore();
    };
    return figure;
}

} // namespace tensorscope
