#include "views/slice/SlicePane.h"

#include "model/core/Numbers.h"
#include "views/common/OptionsPanel.h"
#include "views/plot/Titles.h"

#include <QKeyEvent>

namespace tensorscope::nerf {
namespace {

constexpr Qt::Orientations bothLines = Qt::Horizontal | Qt::Vertical;

} // namespace

SlicePane::SlicePane(const QString& name, QWidget* parent)
    : Pane(name, parent)
{
    auto* gestures = new PlotGestures(this);
    gestures->setGrabTest([this](QPointF pixel) {
        m_grabbed = linesNear(pixel);
        return bool(m_grabbed);
    });
    connect(gestures, &PlotGestures::grabbed, this,
            [this](QPointF pixel) { moveCrosshair(pixel, m_grabbed); });
    connect(gestures, &PlotGestures::clicked, this, [this](QPointF pixel) {
        if (plot().rect().contains(pixel))
            moveCrosshair(pixel, bothLines);
    });
    connect(gestures, &PlotGestures::zoomed, this, &SlicePane::zoom);
    connect(gestures, &PlotGestures::hovered, this, &SlicePane::hover);
    connect(gestures, &PlotGestures::left, this, [this] { emit readout({}); });
}

void SlicePane::linkTo(ViewContext& context)
{
    connect(this, &SlicePane::crosshairMoved, this, bindSpec(context.session, &DensitySpec::crosshair).set);
    connect(this, &SlicePane::zoomAsked, this, bindSpec(context.session, &DensitySpec::zoom).set);
    connect(this, &SlicePane::readout, this, context.showReadout);
}

void SlicePane::setView(View view)
{
    if (std::exchange(m_view, std::move(view)) != m_view)
        update();
}

void SlicePane::setPicture(SlicePointer picture)
{
    if (std::exchange(m_picture, std::move(picture)) != m_picture)
        update();
}

Figure SlicePane::figure() const
{
    Figure figure{.panels = {slicePanel(m_view.plane, m_view.bounds, m_view.zoom, m_picture, m_view.ray)},
                  .padding = {2, titleHeight, 10, 0}};
    figure.panels.front().y.leastTickWidth = 24;
    if (m_view.colors)
        figure.colorBars = {
            {*m_view.colors, m_view.colorLabel, m_picture ? m_picture->special : SpecialValues()}};
    return figure;
}

SlicePlot SlicePane::plot() const
{
    return {m_view.plane, m_view.bounds, m_view.zoom, layOut(figure(), rect()).panels.front().area};
}

Grid SlicePane::screenGrid() const
{
    const SlicePlot placed = plot();
    const QSize pixels = (placed.rect().size() * devicePixelRatio()).toSize().expandedTo({2, 2});
    return Grid::onPlane(m_view.plane, placed.window(), pixels.width(), pixels.height());
}

Qt::Orientations SlicePane::linesNear(QPointF pixel) const
{
    constexpr double reach = 6;
    const SlicePlot placed = plot();
    if (!m_view.crosshair || !placed.rect().adjusted(-reach, -reach, reach, reach).contains(pixel))
        return {};
    const QPointF distance = placed.pixelOf(*m_view.crosshair) - pixel;
    if (distance.manhattanLength() < 2 * reach)
        return bothLines;
    return Qt::Orientations()
        .setFlag(Qt::Horizontal, std::abs(distance.x()) < reach)
        .setFlag(Qt::Vertical, std::abs(distance.y()) < reach);
}

void SlicePane::moveCrosshair(QPointF pixel, Qt::Orientations directions)
{
    const SlicePlot placed = plot();
    const double precision = placed.window().u.size() / placed.rect().width();
    const Vec3 under = placed.pointAt(pixel);
    Vec3 point = m_view.crosshair.value_or(under);
    for (const auto& [direction, along] :
         {std::pair(Qt::Horizontal, m_view.plane.u()), {Qt::Vertical, m_view.plane.v()}}) {
        if (directions.testFlag(direction))
            point = point - along * point.dot(along) + along * roundedTo(under.dot(along), precision);
    }
    emit crosshairMoved(m_view.bounds.clamped(point));
}

void SlicePane::movePlane(double notches)
{
    const Vec3 normal = m_view.plane.normal.normalized();
    const double stride = m_view.bounds.rangeAlong(normal).size() / 100 / m_view.zoom.factor;
    const Vec3 point = m_view.crosshair.value_or(plot().pointAt(plot().rect().center()));
    const double depth = point.dot(normal);
    emit crosshairMoved(m_view.bounds.clamped(point - normal * depth
                                              + normal * roundedTo(depth + notches * stride, stride / 10)));
}

void SlicePane::zoom(const ZoomGesture& gesture)
{
    if (gesture.modifiers.testFlag(Qt::ControlModifier))
        return movePlane(std::log(gesture.factor) / std::log(0.8));
    const QRectF whole = plot().rect();
    const QRectF box = gesture.target(whole);
    const double factor = std::max({box.width() / whole.width(), box.height() / whole.height(), 0.01});
    // Beyond this, float32 coordinates no longer tell neighbouring pixels apart.
    constexpr double closest = 10'000;
    SliceZoom next{plot().pointAt(box.center()),
                   std::min(roundedTo(m_view.zoom.factor / factor, 1e-3), closest)};
    for (double& coordinate : next.centre)
        coordinate = roundedTo(coordinate, plot().window().u.size() * factor / 1e4);
    emit zoomAsked(next.factor > 1.001 ? std::optional(next) : std::nullopt);
}

void SlicePane::hover(QPointF pixel)
{
    const Qt::Orientations lines = linesNear(pixel);
    const SlicePlot placed = plot();
    const bool isInside = placed.rect().contains(pixel);
    if (lines)
        setCursor(lines == bothLines        ? Qt::SizeAllCursor
                  : lines == Qt::Horizontal ? Qt::SplitHCursor
                                            : Qt::SplitVCursor);
    else
        setCursor(isInside ? Qt::CrossCursor : Qt::ArrowCursor);

    const Vec3 point = placed.pointAt(pixel);
    const std::optional<float> value =
        isInside && m_picture ? m_picture->samples->valueNear(point) : std::nullopt;
    if (!value)
        return emit readout({});
    QStringList parts;
    const double precision = placed.window().u.size() / placed.rect().width();
    for (int axis = 0; axis < 3; ++axis)
        parts << axisName(axis) + ' '
                     + roundedText(
                         m_view.plane.axis() == axis ? point[axis] : roundedTo(point[axis], precision), 9);
    parts << m_view.colorLabel + ' ' + exactText(*value);
    emit readout(parts.join("    "));
}

void SlicePane::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        movePlane(event->key() == Qt::Key_Up ? 1 : -1);
    else
        Pane::keyPressEvent(event);
}

