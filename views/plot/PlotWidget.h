#pragma once

#include "views/plot/FigurePainter.h"

#include <QWidget>

namespace tensorscope {

/// Shows a Figure. It leaves the mouse to PlotGestures.
class PlotWidget : public QWidget {
public:
    PlotWidget() { setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding); }

    /// The message stands in the middle, for when there is no figure to show.
    void setFigure(Figure figure, const QString& message = {});
    /// For what follows the pointer, over the first panel. update() then redraws it without the rest.
    void setOverlay(PlotPaint overlay);

    const Figure& figure() const { return m_figure; }
    /// What a panel's axes enclose; empty if there is no such panel.
    QRectF area(std::size_t panel = 0) const;
    /// Where a point of the first panel lies in the widget, and the x under a pixel.
    QPointF placeOf(double x, double y) const;
    double xAt(QPointF position) const;

    /// The size or the theme has changed, so the owner may want to prepare its figure again.
    std::function<void()> onOutdated = [] {};

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    const FigureLayout& figureLayout() const;

    Figure m_figure;
    QString m_message;
    PlotPaint m_overlay;
    FigurePainter m_painter;
    mutable std::optional<FigureLayout> m_layout;
    /// All that lies under the overlay.
    QPixmap m_backdrop;
};

} // namespace tensorscope
