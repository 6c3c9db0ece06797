#include "views/pages/curves/sweep/SweepPlot.h"

#include "model/core/Numbers.h"
#include "views/pages/curves/sweep/ParallelAxes.h"
#include "views/pages/curves/sweep/SweepFigure.h"
#include "views/plot/PlotGestures.h"

namespace tensorscope {
namespace {

constexpr double brushReach = 8;

std::vector<bool> shownFlags(const ShownRuns& runs, const std::set<RunAddress>& hidden)
{
    std::vector<bool> isShown;
    isShown.reserve(runs.size());
    for (const ShownRun& run : runs)
        isShown.push_back(!hidden.contains(run.address));
    return isShown;
}

/// Within the axis, and never without a length.
Interval brushBetween(double from, double to)
{
    const double low = std::clamp(std::min(from, to), 0.0, 0.999);
    return {low, std::clamp(std::max(from, to), low + 0.001, 1.0)};
}

double distanceToLine(const QPolygonF& line, QPointF point)
{
    for (qsizetype index = 1; index < line.size(); ++index) {
        const QLineF part(line[index - 1], line[index]);
        if (point.x() >= part.x1() && point.x() <= part.x2())
            return std::abs(part.dx() * (point.y() - part.y1()) - part.dy() * (point.x() - part.x1()))
                 / part.length();
    }
    return std::min(QLineF(line.front(), point).length(), QLineF(line.back(), point).length());
}

} // namespace

/// The worker's side. It keeps the chart while only the brush or the size changes.
class SweepPlot::Artist {
public:
    Drawing draw(const Request& request, const Task& task)
    {
        const bool hasOtherMeans = m_chart && !m_chart->meanLines.empty() && request.hidden != m_made.hidden;
        if (request.runs != m_made.runs || request.spec != m_made.spec || hasOtherMeans) {
            // If there is no new chart, the old one must not keep closed runs in memory.
            m_made = {};
            m_chart.reset();
            m_chart = std::make_shared<SweepChart>(
                SweepChart::of(*request.runs, request.spec, m_source, task, *request.hidden));
            m_made = request;
        }

        Figure figure{.padding = {10, 2, 14, 4}};
        addSweepPanels(figure, *m_chart, *request.theme, false);
        const FigureLayout layout = layOut(figure, request.bounds);
        const std::vector<bool> isShown = shownFlags(m_chart->runs, *request.hidden);
        for (std::size_t panel = 0; panel < figure.panels.size(); ++panel) {
            const QSizeF size = layout.panels[panel].area.size();
            QImage image((size * request.pixelRatio).toSize().expandedTo({1, 1}),
                         QImage::Format_ARGB32_Premultiplied);
            image.setDevicePixelRatio(request.pixelRatio);
            image.fill(Qt::transparent);
            QPainter inImage(&image);
            SweepPainter{inImage, *m_chart, panel, {QPointF(), size}, *request.theme}.paintAll(isShown, true,
                                                                                               task);
            inImage.end();
            figure.panels[panel].paint = [image](QPainter& painter, const QRectF& area, const Theme&) {
                painter.drawImage(area, image);
            };
        }
        return {m_chart, std::move(figure)};
    }

private:
    RunTableSource m_source;
    Request m_made;
    std::shared_ptr<const SweepChart> m_chart;
};

SweepPlot::SweepPlot(PageState& state)
    : m_state(state)
    , m_artist(std::make_shared<Artist>())
{
    setAccessibleName(Text::tr("Chart of runs"));
    setMinimumHeight(150);
    setOverlay(
        [this](QPainter& painter, const QRectF&, const Theme& theme) { paintOverlay(painter, theme); });
    onOutdated = [this] { refresh(); };

    auto* gestures = new PlotGestures(this);
    gestures->setWheelTest([](Qt::KeyboardModifiers) { return false; });
    gestures->setGrabTest([this](QPointF start) {
        m_dragStart = start;
        m_brushesAtStart = m_brushes;
        return true;
    });
    connect(gestures, &PlotGestures::grabbed, this, &SweepPlot::dragTo);
    connect(gestures, &PlotGestures::clicked, this, &SweepPlot::clickAt);
    connect(gestures, &PlotGestures::hovered, this, &SweepPlot::hoverAt);
    connect(gestures, &PlotGestures::left, this, [this] { hoverAt(std::nullopt); });
    connect(gestures, &PlotGestures::zoomed, this, [this](const ZoomGesture& gesture) {
        if (gesture.kind == ZoomGesture::Kind::Reset)
            m_state.showAllRuns();
    });
    addContextMenu(this, [this](QMenu& menu, QPoint) {
        menu.addAction(Text::tr("Show all runs"), this, [this] { m_state.showAllRuns(); });
        menu.addAction(Text::tr("Export…"), this, m_state.view.exportFigures);
    });
}

void SweepPlot::refresh()
{
    if (!isVisible())
        return;
    followBrushes();
    const Request next{m_state.listed, m_state.spec.forSweep(), m_state.hidden,
                       rect(),         devicePixelRatioF(),     &Theme::of(this)};
    const auto draw = [artist = m_artist, next](const Task& task) { return artist->draw(next, task); };
    m_feed.want(next, draw, [this](Result<Drawing> drawing) {
        Drawing previous = std::exchange(m_drawing, drawing.value_or(Drawing()));
        if (previous.chart != m_drawing.chart) {
            m_hovered.reset();
            m_state.view.activity.discard(std::move(previous.chart));
        }
        followBrushes();
        setFigure(m_drawing.figure, drawing ? QString() : sentence(drawing.error()));
        emit m_state.sweepAnswered();
    });
}

void SweepPlot::followBrushes()
{
    SweepChart::Brushes brushes = m_state.spec.brushes;
    if (!chart()
        || (!brushes.empty() && chart()->brushed(brushes) != shownFlags(chart()->runs, *m_state.hidden)))
        brushes.clear();
    if (std::exchange(m_brushes, brushes) != brushes)
        update();
}

void SweepPlot::paintOverlay(QPainter& painter, const Theme& theme) const
{
    const std::vector<SweepAxis>& axes = chart()->axes;
    for (std::size_t panel = 0; m_hovered && panel < figure().panels.size(); ++panel)
        SweepPainter{painter, *chart(), panel, area(panel), theme}.paintHighlighted(*m_hovered);

    painter.setPen(QPen(theme.accent, 1.2));
    painter.setBrush(withAlpha(theme.accent, 0.16));
    for (std::size_t axis = chart()->isScatter ? 1 : 0; axis < axes.size(); ++axis) {
        if (!m_brushes.contains(axes[axis].name))
            continue;
        const Interval& up = m_brushes.at(axes[axis].name);
        if (chart()->isScatter) {
            const Interval across =
                m_brushes.contains(axes.front().name) ? m_brushes.at(axes.front().name) : Interval{0, 1};
            const QRectF box = area(axis - 1);
            painter.drawRect(QRectF(box.left() + across.low * box.width(),
                                    box.bottom() - up.high * box.height(), across.size() * box.width(),
                                    up.size() * box.height()));
        } else {
            const ParallelAxes parallel(*chart(), area());
            const QPointF reach(brushReach, 0);
            painter.drawRect(
                QRectF(parallel.pointOf(axis, up.high) - reach, parallel.pointOf(axis, up.low) + reach));
        }
    }
}

std::optional<std::size_t> SweepPlot::panelAt(QPointF position) const
{
    for (std::size_t panel = 0; panel < figure().panels.size(); ++panel) {
        if (area(panel).adjusted(-brushReach, -brushReach, brushReach, brushReach).contains(position))
            return panel;
    }
    return std::nullopt;
}

std::optional<std::size_t> SweepPlot::runNear(QPointF position) const
{
    const auto panel = panelAt(position);
    if (!panel)
        return std::nullopt;
    const QRectF box = area(*panel);
    const auto parallel = chart()->isScatter ? std::nullopt : std::make_optional<ParallelAxes>(*chart(), box);
    std::optional<std::size_t> nearest;
    double least = brushReach;
    for (std::size_t run = 0; run < chart()->runs.size(); ++run) {
        const double distance = parallel
                                  ? distanceToLine(parallel->lineOf(run), position)
                                  : QLineF(scatterPoint(*chart(), *panel, box, run), position).length();
        if (distance <= least && !m_state.hidden->contains(chart()->runs[run].address)) {
            least = distance;
            nearest = run;
        }
    }
    return nearest;
}

void SweepPlot::hoverAt(std::optional<QPointF> position)
{
    const std::optional<std::size_t> run = position ? runNear(*position) : std::nullopt;
    if (std::exchange(m_hovered, run) == run)
        return;
    QStringList facts;
    if (run) {
        facts << chart()->runs[*run].label;
        for (const SweepAxis& axis : chart()->axes) {
            const TableCell& cell = axis.cells[*run];
            if (!cell.text.isEmpty())
                facts << axis.name + ' ' + (cell.count > 0 ? roundedText(*cell.number, 5) : cell.text);
        }
    }
    m_state.view.showReadout(facts.join("   "));
    update();
}

void SweepPlot::dragTo(QPointF position)
{
    const auto panel = panelAt(m_dragStart);
    if (!panel)
        return;
    hoverAt(std::nullopt);
    const QRectF box = area(*panel);
    if (chart()->isScatter) {
        const Interval across{box.left(), box.right()};
        const Interval up{box.bottom(), box.top()};
        return setBrushes({{chart()->axes.front().name, brushBetween(across.fractionOf(m_dragStart.x()),
                                                                     across.fractionOf(position.x()))},
                           {chart()->axes[*panel + 1].name,
                            brushBetween(up.fractionOf(m_dragStart.y()), up.fractionOf(position.y()))}});
    }

    const ParallelAxes parallel(*chart(), box);
    const double from = parallel.placeAt(m_dragStart.y());
    const double to = parallel.placeAt(position.y());
    SweepChart::Brushes brushes = m_brushesAtStart;
    Interval& brush = brushes[chart()->axes[parallel.axisNear(m_dragStart.x())].name];
    if (brush.contains(from)) {
        const double shift = std::min(std::max(to - from, -brush.low), 1 - brush.high);
        brush = brushBetween(brush.low + shift, brush.high + shift);
    } else {
        brush = brushBetween(from, to);
    }
    setBrushes(brushes);
}

/// On an axis, it takes that brush away. On a run, it selects that for the other pages.
void SweepPlot::clickAt(QPointF position)
{
    if (!panelAt(position))
        return;
    SweepChart::Brushes brushes = m_brushes;
    const std::optional<std::size_t> run = runNear(position);
    if (!chart()->isScatter) {
        const ParallelAxes parallel(*chart(), area());
        const std::size_t axis = parallel.axisNear(position.x());
        if (std::abs(parallel.pointOf(axis, 0).x() - position.x()) <= brushReach)
            brushes.erase(chart()->axes[axis].name);
    } else if (!run) {
        brushes.clear();
    }
    if (brushes != m_brushes)
        return setBrushes(brushes);
    if (run) {
        m_state.view.session.edit([&](Workspace& workspace) {
            workspace.selection.source = chart()->runs[*run].address.source;
            workspace.selection.run = chart()->runs[*run].address.run;
        });
    }
}

void SweepPlot::setBrushes(const SweepChart::Brushes& brushes)
{
    const std::vector<bool> isInside = chart()->brushed(brushes);
    m_state.view.session.edit([&](Workspace& workspace) {
        for (std::size_t run = 0; run < isInside.size(); ++run) {
            if (isInside[run])
                workspace.hiddenRuns.erase(chart()->runs[run].address);
            else
                workspace.hiddenRuns.insert(chart()->runs[run].address);
        }
        auto spec = workspace.spec<CurveSpec>();
        spec.brushes = brushes;
        workspace.setSpec(spec);
    });
}

} // namespace tensorscope