void SlicePane::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    const Figure shown = figure();
    const FigureLayout placed = layOut(shown, rect());
    m_painter.paint(*this, shown, placed, theme);

    QPainter painter(this);
    paintCrosshair(painter, {m_view.plane, m_view.bounds, m_view.zoom, placed.panels.front().area});
    const QRectF& cell = placed.panels.front().cell;
    const QRectF title(cell.left(), cell.top() - titleHeight - 4, titleArea().right() - cell.left(),
                       titleHeight);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(planeColor(m_view.plane.axis(), theme));
    painter.drawRoundedRect(QRectF(title.left(), title.center().y() - 4, 8, 8), 2, 2);
    painter.setRenderHint(QPainter::Antialiasing, false);
    paintTitle(painter, title.adjusted(14, 0, 0, 0), m_view.title, m_view.note, theme, m_view.names);
}

void SlicePane::paintCrosshair(QPainter& painter, const SlicePlot& plot) const
{
    if (!m_view.crosshair)
        return;
    // Each line is where another plane cuts this one, and has that plane's colour.
    const auto colorAcross = [this](const Vec3& direction) {
        return withAlpha(planeColor(Plane{direction}.axis(), Theme::dark()), hasFocus() ? 0.95 : 0.7);
    };
    const QRectF area = plot.rect();
    const QPointF middle = plot.pixelOf(*m_view.crosshair);
    painter.save();
    painter.setClipRect(area);
    painter.fillRect(QRectF(middle.x() - 0.5, area.top(), 1, area.height()), colorAcross(m_view.plane.u()));
    painter.fillRect(QRectF(area.left(), middle.y() - 0.5, area.width(), 1), colorAcross(m_view.plane.v()));
    painter.restore();
}

} // namespace tensorscope::nerf
