#include "views/heatmap/CellPainter.h"

#include "model/core/Numbers.h"
#include "views/plot/CellImage.h"

namespace tensorscope {
namespace {

/// With as many digits as fit, and all of them where that is possible.
QString fittedNumber(long double exact, DType dtype, int characters)
{
    const auto value = double(exact);
    QString text = valueText(dtype, exact);
    for (int digits = std::min(6, characters - 1); digits >= 1 && text.size() > characters; --digits)
        text = roundedText(value, digits);
    if (text.size() > characters)
        text = QString::number(value, 'f', 2);
    return text.size() <= characters ? text : QString();
}

QColor inkFor(QRgb background)
{
    const double brightness = 0.3 * qRed(background) + 0.59 * qGreen(background) + 0.11 * qBlue(background);
    return brightness > 125 ? Qt::black : Qt::white;
}

void paintNumbers(QPainter& painter, const HeatmapScene& scene, const HeatmapGeometry& geometry,
                  const HeatmapFrame::Patch& patch)
{
    const QSizeF cell = geometry.cellSize();
    const DType dtype = scene.heatmap->arranged().tensor().dtype();
    const auto charactersAt = [&](int size) {
        return int(cell.width() * 0.92 / QFontMetricsF(figureFont(size)).horizontalAdvance('0'));
    };
    constexpr int smallest = 10;
    int size = int(std::clamp(std::min(cell.width() / 7, cell.height() / 2), double(smallest), 22.0));
    // A rounded id says nothing, so integers get smaller type where that makes all of them fit.
    if (isInteger(dtype)) {
        const Statistics& all = scene.heatmap->statistics();
        const qsizetype longest =
            std::max(valueText(dtype, all.min).size(), valueText(dtype, all.max).size());
        while (charactersAt(size) < longest && charactersAt(smallest) >= longest)
            --size;
    }
    painter.setFont(figureFont(size));
    const int characters = charactersAt(size);
    for (int row = 0; row < patch.image.height(); ++row) {
        for (int column = 0; column < patch.image.width(); ++column) {
            const QRectF box = geometry.toPixels({patch.box.topLeft() + QPointF(column, row), QSizeF(1, 1)});
            if (!geometry.plot.adjusted(-3, -3, 3, 3).contains(box))
                continue;
            painter.setPen(inkFor(patch.image.pixel(column, row)));
            painter.drawText(
                box, Qt::AlignCenter,
                fittedNumber(patch.numbers[row * patch.image.width() + column], dtype, characters));
        }
    }
}

void paintTileLabels(QPainter& painter, const HeatmapScene& scene, const HeatmapGeometry& geometry,
                     const Theme& theme)
{
    const ArrangedTensor& arranged = scene.heatmap->arranged();
    const double room = scene.mosaic.labelRoom() * geometry.cellSize().height();
    if (arranged.tiles() == 1 || room < 10)
        return;
    const QString meaning =
        arranged.tileShape().size() == 1 ? arranged.labelOf(AxisRole::Tiles).name() : QString();
    const QString kind = meaning.isEmpty() ? Text::tr("tile") : meaning;
    painter.setFont(figureFont(room < 14 ? 9 : 11));
    for (const std::int64_t tile : scene.mosaic.tilesIn(geometry.visible)) {
        const QRectF box = geometry.toPixels(scene.mosaic.tileRect(tile));
        const Statistics& own = scene.heatmap->tileStatistics()[tile];
        const bool isDead = own.zeros == own.count;
        const QRectF shown = box.intersected(geometry.plot);
        const auto fits = [&](const QString& text) {
            return painter.fontMetrics().horizontalAdvance(text) <= shown.width() + 2;
        };
        QString label = arranged.tileLabel(tile);
        // Beside the rulers' numbers, a bare one would not say what it counts.
        if (const QString named = kind + ' ' + label; geometry.hasTileRulers && fits(named))
            label = named;
        QString remark = isDead ? Text::tr("dead") : QString();
        if (!isDead && scene.isPerTile() && own.finite() > 0)
            remark = roundedText(double(own.min), 2) + " … " + roundedText(double(own.max), 2);
        if (!remark.isEmpty() && fits(label + "  " + remark))
            label += "  " + remark;
        painter.setPen(isDead ? theme.warning : theme.mutedText);
        const QRectF area(shown.left(), shown.top() - 16, shown.width(), 15);
        if (fits(label))
            painter.drawText(area, Qt::AlignBottom | Qt::TextDontClip, label);
    }
}

} // namespace

void paintFrame(QPainter& painter, const HeatmapScene& scene, const HeatmapGeometry& geometry,
                const HeatmapFrame& frame, const HeatmapFrame* backdrop, const Theme& theme)
{
    for (const HeatmapFrame* layer : {backdrop, &frame}) {
        for (const HeatmapFrame::Patch& patch :
             layer ? std::span(layer->patches) : std::span<const HeatmapFrame::Patch>()) {
            const QRectF box = geometry.toPixels(patch.box);
            paintCells(painter, geometry.toPixels(scene.mosaic.tileRect(patch.tile)), scene.underlay,
                       box & geometry.plot);
            paintCells(painter, box, patch.image, geometry.plot);
        }
    }
    for (const HeatmapFrame::Patch& patch : frame.patches) {
        if (!patch.numbers.empty() && hasRoomForNumbers(geometry.cellSize()))
            paintNumbers(painter, scene, geometry, patch);
    }
    paintTileLabels(painter, scene, geometry, theme);
}

void outlineCell(QPainter& painter, const HeatmapScene& scene, const HeatmapGeometry& geometry,
                 const Cell& cell)
{
    QRectF box = geometry.toPixels(scene.mosaic.cellRect(cell));
    if (!box.intersects(geometry.plot))
        return;
    const QPointF centre = box.center();
    box.setSize(box.size().expandedTo({9, 9}));
    box.moveCenter(centre);
    painter.save();
    painter.setClipRect(geometry.plot.adjusted(-6, -6, 6, 6), Qt::IntersectClip);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(Qt::black, 3.5));
    painter.drawRect(box);
    painter.setPen(QPen(Qt::white, 1.5));
    painter.drawRect(box);
    painter.restore();
}

} // namespace tensorscope
