#pragma once

#include "model/projection/PointMarks.h"
#include "views/plot/Figure.h"
#include "views/scene/Scene.h"

namespace tensorscope {

/// A projection with its colours and what has been brought out: all that drawing it needs, flat or in 3D.
struct PointPicture {
    /// For workers. Throws for an unknown column.
    PointPicture(ProjectionPointer projected, std::shared_ptr<const FoundRows> rows,
                 const ProjectionSpec& spec, const Theme& theme);

    ProjectionPointer projection;
    std::shared_ptr<const FoundRows> found;
    /// The title, the legend or colour bar, and the footnotes.
    Figure frame;
    /// A column of the labels; empty for none.
    QString coloredBy;
    /// Opaque, for each row.
    std::vector<QRgb> colors;
    /// The rows as they are drawn: mixed, so that no class hides another, and those brought out last.
    std::vector<std::int32_t> order;
    /// The first of those brought out, the chosen one before all.
    std::vector<std::pair<std::int64_t, PointLabel>> labels;
    /// Whether the other points are worth naming where there is room: not if the legend does that.
    bool namesAll = false;
    /// Only in 3D.
    nerf::Scene scene;

    /// Its label, or else its number.
    QString nameOf(std::int64_t row) const;
    /// For the status bar: its number and all its labels.
    QString describe(std::int64_t row) const;
    /// The row that is drawn nearest to a pixel, if any is near. For workers.
    std::optional<std::int64_t> rowAt(QPointF pixel,
                                      const std::function<QPointF(const nerf::Vec3&)>& pixelOf) const;
};

using PointPicturePointer = std::shared_ptr<const PointPicture>;

} // namespace tensorscope
