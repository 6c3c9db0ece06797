#include "views/pages/curves/ChartPlot.h"

// Its templates use Qt's foreach, which this project turns off.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define foreach(variable, container) for (variable : container)
#include <qcustomplot.h>
#undef foreach

namespace tensorscope {
namespace {

/// Lets a callback paint on one of the plot's layers.
class PaintedLayerable : public QCPLayerable {
public:
    PaintedLayerable(QCustomPlot* plot, const QString& layer, const PlotPaint& paint)
        : QCPLayerable(plot, layer)
        , m_paint(paint)
    {
    }

protected:
    void applyDefaultAntialiasingHint(QCPPainter*) const override { }

    void draw(QCPPainter* painter) override
    {
        if (m_paint)
            m_paint(*painter, mParentPlot->axisRect()->rect());
    }

private:
    const PlotPaint& m_paint;
};

void setUpAxis(QCPAxis& axis, const PlotAxis& wanted, double length, const Theme& theme)
{
    const bool isLog = wanted.scale.isLog;
    // Linear first, as a logarithmic axis would alter a range that it cannot show.
    axis.setScaleType(QCPAxis::stLinear);
    axis.setRange(wanted.scale.range.low, wanted.scale.range.high);
    axis.setScaleType(isLog ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis.setRangeReversed(wanted.isReversed);

    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const auto& [value, label] : axisTicks(wanted.scale, wanted.format, length, axis.orientation())) {
        if (!wanted.ticked || wanted.ticked->contains(value))
            ticker->addTick(value, label);
    }
    axis.setTicker(ticker);
    axis.setSubTicks(false);
    axis.setTickLength(0, axis.orientation() == Qt::Horizontal ? 3 : 0);
    axis.setTickLabelPadding(axis.orientation() == Qt::Horizontal ? 2 : 6);
    axis.setTickLabelFont(figureFont(11));
    axis.setTickLabelColor(theme.mutedText);

    axis.setLabelFont(figureFont(12));
    axis.setLabelColor(theme.text);
    axis.setLabel(
        QFontMetrics(axis.labelFont()).elidedText(wanted.label.simplified(), Qt::ElideMiddle, int(length)));
    axis.setPadding(1);

    const QPen line(blend(theme.border, theme.mutedText, 0.35), 1);
    axis.setBasePen(axis.orientation() == Qt::Horizontal ? line : QPen(Qt::NoPen));
    axis.setTickPen(line);
    axis.grid()->setPen(QPen(theme.grid, 1));
    axis.grid()->setZeroLinePen(Qt::NoPen);
}

void setUpPlot(QCustomPlot& plot, const PlotAxes& axes, QSize size, const Theme& theme)
{
    constexpr int roomForAxes = 50;
    plot.setBackground(theme.canvas);
    setUpAxis(*plot.xAxis, axes.x, size.width() - roomForAxes, theme);
    setUpAxis(*plot.yAxis, axes.y, size.height() - roomForAxes / 2.0, theme);
    plot.yAxis2->setVisible(axes.right.has_value());
    if (axes.right)
        setUpAxis(*plot.yAxis2, *axes.right, size.height() - roomForAxes / 2.0, theme);
    // Wide enough for most labels, so that the charts of a column line up and stay still while zooming.
    plot.axisRect()->setMinimumMargins({44, 8, 16, 18});
}

} // namespace

ChartPlot::ChartPlot(QWidget* parent)
    : QWidget(parent)
    , m_plot(new QCustomPlot(this))
{
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setFocusPolicy(Qt::ClickFocus);
    m_plot->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->hide();
}

void ChartPlot::setPaints(PlotPaint content, PlotPaint overlay)
{
    m_content = std::move(content);
    m_overlay = std::move(overlay);
}

void ChartPlot::setAxes(const PlotAxes& axes)
{
    m_axes = axes;
    // No sooner, as QCustomPlot draws itself once unasked, when its owner has nothing to paint yet.
    if (!std::exchange(m_hasAxes, true)) {
        new PaintedLayerable(m_plot, "main", m_content);
        new PaintedLayerable(m_plot, "overlay", m_overlay);
    }
    setUpPlot(*m_plot, m_axes, size(), Theme::of(this));
    if (m_plot->bufferDevicePixelRatio() != devicePixelRatioF())
        m_plot->setBufferDevicePixelRatio(devicePixelRatioF());
    // QCustomPlot redraws by itself when it is resized or first shown.
    const QSize paintable = size().expandedTo({1, 1});
    if (m_plot->size() == paintable && m_plot->isVisible()) {
        m_plot->replot(QCustomPlot::rpQueuedRefresh);
    } else {
        m_plot->resize(paintable);
        m_plot->show();
    }
}

void ChartPlot::redrawOverlay()
{
    if (m_plot->isVisible())
        m_plot->layer("overlay")->replot();
}

QRectF ChartPlot::area() const
{
    return m_plot->isVisible() ? m_plot->axisRect()->rect() : rect().marginsRemoved({44, 8, 16, 20});
}

QPointF ChartPlot::placeOf(double x, double y) const
{
    const QRectF inner = area();
    const double up = m_axes.y.scale.fractionOf(y);
    return {inner.left() + m_axes.x.scale.fractionOf(x) * inner.width(),
            inner.top() + (m_axes.y.isReversed ? up : 1 - up) * inner.height()};
}

void ChartPlot::resizeEvent(QResizeEvent*)
{
    if (m_hasAxes)
        setAxes(m_axes);
    onResized();
}

void drawWithPlots(const Canvas& canvas, const std::function<void(QPainter&, const DrawPlot&)>& draw)
{
    QCPPainter painter;
    canvas.begin(painter);
    painter.setMode(QCPPainter::pmNoCaching);
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.setMode(QCPPainter::pmVectorized, canvas.isVector());

    draw(painter, [&](const QRectF& box, const PlotAxes& axes, const PlotPaint& content) {
        const QRect whole = box.toRect();
        QCustomPlot plot;
        setUpPlot(plot, axes, whole.size(), Theme::light());
        new PaintedLayerable(&plot, "main", content);
        painter.save();
        painter.translate(whole.topLeft());
        plot.toPainter(&painter, std::max(whole.width(), 1), std::max(whole.height(), 1));
        painter.restore();
    });
    painter.end();
}

} // namespace tensorscope
