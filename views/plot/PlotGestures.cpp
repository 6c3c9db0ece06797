#include "views/plot/PlotGestures.h"

#include <QMouseEvent>
#include <QRubberBand>

#include <cmath>

namespace tensorscope {

QRectF ZoomGesture::target(const QRectF& area) const
{
    if (kind == Kind::Reset)
        return area.adjusted(-1e15, -1e15, 1e15, 1e15);
    return kind == Kind::Box
             ? box
             : QRectF(position + (area.topLeft() - position) * factor - distance, area.size() * factor);
}

PlotGestures::PlotGestures(QWidget* plot)
    : QObject(plot)
    , m_plot(plot)
{
    plot->setMouseTracking(true);
    plot->installEventFilter(this);
}

bool PlotGestures::eventFilter(QObject*, QEvent* event)
{
    switch (event->type()) {
    case QEvent::MouseButtonPress:
        return press(*static_cast<QMouseEvent*>(event));
    case QEvent::MouseMove:
        move(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseButtonRelease:
        return release(*static_cast<QMouseEvent*>(event));
    case QEvent::MouseButtonDblClick:
        if (static_cast<QMouseEvent*>(event)->button() == Qt::LeftButton)
            emit zoomed({ZoomGesture::Kind::Reset});
        return true;
    case QEvent::Wheel: {
        const auto* wheel = static_cast<QWheelEvent*>(event);
        event->setAccepted(!m_wheelTest || m_wheelTest(wheel->modifiers()));
        const double factor = std::pow(0.8, wheel->angleDelta().y() / 120.0);
        if (event->isAccepted())
            emit zoomed({ZoomGesture::Kind::Wheel, wheel->position(), {}, factor, {}, wheel->modifiers()});
        return true;
    }
    case QEvent::Leave:
        // Qt also sends this from the destructor of QWidget, when the plot and its owner may be half gone.
        if (typeid(*m_plot) != typeid(QWidget))
            emit left();
        return false;
    default:
        return false;
    }
}

bool PlotGestures::press(const QMouseEvent& event)
{
    const bool isLeft = event.button() == Qt::LeftButton;
    m_start = event.position();
    if (event.button() == Qt::MiddleButton || (isLeft && event.modifiers().testFlag(Qt::ShiftModifier))) {
        m_drag = Drag::Pan;
        m_plot->setCursor(Qt::ClosedHandCursor);
    } else if (isLeft) {
        m_drag = Drag::Undecided;
    }
    return m_drag != Drag::None;
}

void PlotGestures::move(const QMouseEvent& event)
{
    constexpr double clickSlack = 5;
    const QPointF position = event.position();
    if (m_drag == Drag::Undecided && (position - m_start).manhattanLength() > clickSlack)
        m_drag = m_grabTest && m_grabTest(m_start) ? Drag::Grab : Drag::Box;

    if (m_drag == Drag::Box) {
        if (!m_band)
            m_band = new QRubberBand(QRubberBand::Rectangle, m_plot);
        m_band->setGeometry(QRectF(m_start, position).normalized().toRect());
        m_band->show();
    } else if (m_drag == Drag::Pan) {
        emit zoomed({ZoomGesture::Kind::Pan, position, {}, 1, position - std::exchange(m_start, position)});
    } else if (m_drag == Drag::Grab) {
        emit grabbed(position);
    } else {
        emit hovered(position);
    }
}

bool PlotGestures::release(const QMouseEvent& event)
{
    const Drag drag = std::exchange(m_drag, Drag::None);
    if (drag == Drag::Undecided) {
        emit clicked(m_start);
    } else if (drag == Drag::Pan) {
        m_plot->unsetCursor();
    } else if (drag == Drag::Box) {
        m_band->hide();
        const QRectF box = QRectF(m_start, event.position()).normalized();
        emit zoomed({ZoomGesture::Kind::Box, box.center(), box});
    }
    if (drag != Drag::None)
        emit released();
    return drag != Drag::None;
}

} // namespace tensorscope
