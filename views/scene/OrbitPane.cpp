#include "views/scene/OrbitPane.h"

#include <QKeyEvent>

namespace tensorscope::nerf {

OrbitPane::OrbitPane(const QString& name, QWidget* parent)
    : Pane(name, parent)
{
    m_gestures->setGrabTest([this](QPointF pixel) {
        m_dragPixel = pixel;
        m_isHolding = takeHold(pixel);
        return true;
    });
    connect(m_gestures, &PlotGestures::grabbed, this, &OrbitPane::drag);
    connect(m_gestures, &PlotGestures::zoomed, this, &OrbitPane::zoom);
    connect(m_gestures, &PlotGestures::released, this, [this] { m_dragPixel.reset(); });
}

void OrbitPane::askCamera(Camera camera)
{
    m_camera = camera.limited();
    for (double* number :
         {&m_camera.turn, &m_camera.tilt, &m_camera.zoom, &m_camera.shiftRight, &m_camera.shiftUp})
        *number = roundedTo(*number, 1e-4);
    emit cameraMoved(m_camera);
}

void OrbitPane::drag(QPointF pixel)
{
    constexpr double degreesPerPixel = 0.4;
    if (m_isHolding)
        return dragHeld(pixel);
    const QPointF moved = pixel - *std::exchange(m_dragPixel, pixel);
    Camera camera = m_camera;
    camera.turn -= moved.x() * degreesPerPixel;
    camera.tilt += moved.y() * degreesPerPixel;
    askCamera(camera);
}

void OrbitPane::zoom(const ZoomGesture& gesture)
{
    if (gesture.kind == ZoomGesture::Kind::Reset)
        return emit cameraMoved(std::nullopt);
    Camera camera = m_camera;
    camera.zoom /= gesture.factor;
    if (gesture.kind == ZoomGesture::Kind::Pan) {
        m_dragPixel = gesture.position;
        camera.shiftRight -= gesture.distance.x() / pixelsPerRadius();
        camera.shiftUp += gesture.distance.y() / pixelsPerRadius();
    }
    askCamera(camera);
}

void OrbitPane::keyPressEvent(QKeyEvent* event)
{
    constexpr double stride = 10;
    Camera camera = m_camera;
    if (event->key() == Qt::Key_A || event->key() == Qt::Key_D)
        camera.turn += event->key() == Qt::Key_A ? -stride : stride;
    else if (event->key() == Qt::Key_W || event->key() == Qt::Key_S)
        camera.tilt += event->key() == Qt::Key_S ? -stride : stride;
    else if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Minus)
        camera.zoom *= event->key() == Qt::Key_Plus ? 1.25 : 0.8;
    else
        return Pane::keyPressEvent(event);
    askCamera(camera);
}

} // namespace tensorscope::nerf
