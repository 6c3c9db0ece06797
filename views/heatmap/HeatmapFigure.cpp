#include "views/heatmap/HeatmapFigure.h"

#include "views/heatmap/CellPainter.h"
#include "views/plot/lines/CurvePainter.h"

#include <set>

namespace tensorscope {
namespace {

/// A vector's cells lie in a strip below its line.
constexpr double stripShare = 0.3;
constexpr double tallestStrip = 30;

QString reductionNote(const HeatmapFrame& frame)
{
    if (frame.binSize == QSize(1, 1))
        return {};
    return Text::tr("a pixel is the most extreme of %1 × %2 cells")
        .arg(frame.binSize.height())
        .arg(frame.binSize.width());
}

QString axisName(const ArrangedTensor& arranged, AxisRole role)
{
    const AxisLabel& label = arranged.labelOf(role);
    if (label.meaning != AxisMeaning::Unknown && (arranged.tiles() == 1 || hasItems(arranged.labels())))
        return label.name();
    const int axis = axisWith(arranged.arrangement(), role);
    return axis < 0 || arranged.tiles() > 1 ? QString() : Text::tr("axis %1").arg(axis);
}

/// The room for an axis's tokens; 0 if it has none.
double tokenRoom(const AxisLabel& label)
{
    constexpr qsizetype mostMeasured = 200;
    constexpr double widest = 70;
    const QFontMetricsF metrics(figureFont(tickFontSize));
    double room = 0;
    for (const QString& token : label.items.mid(0, mostMeasured))
        room = std::max(room, metrics.horizontalAdvance(visibleToken(token)));
    return std::min(std::ceil(room), widest);
}

/// Every token from `shown.low` to `shown.high`, or as many as have a line each in so many pixels.
void addTokenTicks(Ticks& ticks, const QStringList& tokens, double origin, Interval shown, double pixels)
{
    constexpr double line = 9;
    const auto stride = qsizetype(std::max(1.0, std::ceil(line * shown.size() / std::max(pixels, 1.0))));
    const auto first = qsizetype(std::max(0.0, std::ceil(shown.low - origin - 0.5)));
    for (qsizetype cell = first; cell < tokens.size() && origin + double(cell) + 0.5 <= shown.high;
         cell += stride)
        ticks[origin + double(cell) + 0.5] = visibleToken(tokens[cell]);
}

ValueScale lineScale(const HeatmapScene& scene)
{
    return ValueScale::around(scene.spec.range.value_or(scene.heatmap->statistics().range()), false, 0.04);
}

/// Numbers the cells of each tile in view, in their middles. The tiles of a column or a row share their
/// ticks.
Ticks cellTicks(const HeatmapScene& scene, const QRectF& visible, Qt::Orientation direction, double length)
{
    constexpr double shortestRuler = 36;
    const bool isLevel = direction == Qt::Horizontal;
    const auto along = [isLevel](const QRectF& box) {
        return isLevel ? Interval{box.left(), box.right()} : Interval{box.top(), box.bottom()};
    };
    const QStringList& tokens =
        scene.heatmap->arranged().labelOf(isLevel ? AxisRole::Columns : AxisRole::Rows).items;
    Ticks ticks;
    std::set<double> ruled;
    for (const std::int64_t tile : scene.mosaic.tilesIn(visible)) {
        const double origin = along(scene.mosaic.tileRect(tile)).low;
        const Interval shown = along(scene.mosaic.tileRect(tile) & visible);
        const double pixels = length * shown.size() / along(visible).size();
        if ((pixels < shortestRuler && scene.heatmap->arranged().tiles() > 1) || !ruled.insert(origin).second)
            continue;
        if (!tokens.isEmpty()) {
            addTokenTicks(ticks, tokens, origin, shown, pixels);
            continue;
        }
        for (const double cell : roundTicks({shown.low - origin - 0.5, shown.high - origin - 0.5},
                                            int(pixels / (isLevel ? 70 : 55)), 1.0))
            ticks[origin + cell + 0.5] = QString::number(qint64(cell));
    }
    return ticks;
}

/// With the margins that it needs, but as yet without its ticks and its shape.
Panel unfittedPanel(const HeatmapScene& scene, bool hasTileRulers)
{
    constexpr double digitWidth = 7.5;
    const ArrangedTensor& arranged = scene.heatmap->arranged();
    const bool hasAxes = arranged.tiles() == 1 || hasTileRulers;
    const auto none = [](double) { return Ticks(); };
    Panel panel{{.label = axisName(arranged, AxisRole::Columns),
                 .isShown = hasAxes && arranged.columns() > 1,
                 .ticks = none}};
    if (arranged.isLine())
        panel.y = {.scale = lineScale(scene), .hasGrid = true, .isShown = scene.showsLeftAxis};
    else
        panel.y = {.label = axisName(arranged, AxisRole::Rows),
                   .isReversed = true,
                   .isShown = hasAxes && arranged.rows() > 1 && scene.showsLeftAxis,
                   .ticks = none,
                   .leastTickWidth =
                       std::ceil(digitWidth * double(QString::number(arranged.rows() - 1).size()))};
    panel.x.turnedTickLength = tokenRoom(arranged.labelOf(AxisRole::Columns));
    panel.y.leastTickWidth = std::max(panel.y.leastTickWidth, tokenRoom(arranged.labelOf(AxisRole::Rows)));
    if (hasTileRulers)
        panel.headroom = 16;
    return panel;
}

/// Shapes the panel to show the zoom's box, and as much around it as the room allows. Gives what is then in
/// view.
QRectF fitPanel(Panel& panel, const HeatmapScenePointer& scene, QSizeF room,
                const std::optional<QRectF>& zoom)
{
    // A flag may ask for a box so small that a cell's size in pixels would be infinite.
    constexpr double smallestZoom = 0.01;
    const QRectF bounds = scene->mosaic.bounds();
    QRectF wanted = zoom.value_or(bounds);
    wanted.setSize(wanted.size().expandedTo({smallestZoom, smallestZoom}));
    const QSizeF cells = wanted.size().boundedTo(bounds.size());
    const double aspect = scene->mosaic.cellAspect();
    const bool isLine = scene->heatmap->arranged().isLine();
    QSizeF cell =
        QSizeF(aspect, 1) * std::min(room.width() / cells.width() / aspect, room.height() / cells.height());
    if (isLine) {
        cell = {room.width() / cells.width(), room.height()};
    } else if (bounds.size() == QSizeF(1, 1)) {
        cell = QSizeF(320, 120).boundedTo(room);
        panel.mostHeight = cell.height();
    }

    QRectF visible(
        QPointF(),
        QSizeF(room.width() / cell.width(), room.height() / cell.height()).boundedTo(bounds.size()));
    visible.moveTo(
        std::clamp(wanted.center().x() - visible.width() / 2, 0.0, bounds.width() - visible.width()),
        std::clamp(wanted.center().y() - visible.height() / 2, 0.0, bounds.height() - visible.height()));
    panel.x.scale = ValueScale({visible.left(), visible.right()});
    panel.x.ticks = [=](double length) { return cellTicks(*scene, visible, Qt::Horizontal, length); };
    if (isLine) {
        const Interval values = panel.y.scale.range();
        const double strip = std::min(tallestStrip, room.height() * stripShare);
        panel.y.scale = ValueScale({values.at(-strip / (room.height() - strip)), values.high});
        panel.y.ticks = [=](double length) {
            return axisTicks(ValueScale(values), TickFormat::Number, length, Qt::Vertical);
        };
    } else {
        panel.y.scale = ValueScale({visible.top(), visible.bottom()});
        panel.y.ticks = [=](double length) { return cellTicks(*scene, visible, Qt::Vertical, length); };

        panel.aspect = visible.width() * cell.width() / (visible.height() * cell.height());
    }
    return visible;
}

ColorBar colorBarOf(const HeatmapScene& scene)
{
    const Heatmap& heatmap = *scene.heatmap;
    const SpecialValues special{.nan = heatmap.statistics().nan > 0,
                                .positiveInf = heatmap.hasPositiveInf(),
                                .negativeInf = heatmap.hasNegativeInf(),
                                .areAll = heatmap.statistics().finite() == 0};
    if (!scene.isPerTile())
        return {scene.colors, heatmap.arranged().channels() == 3 ? Text::tr("R, G, B") : QString(), special};
    const bool isCentred = scene.spec.colorMap == ColorMap::Diverging;
    return {ColorScale(ValueScale({isCentred ? -1.0 : 0.0, 1}), scene.spec.colorMap), Text::tr("per tile"),
            special};
}

/// The cells were placed for `planned`. A file's text may measure a little differently, and move the area.
void followArea(Panel& panel, const QRectF& planned)
{
    panel.paint = [planned, paint = panel.paint](QPainter& painter, const QRectF& area, const Theme& theme) {
        painter.translate(area.topLeft());
        painter.scale(area.width() / planned.width(), area.height() / planned.height());
        painter.translate(-planned.topLeft());
        paint(painter, planned, theme);
    };
}

} // namespace

HeatmapFigure::HeatmapFigure(Figure frame, std::vector<HeatmapScenePointer> scenes, QSizeF size,
                             const std::optional<QRectF>& zoom)
    : m_scenes(std::move(scenes))
    , m_geometries(m_scenes.size())
    , m_figure(std::move(frame))
{
    if (m_figure.columns == 0)
        m_figure.columns = int(m_scenes.size());
    m_figure.panels.resize(m_scenes.size());
    for (std::size_t index = 0; index < m_scenes.size(); ++index) {
        const HeatmapScene& scene = *m_scenes[index];
        const ArrangedTensor& arranged = scene.heatmap->arranged();
        m_geometries[index].hasTileRulers = arranged.tiles() > 1 && (zoom || hasItems(arranged.labels()));
        Panel& panel = m_figure.panels[index];
        Panel unfitted = unfittedPanel(scene, m_geometries[index].hasTileRulers);
        unfitted.title = panel.title;
        unfitted.note = panel.note;
        panel = std::move(unfitted);
        if (scene.showsColorBar) {
            ColorBar bar = colorBarOf(scene);
            bar.firstPanel = m_figure.colorBars.empty() ? 0 : m_figure.colorBars.back().lastPanel + 1;
            bar.lastPanel = index;
            m_figure.colorBars.push_back(bar);
        }
    }

    // How much is in view depends on the room, so the figure is laid out once to learn that.
    const FigureLayout unfitted = layOut(m_figure, {QPointF(), size});
    for (std::size_t index = 0; index < m_scenes.size(); ++index) {
        m_geometries[index].visible =
            fitPanel(m_figure.panels[index], m_scenes[index], unfitted.panels[index].room, zoom);
        m_geometries[index].room = unfitted.panels[index].area;
    }
    m_layout = layOut(m_figure, {QPointF(), size});

    for (std::size_t index = 0; index < m_scenes.size(); ++index) {
        HeatmapGeometry& geometry = m_geometries[index];
        geometry.plot = m_layout.panels[index].area;
        geometry.room.moveCenter(geometry.plot.center());
        if (m_scenes[index]->heatmap->arranged().isLine()) {
            const double strip = std::min(tallestStrip, geometry.plot.height() * stripShare);
            geometry.line = geometry.plot.adjusted(0, 0, 0, -strip);
            geometry.plot.setTop(geometry.plot.bottom() - std::ceil(strip * 0.7));
        }
    }
}

HeatmapFigure::HeatmapFigure(const HeatmapScenePointer& scene, QSizeF size, const std::optional<QRectF>& zoom)
    : HeatmapFigure({.title = scene->title, .note = scene->note, .names = scene->names}, {scene}, size, zoom)
{
}

void HeatmapFigure::setFrame(std::size_t index, const HeatmapFramePointer& frame,
                             const std::optional<Cell>& mark, const HeatmapFramePointer& backdrop)
{
    Panel& panel = m_figure.panels[index];
    panel.paint = [=, scene = m_scenes[index], geometry = m_geometries[index],
                   across = panel.x.scale](QPainter& painter, const QRectF&, const Theme& theme) {
        paintFrame(painter, *scene, geometry, *frame, backdrop.get(), theme);
        if (mark)
            outlineCell(painter, *scene, geometry, *mark);
        if (!geometry.line.isEmpty() && !frame->patches.empty()) {
            // A value beyond the range runs along the edge, as its cell takes the end's colour.
            Trace line = frame->patches.front().line;
            const ValueScale up = lineScale(*scene);
            for (Vertex& vertex : line.path.vertices)
                vertex.y = std::clamp(vertex.y, up.valueAt(0.002), up.valueAt(0.998));
            std::erase_if(line.marks, [&](const Mark& each) { return !across.range().contains(each.place); });
            linePaint(line, across, up)(painter, geometry.line, theme);
        }
    };
}

void HeatmapFigure::noteReduction(const HeatmapFrame& frame)
{
    const QString reduction = reductionNote(frame);
    if (reduction.isEmpty() || m_layout.titles.empty())
        return;
    QString& note = m_layout.titles.front().note;
    note += note.isEmpty() ? reduction : "  ·  " + reduction;
}

Painting heatmapPainting(Figure frame, const std::vector<HeatmapScenePointer>& scenes, const Framing& framing,
                         const FigureStyle& style, const Task& task)
{
    // A footnote takes room from the cells, so if one turns out to be needed, they are reduced again.
    while (true) {
        HeatmapFigure placed(frame, scenes, style.size, framing.zoom);
        QStringList notes;
        for (std::size_t index = 0; index < scenes.size(); ++index) {
            const auto cells = std::make_shared<HeatmapFrame>(
                prepareHeatmapFrame(*scenes[index], placed.geometry(index), style.scale, task));
            placed.setFrame(index, cells, scenes[index]->heatmap->arranged().shownCell(framing.mark));
            notes << reductionNote(*cells);
        }
        notes.removeAll({});
        notes.removeDuplicates();
        if (notes.size() <= frame.footnotes.size()) {
            Figure figure = placed.figure();
            std::ranges::copy(notes, figure.footnotes.begin());
            for (std::size_t index = 0; index < scenes.size(); ++index)
                followArea(figure.panels[index], placed.layout().panels[index].area);
            return paintingOf(std::move(figure));
        }
        frame.footnotes = notes;
    }
}

} // namespace tensorscope
