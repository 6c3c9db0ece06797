#pragma once

#include <QImage>
#include <QPolygonF>

#include <cstdint>
#include <span>
#include <vector>

class QPainter;

namespace tensorscope {

/// Opaque lines one pixel wide, where each lies *under* those drawn before it. No pixel is then set twice,
/// so thousands of curves that hide each other cost little more than their vertices.
class HairlineLayer {
public:
    HairlineLayer(const QRectF& area, double pixelRatio);

    /// What lies outside the area is cut off.
    void drawUnder(const QPolygonF& line, QRgb color);
    void paint(QPainter& painter) const;

private:
    void drawWhatShows(std::span<const QPointF> line, QRgb color);
    /// Whether every pixel between those corners is set.
    bool isTaken(QPointF low, QPointF high) const;
    void drawInside(std::span<const QPointF> line, QRgb color);
    void fillColumn(int column, int top, int bottom, QRgb color);

    QRectF m_area;
    double m_pixelRatio;
    QSize m_size;
    std::vector<QRgb> m_pixels;
    /// A bit for each pixel that is set, column by column.
    std::size_t m_wordsInColumn;
    std::vector<std::uint64_t> m_taken;
};

} // namespace tensorscope
