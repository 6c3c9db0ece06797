#pragma once

#include "views/common/ViewContext.h"
#include "views/plot/FigurePainter.h"
#include "views/plot/PlotGestures.h"
#include "views/slice/Pane.h"
#include "views/slice/SlicePlot.h"

namespace tensorscope::nerf {

/// Shows any picture of a plane. It holds no state of its own: gestures become signals, and its owner
/// answers with a new view, so that any number of panes can be linked.
class SlicePane : public Pane {
    Q_OBJECT

public:
    struct View {
        Plane plane;
        Box bounds = Box::cube(-1, 1);
        SliceZoom zoom;
        std::optional<Vec3> crosshair;
        QString title;
        QString note;
        /// The notes of the panes beside it.
        NameSet names;
        /// Draws a colour bar beside the plot.
        std::optional<ColorScale> colors;
        QString colorLabel;
        RayPointer ray;

        bool operator==(const View&) const = default;
    };

    explicit SlicePane(const QString& name, QWidget* parent = nullptr);

    /// Has it move the workspace's crosshair and zoom, and use the status bar.
    void linkTo(ViewContext& context);

    void setView(View view);
    const View& view() const { return m_view; }
    /// It is drawn where it belongs in the view, so an older or rougher one will do until the next is ready.
    void setPicture(SlicePointer picture);
    const SlicePointer& picture() const { return m_picture; }

    SlicePlot plot() const;
    /// One point for each of the screen's pixels in the plot.
    Grid screenGrid() const;

signals:
    /// Always inside the bounds. Ctrl with the wheel, and the keys Up and Down, move it off the plane.
    void crosshairMoved(tensorscope::nerf::Vec3 point);
    /// None asks for the whole box.
    void zoomAsked(std::optional<tensorscope::nerf::SliceZoom> zoom);
    /// Such as `x 0.31  y −0.2  z 0  σ 142`, with the view's colour label; empty when the pointer leaves.
    void readout(QString text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    Figure figure() const;
    /// Which of the crosshair's two lines are near: the upright one moves horizontally.
    Qt::Orientations linesNear(QPointF pixel) const;
    void moveCrosshair(QPointF pixel, Qt::Orientations directions);
    void movePlane(double notches);
    void zoom(const ZoomGesture& gesture);
    void hover(QPointF pixel);
    void paintCrosshair(QPainter& painter, const SlicePlot& plot) const;

    View m_view;
    SlicePointer m_picture;
    Qt::Orientations m_grabbed;
    FigurePainter m_painter;
};

} // namespace tensorscope::nerf
