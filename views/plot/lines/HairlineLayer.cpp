#include "views/plot/lines/HairlineLayer.h"

#include "views/plot/lines/Clipping.h"

#include <QPainter>

#include <algorithm>
#include <bit>

namespace tensorscope {
namespace {

constexpr int rowsInWord = 64;
constexpr std::uint64_t allRows = ~std::uint64_t(0);

std::uint64_t rowsOfWord(int word, int top, int bottom)
{
    const int firstRow = word * rowsInWord;
    return allRows << std::max(top - firstRow, 0)
         & allRows >> std::max(firstRow + rowsInWord - 1 - bottom, 0);
}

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
            drawWhatShows({first, outside}, color);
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

/// In a crowd, most stretches lie wholly behind what has been drawn, and that is quicker to tell than to
/// draw.
void HairlineLayer::drawWhatShows(std::span<const QPointF> line, QRgb color)
{
    constexpr std::size_t stretchPoints = 16;
    for (std::size_t first = 0; first + 1 < line.size(); first += stretchPoints) {
        const std::span stretch = line.subspan(first, std::min(stretchPoints + 1, line.size() - first));
        QPointF low = stretch.front();
        QPointF high = low;
        for (const QPointF point : stretch) {
            low = {std::min(low.x(), point.x()), std::min(low.y(), point.y())};
            high = {std::max(high.x(), point.x()), std::max(high.y(), point.y())};
        }
        if (!isTaken((low - m_area.topLeft()) * m_pixelRatio, (high - m_area.topLeft()) * m_pixelRatio))
            drawInside(stretch, color);
    }
}

bool HairlineLayer::isTaken(QPointF low, QPointF high) const
{
    const int top = std::min(int(low.y()), m_size.height() - 1);
    const int bottom = std::min(int(high.y()), m_size.height() - 1);
    const int right = std::min(int(high.x()), m_size.width() - 1);
    for (int word = top / rowsInWord; word <= bottom / rowsInWord; ++word) {
        std::uint64_t inAll = allRows;
        for (int column = std::min(int(low.x()), right); column <= right; ++column)
            inAll &= m_taken[column * m_wordsInColumn + word];
        if ((rowsOfWord(word, top, bottom) & ~inAll) != 0)
            return false;
    }
    return true;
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
        const std::uint64_t rows = rowsOfWord(word, top, bottom);
        std::uint64_t& taken = m_taken[column * m_wordsInColumn + word];
        for (std::uint64_t fresh = rows & ~taken; fresh != 0; fresh &= fresh - 1)
            m_pixels[std::size_t(firstRow + std::countr_zero(fresh)) * m_size.width() + column] = color;
        taken |= rows;
    }
}

void HairlineLayer::paint(QPainter& painter) const
{
    const QImage image(reinterpret_cast<const uchar*>(m_pixels.data()), m_size.width(), m_size.height(),
                       QImage::Format_ARGB32_Premultiplied);
    painter.drawImage(QRectF(m_area.topLeft(), QSizeF(m_size) / m_pixelRatio), image);
}

} // namespace tensorscope
