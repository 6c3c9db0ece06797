#pragma once

#include "model/nerf/Cache.h"
#include "model/nerf/FieldOptions.h"
#include "model/run/Snapshot.h"

namespace tensorscope::nerf {

/// A field that was made from a checkpoint, with all that users should know about it.
struct LoadedField {
    FieldPointer field;
    Box bounds;
    /// Whether y is up and z runs away from the camera. Its bounds and slices are then in device
    /// coordinates, while a camera stands in the world, near the origin, and looks along -z.
    bool isForwardFacing = false;
    Vec3 up = Vec3::UnitZ();
    /// The density at its surface, where its kind settles that.
    std::optional<double> surfaceLevel;

    /// The near and far bounds that its training cameras had, where the files say.
    std::optional<Interval> depths;
    /// Whether the scene goes on far beyond its bounds, so that `depths` need samples that spread out.
    bool isUnbounded = false;
    /// How many samples along a ray show its detail.
    int samples = 128;
    Rgb background = Rgb::Ones();
    /// Those that its own files hold, in its own frame.
    std::vector<TrainingCamera> cameras;
    /// How a data set's cameras enter its frame, or why that is unknown.
    Result<DataFrame> dataFrame = DataFrame();

    /// The part that was really read; with a tensor's name if it is a stored volume.
    TensorAddress address;
    QString path;
    std::optional<Step> step;
    /// "toys_fast, fine network, step 2,400"
    QString title;
    /// Phrases: what the files show, and what had to be taken for granted.
    QStringList recognised;
    QStringList assumed;
    QStringList warnings;
    /// Whether the options for skips, activations and frequencies apply to it.
    bool isMlp = false;
    /// Whether its kind has a coarse and a fine network.
    bool hasStages = false;
    bool hasSkips = false;

    bool isStoredVolume() const { return field->storedCounts().has_value(); }
    /// For a camera like those that it was trained with.
    RenderSettings settingsFor(const Pinhole& camera) const;
    /// For a camera that may stand anywhere: it sees what is within the bounds, and nothing else.
    RenderSettings settingsAround(const Pinhole& camera) const;
};

/// The field at the checkpoint nearest to `step`: the part's radiance field, or else the named tensor (or the
/// part's only one) of rank 3. Where the part lacks the network that is asked for, its sibling is read.
/// Throws, naming the file and the reason, if there is no field.
LoadedField loadField(const Snapshot& snapshot, const TensorAddress& address, std::optional<Step> step,
                      const FieldOptions& options, Cache& cache, const Task& task = {});

/// The levels that suit a field, from a quick look at it.
struct Levels {
    Interval range;
    double threshold = 1;
    /// Where slices show the most.
    Vec3 focus = Vec3::Zero();
    /// In a forward-facing scene, the stretch of z over which the foreground gives way to the background.
    std::optional<Interval> middleDistance;

    bool operator==(const Levels&) const = default;
};

Levels levelsOf(const LoadedField& loadedField, const Channel& channel, Cache& cache, const Task& task = {});

} // namespace tensorscope::nerf
