#pragma once

#include "model/nerf/DataSetReader.h"
#include "model/nerf/DensitySpec.h"
#include "views/slice/RayMarks.h"
#include "views/slice/SlicePicture.h"

namespace tensorscope::nerf {

/// Where a field is to be found.
struct Origin {
    Snapshot snapshot;
    TensorAddress address;
    std::optional<Step> step;

    bool operator==(const Origin&) const = default;
};

/// A subject, and the levels of its run's newest checkpoint. Those hold for every step, so that colours,
/// threshold and planes stay put while the cursor moves.
struct Surveyed {
    LoadedField loadedField;
    Channel channel;
    Levels density;
    Levels ofChannel;
    std::shared_ptr<const DataSetReader> dataSets;
};

/// For workers.
Surveyed survey(const Origin& origin, const FieldOptions& options, const Channel& channel, Cache& cache,
                const Task& task);

/// A spec with all that it leaves open filled in from the data. The page and the exports both draw from one.
struct ResolvedSpec {
    ResolvedSpec(const Surveyed& surveyed, const DensitySpec& chosen);

    LoadedField loadedField;
    DensitySpec spec;
    double threshold;
    Vec3 crosshair;
    std::optional<Interval> middleDistance;
    ColorScale densityColors;
    /// Of what slices show, which may be a layer.
    ColorScale colors;
    std::shared_ptr<const DataSetReader> dataSets;
    /// These two take work, so its owner adds them. Until then they are null.
    CamerasPointer cameras;
    RayPointer ray;

    /// `σ`, or what stands in its place.
    QString valueName() const;
    SliceLook sliceLook() const;
    OpacityCurve opacity() const;
    /// Across x, y and z, and then the oblique one if there is one.
    std::vector<Plane> planes() const;

    /// Null unless the spec names one that there is.
    const TrainingCamera* chosenCamera() const;
    Viewpoint viewpoint() const;
    /// `turn` carries the camera that share of the way around a turntable.
    Exposure exposure(const Viewpoint& from, QSize size, double turn = 0) const;
    /// Whether the spec names a pixel that can be traced.
    bool hasRay() const;

private:
    bool hasFrame(std::optional<int> frame) const;
};

/// For workers: the cameras of the spec's file, or else those that are found with the run.
CamerasPointer camerasOf(const ResolvedSpec& resolved, const Snapshot& snapshot, const Task& task);

/// With the spec's resolution, else a stored volume's own, else `usual` points on each axis.
Grid volumeGrid(const LoadedField& loadedField, std::optional<int> resolution, int usual = 128);
Grid sliceGrid(const LoadedField& loadedField, const Plane& plane, const SliceZoom& zoom,
               std::optional<int> resolution, int usual);

} // namespace tensorscope::nerf
