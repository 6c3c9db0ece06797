#include "views/heatmap/TracePane.h"

#include "model/core/Numbers.h"
#include "model/curves/chart/Trace.h"
#include "views/common/Widgets.h"
#include "views/plot/FigureParts.h"
#include "views/plot/HorizontalLegend.h"

#include <QMouseEvent>

namespace tensorscope {
namespace {

Interval traceStepRange(const StepTrace& trace)
{
    const auto [first, last] = std::ranges::minmax(trace.steps);
    const double margin = std::max(0.5, (double(last) - double(first)) / 50);
    return {double(first) - margin, double(last) + margin};
}

Interval traceValueRange(const StepTrace& trace)
{
    Extent extent;
    for (const double value : trace.values)
        extent.include(value);
    const Interval range = ValueScale(extent.finite).range();
    return {std::lerp(range.low, range.high, -0.08), std::lerp(range.low, range.high, 1.08)};
}

/// A few points for each pixel column, however many steps there are.
Trace reducedTrace(const StepTrace& trace, Interval steps, double width)
{
    std::vector<Segment> pieces;
    for (std::size_t index = 0; index < trace.steps.size(); ++index) {
        if (index == 0 || trace.steps[index] < trace.steps[index - 1])
            pieces.push_back({index, index});
        ++pieces.back().last;
    }
    const ColumnChain x(std::vector<double>(trace.steps.begin(), trace.steps.end()));
    return traceOf(x, ColumnChain(trace.values), pieces, {.x = {steps}, .columns = std::max(1, int(width))});
}

QRgb colorOfMark(const Mark& mark)
{
    if (mark.kind == Mark::Kind::Nan)
        return ColorScale::nanColor;
    return mark.isAtTop() ? ColorScale::positiveInfColor : ColorScale::negativeInfColor;
}

SpecialValues specialValuesOf(const std::vector<Mark>& marks)
{
    const auto has = [&](Mark::Kind kind) { return std::ranges::count(marks, kind, &Mark::kind) > 0; };
    return {has(Mark::Kind::Nan), has(Mark::Kind::PositiveInf), has(Mark::Kind::NegativeInf)};
}

} // namespace

QRectF paintTrace(QPainter& painter, const QRectF& area, const StepTrace& trace, const QString& title,
                  const Theme& theme, std::optional<Step> cursor)
{
    const QString missing = trace.problems.empty() ? QString()
                                                   : Text::tr("%1 steps are missing: %2")
                                                         .arg(trace.problems.size())
                                                         .arg(trace.problems.front().message());
    const QRectF plot = area.adjusted(leftAxisWidth + 18, titleHeight + 6, -24, -bottomAxisHeight - 2);
    const Interval steps = traceStepRange(trace);
    const Interval values = traceValueRange(trace);
    const auto xOf = [&](double step) { return plot.left() + steps.fractionOf(step) * plot.width(); };
    const auto yOf = [&](double value) { return plot.bottom() - values.fractionOf(value) * plot.height(); };

    for (const double tick : roundTicks(values, int(plot.height() / 55)))
        painter.fillRect(QRectF(plot.left(), yOf(tick) - 0.5, plot.width(), 1), theme.grid);
    painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), theme.border);
    paintLeftAxis(painter, plot, {values, trace.label}, theme, leftAxisWidth + 16);
    const QString unit = stepAxisLabel(trace.unit);
    paintBottomAxis(painter, plot, {{steps.low + 0.5, steps.high + 0.5}, unit, true}, theme);
    if (cursor)
        painter.fillRect(QRectF(xOf(double(*cursor)) - 0.5, plot.top(), 1, plot.height()), theme.mutedText);

    const Trace reduced = reducedTrace(trace, steps, plot.width());
    const QRectF heading(QPointF(area.left() + 10, area.top() + 2),
                         QPointF(plot.right(), area.top() + 2 + titleHeight));
    const double keyWidth = paintSpecialKeyRow(painter, heading, specialValuesOf(reduced.marks), theme);
    paintTitle(painter, heading.adjusted(0, 0, -keyWidth, 0), title, missing, theme);
    for (const Mark& mark : reduced.marks)
        painter.fillRect(QRectF(xOf(mark.place) - 1, plot.top(), 2, plot.height()),
                         QColor(colorOfMark(mark)));

    const bool hasRoomForDots = double(trace.values.size()) * 6 < plot.width();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.accent, hasRoomForDots ? 1.5 : 1));
    painter.setBrush(theme.accent);
    QPointF previous;
    for (const Vertex& vertex : reduced.path.vertices) {
        const QPointF point(xOf(vertex.x), yOf(vertex.y));
        if (!vertex.startsLine)
            painter.drawLine(previous, point);
        if (hasRoomForDots || (vertex.startsLine && !reduced.path.isCloud))
            painter.drawEllipse(point, 2, 2);
        previous = point;
    }
    return plot;
}

TracePane::TracePane(QWidget* parent)
    : QWidget(parent)
{
    setAccessibleName(tr("Over steps"));
    setFixedHeight(176);
    setMouseTracking(true);
}

void TracePane::setTrace(Result<StepTrace> trace)
{
    m_problem = trace ? QString() : sentence(trace.error());
    m_trace = std::move(trace).value_or(StepTrace());
    update();
}

void TracePane::setStep(std::optional<Step> step)
{
    m_step = step;
    update();
}

void TracePane::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.fillRect(0, 0, width(), 1, Theme::of(this).border);
    painter.setPen(Theme::of(this).mutedText);
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_problem);
    if (!m_trace.values.empty())
        m_plot = paintTrace(painter, rect(), m_trace, tr("%1 over steps").arg(m_trace.label), Theme::of(this),
                            m_step);
}

std::size_t TracePane::pointNear(double x) const
{
    const double wanted = traceStepRange(m_trace).at((x - m_plot.left()) / m_plot.width());
    const auto distance = [wanted](Step step) { return std::abs(double(step) - wanted); };
    return std::ranges::min_element(m_trace.steps, {}, distance) - m_trace.steps.begin();
}

void TracePane::mousePressEvent(QMouseEvent* event)
{
    if (!m_trace.steps.empty() && event->button() == Qt::LeftButton)
        emit stepAsked(m_trace.steps[pointNear(event->position().x())]);
}

void TracePane::mouseMoveEvent(QMouseEvent* event)
{
    if (m_trace.steps.empty())
        return;
    const std::size_t point = pointNear(event->position().x());
    emit readout(QString("%1   %2 = %3")
                     .arg(stepText(m_trace.steps[point], m_trace.unit), m_trace.label,
                          m_trace.texts[qsizetype(point)]));
}

} // namespace tensorscope
