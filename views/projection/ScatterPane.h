#pragma once

#include "model/core/Feed.h"
#include "views/plot/PlotGestures.h"
#include "views/plot/PlotWidget.h"
#include "views/projection/Scatter.h"

namespace tensorscope {

/// Shows a flat projection, whose points a worker draws. It asks its owner to zoom.
class ScatterPane : public PlotWidget {
    Q_OBJECT

public:
    explicit ScatterPane(Activity& activity);

    void display(PointPicturePointer picture, std::optional<Interval> x, std::optional<Interval> y);
    /// From the plane to this widget's pixels.
    QTransform transform() const { return m_scatter ? m_scatter->transform() : QTransform(); }
    PlotGestures& gestures() const { return *m_gestures; }
    void forget() { m_dotFeed.forget(); }

signals:
    /// None asks for all the points.
    void zoomAsked(std::optional<tensorscope::Interval> x, std::optional<tensorscope::Interval> y);

private:
    void redraw();
    void zoom(const ZoomGesture& gesture);

    PointPicturePointer m_picture;
    std::optional<Interval> m_x;
    std::optional<Interval> m_y;
    std::optional<Scatter> m_scatter;
    PlotGestures* m_gestures = new PlotGestures(this);
    Feed<std::tuple<PointPicturePointer, std::optional<Interval>, std::optional<Interval>, QSize, double>>
        m_dotFeed;
};

} // namespace tensorscope
