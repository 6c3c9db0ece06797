#pragma once

#include "model/nerf/Camera.h"
#include "views/plot/PlotGestures.h"
#include "views/slice/Pane.h"

namespace tensorscope::nerf {

/// A pane in which the mouse and the keys ask for another camera: drag to turn, the wheel to zoom, and
/// middle- or Shift-drag to pan.
class OrbitPane : public Pane {
    Q_OBJECT

public:
    explicit OrbitPane(const QString& name, QWidget* parent = nullptr);

    /// What the next gesture starts from.
    void setCamera(const Camera& camera) { m_camera = camera; }
    const Camera& camera() const { return m_camera; }
    bool isDragged() const { return m_dragPixel.has_value(); }
    PlotGestures* gestures() const { return m_gestures; }

signals:
    /// None asks for the first view.
    void cameraMoved(std::optional<tensorscope::nerf::Camera> camera);

protected:
    /// How far a pan must go to shift the camera by one radius of the box.
    virtual double pixelsPerRadius() const = 0;
    /// A drag begins. Returns true to have it go to dragHeld(), and not turn the camera.
    virtual bool takeHold(QPointF) { return false; }
    virtual void dragHeld(QPointF) { }

    void keyPressEvent(QKeyEvent* event) override;

private:
    void drag(QPointF pixel);
    void zoom(const ZoomGesture& gesture);
    void askCamera(Camera camera);

    PlotGestures* m_gestures = new PlotGestures(this);
    Camera m_camera;
    std::optional<QPointF> m_dragPixel;
    bool m_isHolding = false;
};

} // namespace tensorscope::nerf
