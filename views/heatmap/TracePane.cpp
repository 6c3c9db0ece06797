#include "views/heatmap/TracePane.h"

#include "views/common/Widgets.h"
#include "views/plot/PlotGestures.h"
#include "views/plot/lines/CurvePainter.h"

namespace tensorscope {

Figure traceFigure(const StepTrace& trace, const QString& title, int columns, const Theme& theme)
{
    if (trace.steps.empty())
        return {};
    std::vector<Segment> pieces;
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        if (index == 0 || trace.steps[index] < trace.steps[index - 1])
            pieces.push_back({index, index});
        ++pieces.back().last;
    }
    const ColumnChain steps(std::vector<double>(trace.steps.begin(), trace.steps.end()));
    const ColumnChain values(trace.values);
    const Interval all = steps.extent().finite;
    const double margin = std::max(0.5, all.size() / 50);
    Panel panel{
        stepAxis({all.low - margin, all.high + margin}, trace.unit),
        {ValueScale::around(values.extent().finite, false, 0.08), TickFormat::Number, trace.label, true}};
    const Trace line = traceOf(steps, values, pieces, {.x = panel.x.scale, .columns = std::max(1, columns)});
    panel.paint = linePaint(line, panel.x.scale, panel.y.scale);

    Figure figure{.title = title, .panels = {panel}, .legend = markLegend(line, theme)};
    if (!trace.problems.empty())
        figure.note = Text::tr("%1 steps are missing: %2")
                          .arg(trace.problems.size())
                          .arg(trace.problems.front().message());
    return figure;
}

TracePane::TracePane(Activity& activity)
    : m_job(activity, tr("Drawing the steps"))
{
    setAccessibleName(tr("Over steps"));
    setFixedHeight(176);
    onOutdated = [this] { showTrace(); };
    setOverlay([this](QPainter& painter, const QRectF& plot, const Theme& theme) {
        painter.fillRect(0, 0, width(), 1, theme.border);
        if (const double x = placeOf(double(m_step.value_or(0)), 0).x();
            m_step && x >= plot.left() && x <= plot.right())
            painter.fillRect(QRectF(x - 0.5, plot.top(), 1, plot.height()), theme.mutedText);
    });

    auto* gestures = new PlotGestures(this);
    connect(gestures, &PlotGestures::clicked, this, [this](QPointF position) {
        if (const auto point = pointNear(position))
            emit stepAsked(m_trace->steps[*point]);
    });
    connect(gestures, &PlotGestures::hovered, this, [this](QPointF position) {
        if (const auto point = pointNear(position))
            emit readout(QString("%1   %2 = %3")
                             .arg(stepText(m_trace->steps[*point], m_trace->unit), m_trace->label,
                                  m_trace->texts[qsizetype(*point)]));
    });
}

void TracePane::setTrace(Result<StepTrace> trace)
{
    m_problem = trace ? QString() : sentence(trace.error());
    m_trace = std::make_shared<StepTrace>(std::move(trace).value_or(StepTrace()));
    showTrace();
}

void TracePane::setStep(std::optional<Step> step)
{
    m_step = step;
    update();
}

void TracePane::showTrace()
{
    const auto reduce = [trace = m_trace, columns = width(), theme = &Theme::of(this)](const Task&) {
        return traceFigure(*trace, tr("%1 over steps").arg(trace->label), columns, *theme);
    };
    m_job.start(reduce, [this](const Result<Figure>& figure) {
        setFigure(figure.value_or(Figure()), figure ? m_problem : sentence(figure.error()));
    });
}

std::optional<std::size_t> TracePane::pointNear(QPointF position) const
{
    const std::vector<Step>& steps = m_trace->steps;
    if (steps.empty() || figure().panels.empty())
        return std::nullopt;
    const auto distance = [wanted = xAt(position)](Step step) { return std::abs(double(step) - wanted); };
    return std::ranges::min_element(steps, {}, distance) - steps.begin();
}

} // namespace tensorscope
