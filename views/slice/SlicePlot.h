#pragma once

#include "model/nerf/DensitySpec.h"
#include "views/slice/RayMarks.h"
#include "views/slice/SlicePicture.h"

namespace tensorscope::nerf {

/// The colour that marks the plane across an axis, or the oblique one, in every pane.
QColor planeColor(std::optional<int> axis, const Theme& theme);

/// A window on a plane, as it lies in the area of its panel.
class SlicePlot {
public:
    SlicePlot(const Plane& plane, const Box& bounds, const SliceZoom& zoom, const QRectF& area);

    const QRectF& rect() const { return m_rect; }
    const SliceWindow& window() const { return m_window; }
    QPointF pixelOf(const Vec3& point) const;
    Vec3 pointAt(QPointF pixel) const;

    void paintPicture(QPainter& painter, const SlicePicture& picture) const;

private:
    QTransform toPixels() const;

    Plane m_plane;
    Box m_bounds;
    SliceWindow m_window;
    QRectF m_rect;
};

/// With equal scales on both axes. The picture and the ray may be null; the ray is seen along the normal.
Panel slicePanel(const Plane& plane, const Box& bounds, const SliceZoom& zoom, const SlicePointer& picture,
                 const RayPointer& ray = {});

} // namespace tensorscope::nerf
