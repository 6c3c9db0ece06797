#pragma once

#include "views/projection/PointPicture.h"

#include <QImage>

// A flat projection. In these rectangles of its plane, y runs upwards from top().
namespace tensorscope {

/// The points within a part of the plane, ready to draw.
struct ScatterDots {
    /// Either an image, or if there are few and the figure is for a file, the dots themselves.
    QImage image;
    std::vector<std::pair<QPointF, QRgb>> dots;
    double dotSize = 0;
    std::vector<std::pair<QPointF, PointLabel>> labels;
};

/// The axes, the legend and the title of the picture at some size.
class Scatter {
public:
    /// The zoom, or else all points, is widened until a unit is as long across as upwards.
    Scatter(PointPicturePointer picture, Figure frame, QSizeF size, std::optional<Interval> x,
            std::optional<Interval> y);

    const QRectF& window() const { return m_window; }
    const QRectF& area() const { return m_area; }
    /// From the plane to the figure's pixels.
    QTransform transform() const;

    /// For workers. `pixelRatio` is that of the image.
    ScatterDots dots(double pixelRatio, bool prefersShapes, const Task& task) const;
    Figure figure(const std::shared_ptr<const ScatterDots>& dots) const;

private:
    void setAxes(const QRectF& window);

    PointPicturePointer m_picture;
    Figure m_figure;
    QRectF m_window;
    QRectF m_area;
};

} // namespace tensorscope
