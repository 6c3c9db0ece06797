#include "views/plot/CellImage.h"

#include <QPaintEngine>

namespace tensorscope {

void paintCells(QPainter& painter, const QRectF& target, const QImage& cells, const QRectF& area)
{
    const QRectF shown = target.intersected(area);
    if (cells.isNull() || shown.isEmpty())
        return;
    const QTransform toCells =
        QTransform::fromScale(cells.width() / target.width(), cells.height() / target.height());
    const QRectF source = toCells.mapRect(shown.translated(-target.topLeft()));
    painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
    if (painter.paintEngine()->type() == QPaintEngine::Raster)
        return painter.drawImage(shown, cells, source);

    // Enlarged beforehand, a viewer's smoothing touches only the very edge of each cell. Qt's SVG writer
    // ignores clipping, so the cells at the edges are cut here too.
    const auto enlarged = [](double length, double count) {
        const int whole = std::max(1, qRound(count));
        return whole * std::max(1, int(std::min(3 * length, 4096.0) / whole));
    };
    QImage cut(enlarged(shown.width(), source.width()), enlarged(shown.height(), source.height()),
               cells.hasAlphaChannel() ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    cut.fill(Qt::transparent);
    QPainter(&cut).drawImage(QRectF(cut.rect()), cells, source);
    painter.drawImage(shown, cut);
}

} // namespace tensorscope
