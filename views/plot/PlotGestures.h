#pragma once

#include <QObject>
#include <QRectF>

#include <functional>

class QMouseEvent;
class QRubberBand;

namespace tensorscope {

/// A box, a turn of the wheel, a pan or a reset, in the plot's pixels.
struct ZoomGesture {
    enum class Kind { Box, Wheel, Pan, Reset };

    Kind kind;
    /// The pointer, or the middle of the box.
    QPointF position;
    QRectF box;
    /// What the wheel multiplies the visible range by.
    double factor = 1;
    /// How far a pan moves the content.
    QPointF distance;
    Qt::KeyboardModifiers modifiers;

    /// The pixels whose content should now fill `area`. For a reset, far more than there is.
    QRectF target(const QRectF& area) const;
};

/// The mouse as every plot reads it: drag a box or turn the wheel to zoom, middle- or Shift-drag to pan,
/// double-click to reset. It watches a widget, and speaks in that widget's pixels.
class PlotGestures : public QObject {
    Q_OBJECT

public:
    explicit PlotGestures(QWidget* plot);

    /// Where this says yes, a plain drag gives grabbed() in place of a zoom box: for a crosshair or a handle.
    void setGrabTest(std::function<bool(QPointF)> test) { m_grabTest = std::move(test); }
    /// Where this says no, the wheel is left to the widget's parents, so that a page of plots can scroll.
    void setWheelTest(std::function<bool(Qt::KeyboardModifiers)> test) { m_wheelTest = std::move(test); }

signals:
    void zoomed(const tensorscope::ZoomGesture& gesture);
    void grabbed(QPointF position);
    void clicked(QPointF position);
    /// A click or a drag of any kind has ended.
    void released();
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
    std::function<bool(Qt::KeyboardModifiers)> m_wheelTest;
    Drag m_drag = Drag::None;
    QPointF m_start;
};

} // namespace tensorscope
