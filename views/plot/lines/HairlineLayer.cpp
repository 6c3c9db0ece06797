#include "views/plot/lines/HairlineLayer.h"

#include "views/plot/lines/Clipping.h"

#include <QPainter>

#include <algorithm>
#include <bit>

namespace tensorscope {
namespace {

constexpr int rowsInWord = 64;
constexpr std::uint64_t allRows = ~std::uint64_t(0);

} // namespace

HairlineLayer::HairlineLayer(const QRectF& area, double pixelRatio)
    : m_area(area)
    , m_pixelRatio(pixelRatio)
    , m_size((area.size() * pixelRatio).toSize().expandedTo({1, 1}))
    , m_pixels(std::size_t(m_size.width()) * m_size.height())
    , m_wordsInColumn((m_size.height() + rowsInWord - 1) / rowsInWord)
    , m_taken(m_wordsInColumn * m_size.width())
{
}

void HairlineLayer::drawUnder(const QPolygonF& line, QRgb color)
{
    const auto isInside = [left = m_area.left(), right = m_area.right(), top = m_area.top(),
                           bottom = m_area.bottom()](QPointF point) {
        return point.x() >= left && point.x() <= right && point.y() >= top && point.y() <= bottom;
    };
    for (const QPointF *first = line.constData(), *end = first + line.size(); end - first > 1;) {
        if (const QPointF* outside = std::find_if_not(first, end, isInside); outside - first > 1) {
            drawInside({first, outside}, color);
            first = outside - 1;
            continue;
        }
        std::vector<QPolygonF> parts;
        appendClippedLine(parts, {first[0], first[1]}, m_area);
        for (const QPolygonF& part : parts)
            drawInside({part.constData(), std::size_t(part.size())}, color);
        ++first;
    }
}

/// It gathers the rows that the line covers in a column, and fills them once, as it leaves that column.
void HairlineLayer::drawInside(std::span<const QPointF> line, QRgb color)
{
    const auto pixelOf = [origin = m_area.topLeft(), ratio = m_pixelRatio](QPointF point) {
        return (point - origin) * ratio;
    };
    const auto columnOf = [last = m_size.width() - 1](double x) { return std::clamp(int(x), 0, last); };
    const auto rowOf = [last = m_size.height() - 1](double y) { return std::clamp(int(y), 0, last); };

    QPointF from = pixelOf(line.front());
    int column = columnOf(from.x());
    int top = rowOf(from.y());
    int bottom = top;
    for (const QPointF point : line.subspan(1)) {
        const QPointF to = pixelOf(point);
        if (const int last = columnOf(to.x()); last != column) {
            const int step = last > column ? 1 : -1;
            const double slope = (to.y() - from.y()) / (to.x() - from.x());
            for (; column != last; column += step) {
                const int exit = rowOf(from.y() + slope * (column + std::max(step, 0) - from.x()));
                fillColumn(column, std::min(top, exit), std::max(bottom, exit), color);
                top = bottom = exit;
            }
        }
        top = std::min(top, rowOf(to.y()));
        bottom = std::max(bottom, rowOf(to.y()));
        from = to;
    }
    fillColumn(column, top, bottom, color);
}

inline void HairlineLayer::fillColumn(int column, int top, int bottom, QRgb color)
{
    for (int word = top / rowsInWord; word <= bottom / rowsInWord; ++word) {
        const int firstRow = word * rowsInWord;
        const std::uint64_t fromTop = allRows << std::max(top - firstRow, 0);
        const std::uint64_t toBottom = allRows >> std::max(firstRow + rowsInWord - 1 - bottom, 0);
        std::uint64_t& taken = m_taken[column * m_wordsInColumn + word];
        for (std::uint64_t fresh = fromTop & toBottom & ~taken; fresh != 0; fresh &= fresh - 1)
            m_pixels[std::size_t(firstRow + std::countr_zero(fresh)) * m_size.width() + column] = color;
        taken |= fromTop & toBottom;
    }
}

void HairlineLayer::paint(QPainter& painter) const
{
    const QImage image(reinterpret_cast<const uchar*>(m_pixels.data()), m_size.width(), m_size.height(),
                       QImage::Format_ARGB32_Premultiplied);
    painter.drawImage(QRectF(m_area.topLeft(), QSizeF(m_size) / m_pixelRatio), image);
}

} // namespace tensorscope
