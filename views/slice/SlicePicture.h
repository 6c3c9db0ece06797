#pragma once

#include "model/nerf/Samples.h"
#include "views/plot/Figure.h"

#include <span>

namespace tensorscope::nerf {

/// Values on a plane, coloured and ready to draw.
struct SlicePicture {
    SamplesPointer samples;
    /// What the cells cover: half a cell more than the samples, on every side.
    SliceWindow cover;
    /// One pixel a sample. The top row is at the high end of v.
    QImage cells;
    /// In the plane's coordinates.
    QList<QLineF> contour;
    QColor contourColor;
    SpecialValues special;
};

using SlicePointer = std::shared_ptr<const SlicePicture>;

/// For a colour bar that serves several pictures.
SpecialValues specialValuesIn(std::span<const SlicePointer> pictures);

struct SliceLook {
    ColorScale colors;
    std::optional<double> contourLevel;
    /// Thin matter lets what is behind it show, as on a plane in the 3D scene.
    bool isTranslucent = false;

    bool operator==(const SliceLook&) const = default;
};

/// The samples may be any values on a Grid::onPlane() of `plane`. It loops over them: for workers.
SlicePointer paintSlice(const Plane& plane, SamplesPointer samples, const SliceLook& look);

} // namespace tensorscope::nerf
