#pragma once

#include "model/core/Feed.h"
#include "model/nerf/Cache.h"
#include "views/slice/SlicePicture.h"

// Work that shows something rough at once, and then sharpens it.
namespace tensorscope::nerf {

struct SliceRequest {
    FieldPointer field;
    Channel channel;
    Plane plane;
    Grid grid;
    SliceLook look;

    bool operator==(const SliceRequest&) const = default;
};

using SliceFeed = Feed<SliceRequest, SlicePointer>;
SliceFeed::Work sliceRefinement(std::shared_ptr<Cache> cache);

struct VolumeRequest {
    FieldPointer field;
    Grid grid;

    bool operator==(const VolumeRequest&) const = default;
};

using VolumeFeed = Feed<VolumeRequest, SamplesPointer>;
/// It gives way to slices, so it keeps what it has done when it is stopped, and goes on from there.
VolumeFeed::Work volumeRefinement(std::shared_ptr<Cache> cache);

/// Grids over the same extent that lead up to `grid`, which is the last. The first takes a few milliseconds.
std::vector<Grid> stagesTowards(const Grid& grid, const DensityField& field);

} // namespace tensorscope::nerf
