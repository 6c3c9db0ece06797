#pragma once

#include "views/pages/layers/graph/Drawing.h"
#include "views/plot/PlotGestures.h"
#include "views/plot/PlotWidget.h"

#include <QScrollBar>

namespace tensorscope {

/// Shows a Drawing, and keeps only the zoom. It asks its owner for all else. Boxes are indexes into the
/// drawing's.
class GraphCanvas : public PlotWidget {
    Q_OBJECT

public:
    GraphCanvas();

    /// The chosen box stays where it is on the screen, or is brought into view.
    void setDrawing(DrawingPointer drawing);
    const DrawingPointer& drawing() const { return m_drawing; }
    /// In the widget's pixels.
    QRectF rectOf(int box) const { return m_view.mapRect(m_drawing->boxes[box].rect); }
    std::optional<int> boxAt(QPointF position) const;
    void fit();

signals:
    /// None for the background.
    void chosen(std::optional<int> box);
    void toggled(int box);
    /// A double click or Return on a node.
    void activated(int box);
    void hovered(std::optional<int> box);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// How the view follows the widget's size, until the user moves it.
    enum class Framing { FirstLook, Whole, Free };

    void click(QPointF position);
    void zoom(const ZoomGesture& gesture);
    void activate(int box);
    void hover(std::optional<int> box);
    void chooseNeighbour(int direction);

    double scale() const { return m_view.m11(); }
    double fittingScale() const;
    void reframe();
    /// Puts a point of the drawing at that pixel, as far as the drawing then stays in sight.
    void place(QPointF point, QPointF pixel, double scale);
    void pan(QPointF distance);
    void bringIntoView(int box);

    DrawingPointer m_drawing;
    QTransform m_view;
    Framing m_framing = Framing::FirstLook;
    QScrollBar* m_scrollBar = new QScrollBar(Qt::Vertical);
    std::optional<int> m_hovered;
    /// What the first click of a double click hit: the drawing may have moved since.
    std::optional<int> m_clickedItem;
    bool m_clickHasToggled = false;
    QPointF m_grabbedAt;
};

} // namespace tensorscope
