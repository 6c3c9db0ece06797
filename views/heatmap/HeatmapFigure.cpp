#include "views/heatmap/HeatmapFigure.h"

#include "model/core/Numbers.h"
#include "views/plot/FigureParts.h"

#include <set>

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

QString axisName(const ArrangedTensor& arranged, AxisRole role)
{
    const int axis = axisWith(arranged.arrangement(), role);
    return axis < 0 ? QString() : Text::tr("axis %1").arg(axis);
}

} // namespace

QString reductionNote(const HeatmapFrame& frame)
{
    if (frame.binSize == QSize(1, 1))
        return {};
    return Text::tr("a pixel is the most extreme of %1 × %2 cells")
        .arg(frame.binSize.height())
        .arg(frame.binSize.width());
}

HeatmapFigure::HeatmapFigure(QPainter& painter, const HeatmapScene& scene, const HeatmapGeometry& geometry,
                             const Theme& theme)
    : m_painter(painter)
    , m_scene(scene)
    , m_geometry(geometry)
    , m_theme(theme)
{
}

void HeatmapFigure::paint(const HeatmapFrame& frame, const HeatmapFrame* backdrop)
{
    QStringList notes{m_scene.note, reductionNote(frame)};
    notes.removeAll({});
    paintTitle(m_painter, m_geometry.titleArea, m_scene.title, notes.join("  ·  "), m_theme);
    paintUntitled(frame, backdrop);
}

void HeatmapFigure::paintUntitled(const HeatmapFrame& frame, const HeatmapFrame* backdrop)
{
    m_painter.save();
    m_painter.setClipRect(m_geometry.plot, Qt::IntersectClip);
    if (backdrop)
        paintPatches(*backdrop);
    paintPatches(frame);
    for (const HeatmapFrame::Patch& patch : frame.patches) {
        if (!patch.numbers.empty() && hasRoomForNumbers(m_geometry.cellSize()))
            paintNumbers(patch);
    }
    m_painter.restore();
    paintTileLabels();
    if (m_geometry.hasTileRulers)
        paintTileRulers();

    if (m_scene.heatmap->arranged().isLine() && !frame.patches.empty() && frame.patches.front().bins)
        paintLine(frame.patches.front());
    paintAxes();
    if (m_scene.showsColorBar)
        paintKey();
}

void HeatmapFigure::paintPatches(const HeatmapFrame& frame)
{
    for (const HeatmapFrame::Patch& patch : frame.patches) {
        const QRectF target = m_geometry.toPixels(patch.box);
        const QRectF shown = target.intersected(m_geometry.plot);
        if (shown.isEmpty())
            continue;
        // Cut to the bins in view, as a deep zoom would otherwise stretch the image past what QPainter can.
        const QSizeF bin(target.width() / patch.image.width(), target.height() / patch.image.height());
        const QRectF inBins((shown.left() - target.left()) / bin.width(),
                            (shown.top() - target.top()) / bin.height(), shown.width() / bin.width(),
                            shown.height() / bin.height());
        const QRect cut = inBins.toAlignedRect().intersected(patch.image.rect());
        const QRectF cutTarget(target.left() + cut.left() * bin.width(),
                               target.top() + cut.top() * bin.height(), cut.width() * bin.width(),
                               cut.height() * bin.height());
        if (cutTarget.width() < 1e5 && cutTarget.height() < 1e5)
            paintCells(m_painter, cutTarget, cut == patch.image.rect() ? patch.image : patch.image.copy(cut));
    }
}

