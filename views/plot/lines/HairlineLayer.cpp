#include "views/plot/lines/HairlineLayer.h"

#include <QPainter>

#include <algorithm>
#include <bit>

namespace tensorscope {
namespace {

constexpr int rowsInWord = 64;
constexpr std::uint64_t allRows = ~std::uint64_t(0);

} // namespace

HairlineLayer::HairlineLayer(const QRectF& area, double pixelRatio)
    : m_origin(area.topLeft())
    , m_pixelRatio(pixelRatio)
    , m_size((area.size() * pixelRatio).toSize().expandedTo({1, 1}))
    , m_pixels(std::size_t(m_size.width()) * m_size.height())
    , m_wordsInColumn((m_size.height() + rowsInWord - 1) / rowsInWord)
    , m_taken(m_wordsInColumn * m_size.width())
{
}

void HairlineLayer::drawUnder(const QPolygonF& line, QRgb color)
{
    const auto pixelOf = [this](QPointF point) { return (point - m_origin) * m_pixelRatio; };
    for (qsizetype index = 1; index < line.size(); ++index)
        drawSegment(pixelOf(line[index - 1]), pixelOf(line[index]), color);
}

void HairlineLayer::drawSegment(QPointF from, QPointF to, QRgb color)
{
    if (to.x() < from.x())
        std::swap(from, to);
    const int first = std::clamp(int(from.x()), 0, m_size.width() - 1);
    const int last = std::clamp(int(to.x()), 0, m_size.width() - 1);

    double entry = from.y();
    for (int column = first; column < last; ++column) {
        const double exit = from.y() + (to.y() - from.y()) * (column + 1 - from.x()) / (to.x() - from.x());
        fillColumn(column, entry, exit, color);
        entry = exit;
    }
    fillColumn(last, entry, to.y(), color);
}

void HairlineLayer::fillColumn(int column, double fromRow, double toRow, QRgb color)
{
    const int top = std::clamp(int(std::min(fromRow, toRow)), 0, m_size.height() - 1);
    const int bottom = std::clamp(int(std::max(fromRow, toRow)), 0, m_size.height() - 1);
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
    painter.drawImage(QRectF(m_origin, QSizeF(m_size) / m_pixelRatio), image);
}

} // namespace tensorscope
