#include "views/render/RayPane.h"

#include "model/core/Numbers.h"
#include "views/common/GlyphButton.h"
#include "views/plot/PlotGestures.h"
#include "views/plot/Titles.h"
#include "views/render/RayChart.h"

namespace tensorscope::nerf {

RayPane::RayPane(QWidget* parent)
    : Pane(tr("ray"), parent)
{
    auto* close = new GlyphButton(GlyphButton::Glyph::Close, tr("Close the ray"), this);
    connect(close, &QAbstractButton::clicked, this, &RayPane::closeAsked);
    addButton(close);
    setCursor(Qt::CrossCursor);

    auto* gestures = new PlotGestures(this);
    gestures->setGrabTest([](QPointF) { return true; });
    connect(gestures, &PlotGestures::grabbed, this, &RayPane::pick);
    connect(gestures, &PlotGestures::clicked, this, &RayPane::pick);
    connect(gestures, &PlotGestures::hovered, this, &RayPane::hover);
    connect(gestures, &PlotGestures::left, this, [this] { emit readout({}); });
}

void RayPane::display(RayPointer trace, const ValueScale& densities, const Vec3& crosshair)
{
    if (trace == m_trace && densities == m_densities && crosshair == m_crosshair)
        return;
    m_trace = std::move(trace);
    m_densities = densities;
    m_crosshair = crosshair;
    update();
}

Figure RayPane::figure() const
{
    if (!m_trace || m_trace->samples.empty())
        return {};
    Figure chart = rayFigure({.padding = {2, titleHeight, 4, 2}}, m_trace, m_densities, Theme::of(this));
    // In a low pane, the chart needs these two lines more than its reader does.
    if (height() < 230) {
        chart.legend.clear();
        chart.panels.front().x.label.clear();
    }
    return chart;
}

QPointF RayPane::pixelOf(double t) const
{
    const Figure chart = figure();
    const QRectF area = layOut(chart, rect()).panels.front().area;
    return {area.left() + chart.panels.front().x.scale.fractionOf(t) * area.width(), area.center().y()};
}

const RayTrace::Sample* RayPane::sampleNear(QPointF pixel) const
{
    const Figure chart = figure();
    if (chart.panels.empty())
        return nullptr;
    const QRectF area = layOut(chart, rect()).panels.front().area;
    const double t = chart.panels.front().x.scale.valueAt((pixel.x() - area.left()) / area.width());
    return &*std::ranges::min_element(m_trace->samples, {},
                                      [t](const RayTrace::Sample& sample) { return std::abs(sample.t - t); });
}

double RayPane::precision() const
{
    return m_trace->ray.direction.norm() * (m_trace->samples.back().t - m_trace->samples.front().t) / 2000;
}

void RayPane::pick(QPointF pixel)
{
    if (const RayTrace::Sample* sample = sampleNear(pixel)) {
        Vec3 point = m_trace->ray.pointAt(sample->t);
        for (double& coordinate : point)
            coordinate = roundedTo(coordinate, precision());
        emit pointAsked(point);
    }
}

void RayPane::hover(QPointF pixel)
{
    const RayTrace::Sample* sample = sampleNear(pixel);
    if (!sample)
        return emit readout({});
    emit readout(tr("depth %1    σ %2    weight %3    colour %4, %5, %6")
                     .arg(roundedText(sample->t), roundedText(sample->density),
                          roundedText(sample->weight, 3), roundedText(sample->colour[0], 2),
                          roundedText(sample->colour[1], 2), roundedText(sample->colour[2], 2)));
}

void RayPane::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    const Figure chart = figure();
    const FigureLayout placed = layOut(chart, rect());
    m_painter.paint(*this, chart, placed, theme);

    QPainter painter(this);
    paintTitle(painter, titleArea(), tr("Ray"), m_trace ? raySummary(*m_trace) : QString(), theme);
    if (chart.panels.empty())
        return;
    const Ray& ray = m_trace->ray;
    const double t = (m_crosshair - ray.origin).dot(ray.direction) / ray.direction.squaredNorm();
    const QRectF& area = placed.panels.front().area;
    if ((ray.pointAt(t) - m_crosshair).norm() <= 4 * precision()
        && chart.panels.front().x.scale.range().contains(t))
        painter.fillRect(QRectF(pixelOf(t).x() - 0.5, area.top(), 1, area.height()), theme.accent);
}

} // namespace tensorscope::nerf