void HeatmapFigure::paintNumbers(const HeatmapFrame::Patch& patch)
{
    const QSizeF cell = m_geometry.cellSize();
    const DType dtype = m_scene.heatmap->arranged().tensor().dtype();
    const auto charactersAt = [&](int size) {
        return int(cell.width() * 0.92 / QFontMetricsF(figureFont(size)).horizontalAdvance('0'));
    };
    constexpr int smallest = 10;
    int size = int(std::clamp(std::min(cell.width() / 7, cell.height() / 2), double(smallest), 22.0));
    // A rounded id says nothing, so integers get smaller type where that makes all of them fit.
    if (isInteger(dtype)) {
        const Statistics& all = m_scene.heatmap->statistics();
        const qsizetype longest =
            std::max(valueText(dtype, all.min).size(), valueText(dtype, all.max).size());
        while (charactersAt(size) < longest && charactersAt(smallest) >= longest)
            --size;
    }
    m_painter.setFont(figureFont(size));
    const int characters = charactersAt(size);
    for (int row = 0; row < patch.image.height(); ++row) {
        for (int column = 0; column < patch.image.width(); ++column) {
            const QRectF box =
                m_geometry.toPixels({patch.box.topLeft() + QPointF(column, row), QSizeF(1, 1)});
            if (!m_geometry.plot.adjusted(-3, -3, 3, 3).contains(box))
                continue;
            m_painter.setPen(inkFor(patch.image.pixel(column, row)));
            m_painter.drawText(
                box, Qt::AlignCenter,
                fittedNumber(patch.numbers[row * patch.image.width() + column], dtype, characters));
        }
    }
}

void HeatmapFigure::paintLine(const HeatmapFrame::Patch& patch)
{
    const QRectF area = m_geometry.line;
    const Interval values =
        m_scene.spec.range.value_or(ValueScale(m_scene.heatmap->statistics().range()).range());
    const Interval padded{std::lerp(values.low, values.high, -0.04),
                          std::lerp(values.low, values.high, 1.04)};
    const auto yOf = [&](double value) {
        return area.bottom() - std::clamp(padded.fractionOf(value), 0.0, 1.0) * area.height();
    };
    for (const double tick : roundTicks(padded, int(area.height() / 55)))
        m_painter.fillRect(QRectF(area.left(), yOf(tick) - 0.5, area.width(), 1), m_theme.grid);
    if (m_scene.showsLeftAxis)
        paintLeftAxis(m_painter, area, {padded}, m_theme);

    const QRectF extent = m_geometry.toPixels(patch.box);
    const double pitch = extent.width() / patch.image.width();
    m_painter.save();
    m_painter.setClipRect(area, Qt::IntersectClip);
    m_painter.setRenderHint(QPainter::Antialiasing);
    m_painter.setPen(QPen(m_theme.accent, pitch > 3 ? 1.5 : 1));
    m_painter.setBrush(m_theme.accent);
    std::optional<QPointF> previous;
    for (int column = 0; column < patch.image.width(); ++column) {
        const Bin& bin = patch.bins->at(0, column);
        const double x = extent.left() + (column + 0.5) * pitch;
        if (x < area.left() || x > area.right())
            continue;
        if (!std::isfinite(bin.high) || !std::isfinite(bin.low)) {
            m_painter.fillRect(QRectF(x - 0.5, area.top(), 1, area.height()),
                               QColor(patch.image.pixel(column, 0)));
            previous.reset();
            continue;
        }
        const QPointF low(x, yOf(bin.low));
        const QPointF high(x, yOf(bin.high));
        if (previous)
            m_painter.drawLine(*previous, low);
        if (low != high)
            m_painter.drawLine(low, high);
        if (pitch > 7 || !previous)
            m_painter.drawEllipse(high, 1.5, 1.5);
        previous = high;
    }
    m_painter.restore();
}

void HeatmapFigure::paintTileLabels()
{
    const ArrangedTensor& arranged = m_scene.heatmap->arranged();
    const double room = m_scene.mosaic.labelRoom() * m_geometry.cellSize().height();
    if (arranged.tiles() == 1 || room < 10)
        return;
    m_painter.setFont(figureFont(room < 14 ? 9 : 11));
    for (const std::int64_t tile : m_scene.mosaic.tilesIn(m_geometry.visible)) {
        const QRectF box = m_geometry.toPixels(m_scene.mosaic.tileRect(tile));
        const Statistics& own = m_scene.heatmap->tileStatistics()[tile];
        const bool isDead = own.zeros == own.count;
        const QRectF shown = box.intersected(m_geometry.plot);
        const auto fits = [&](const QString& text) {
            return m_painter.fontMetrics().horizontalAdvance(text) <= shown.width() + 2;
        };
        QString label = arranged.tileLabel(tile);
        // Beside the rulers' numbers, a bare one would not say what it counts.
        if (const QString named = Text::tr("tile %1").arg(label); m_geometry.hasTileRulers && fits(named))
            label = named;
        QString remark = isDead ? Text::tr("dead") : QString();
        if (!isDead && m_scene.isPerTile() && own.finite() > 0)
            remark = roundedText(double(own.min), 2) + " … " + roundedText(double(own.max), 2);
        if (!remark.isEmpty() && fits(label + "  " + remark))
            label += "  " + remark;
        m_painter.setPen(isDead ? m_theme.warning : m_theme.mutedText);
        const QRectF area(shown.left(), shown.top() - 16, shown.width(), 15);
        if (fits(label))
            m_painter.drawText(area, Qt::AlignBottom | Qt::TextDontClip, label);
    }
}

