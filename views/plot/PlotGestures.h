#pragma once

#include <QObject>
#include <QRectF>

#include <functional>

class QMouseEvent;
class QRubberBand;

namespace tensorscope {

/// The mouse as every plot reads it: drag a box or turn the wheel to zoom, middle- or Shift-drag to pan,
/// double-click to reset. It watches a widget, and speaks in that widget's pixels.
class PlotGestures : public QObject {
    Q_OBJECT

public:
    explicit PlotGestures(QWidget* plot);

    /// Where this says yes, a plain drag gives grabbed() in place of a zoom box: for a crosshair or a handle.
    void setGrabTest(std::function<bool(QPointF)> test) { m_grabTest = std::move(test); }
    /// Where this says no, the wheel is left to the widget's parents, so that a page of plots can scroll.
    void setWheelTest(std::function<bool(QPointF, Qt::KeyboardModifiers)> test)
    {
        m_wheelTest = std::move(test);
    }

signals:
    /// Zoom so that the box fills the plot.
    void boxed(QRectF box);
    /// Multiply the visible range by `factor`, keeping `centre` in place.
    void wheeled(QPointF centre, double factor, Qt::KeyboardModifiers modifiers);
    /// The content should move by this much.
    void panned(QPointF distance);
    void grabbed(QPointF position);
    void clicked(QPointF position);
    void resetAsked();
    void hovered(QPointF position);
    void left();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Drag { None, Undecided, Box, Pan, Grab };

    bool press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    bool release(const QMouseEvent& event);

    QWidget* m_plot;
    QRubberBand* m_band = nullptr;
    std::function<bool(QPointF)> m_grabTest;
    std::function<bool(QPointF, Qt::KeyboardModifiers)> m_wheelTest;
    Drag m_drag = Drag::None;
    QPointF m_start;
};

} // namespace tensorscope