void HeatmapFigure::paintTileRulers()
{
    constexpr double shortestRuler = 36;
    const QRectF& plot = m_geometry.plot;
    // The tiles of a column of the grid share a ruler, as do those of a row.
    std::set<double> ruledColumns;
    std::set<double> ruledRows;
    for (const std::int64_t tile : m_scene.mosaic.tilesIn(m_geometry.visible)) {
        const QRectF whole = m_scene.mosaic.tileRect(tile);
        const QRectF shown = whole.intersected(m_geometry.visible);
        const QRectF cells = shown.translated(-whole.topLeft());
        const QRectF box = m_geometry.toPixels(shown);
        if (box.width() >= shortestRuler && ruledColumns.insert(whole.left()).second) {
            const Axis columns{.ends = {cells.left(), cells.right()}, .countsCells = true};
            paintBottomAxis(m_painter, {box.left(), plot.top(), box.width(), plot.height()}, columns,
                            m_theme);
        }
        if (box.height() >= shortestRuler && ruledRows.insert(whole.top()).second) {
            const Axis rows{.ends = {cells.bottom(), cells.top()}, .countsCells = true};
            paintLeftAxis(m_painter, {plot.left(), box.top(), plot.width(), box.height()}, rows, m_theme);
        }
    }
}

void HeatmapFigure::paintAxes()
{
    const ArrangedTensor& arranged = m_scene.heatmap->arranged();
    if (arranged.tiles() > 1)
        return;
    const QRectF& visible = m_geometry.visible;
    if (arranged.columns() > 1)
        paintBottomAxis(m_painter, m_geometry.plot,
                        {{visible.left(), visible.right()}, axisName(arranged, AxisRole::Columns), true},
                        m_theme);
    if (arranged.rows() > 1 && m_scene.showsLeftAxis)
        paintLeftAxis(m_painter, m_geometry.plot,
                      {{visible.bottom(), visible.top()}, axisName(arranged, AxisRole::Rows), true}, m_theme);
}

void HeatmapFigure::paintKey()
{
    const Heatmap& heatmap = *m_scene.heatmap;
    const SpecialValues special{.nan = heatmap.statistics().nan > 0,
                                .positiveInf = heatmap.hasPositiveInf(),
                                .negativeInf = heatmap.hasNegativeInf(),
                                .areAll = heatmap.statistics().finite() == 0};
    if (!m_scene.isPerTile())
        return paintColorBar(m_painter, m_geometry.colorBar, m_scene.colors, m_theme,
                             heatmap.arranged().channels() == 3 ? Text::tr("R, G, B") : QString(), special);
    const bool isCentred = m_scene.spec.colorMap == ColorMap::Diverging;
    const ColorScale relative(ValueScale({isCentred ? -1.0 : 0.0, 1}), m_scene.spec.colorMap);
    paintColorBar(m_painter, m_geometry.colorBar, relative, m_theme, Text::tr("of each tile"), special);
}

void HeatmapFigure::outline(const Cell& cell)
{
    QRectF box = m_geometry.toPixels(m_scene.mosaic.cellRect(cell));
    if (!box.intersects(m_geometry.plot))
        return;
    const QPointF centre = box.center();
    box.setSize(box.size().expandedTo({9, 9}));
    box.moveCenter(centre);
    m_painter.save();
    m_painter.setClipRect(m_geometry.plot.adjusted(-6, -6, 6, 6), Qt::IntersectClip);
    m_painter.setBrush(Qt::NoBrush);
    m_painter.setPen(QPen(Qt::black, 3.5));
    m_painter.drawRect(box);
    m_painter.setPen(QPen(Qt::white, 1.5));
    m_painter.drawRect(box);
    m_painter.restore();
}

} // namespace tensorscope
