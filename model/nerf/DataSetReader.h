#pragma once

#include "model/nerf/LoadedField.h"

namespace tensorscope::nerf {

/// Reads what a field was trained on, which mostly lies outside the folder that was opened. Each source has
/// one. It is for workers, and its errors name the file.
class DataSetReader {
public:
    virtual ~DataSetReader() = default;

    /// In the field's own frame: those of `file`; without one, the field's own, or else those of a
    /// `transforms.json` beside the run or in the data folder that its settings name. There may be none.
    /// A camera has a photograph only if that is there.
    virtual std::vector<TrainingCamera> cameras(const LoadedField& loadedField, const Run& run,
                                                const QString& file, const Task& task) const = 0;
    /// uint8 `[height, width, channels]`
    virtual Tensor photograph(const QString& path) const = 0;
};

/// Through the reader of the field's own source.
inline std::vector<TrainingCamera> trainingCameras(const LoadedField& loadedField, const Snapshot& snapshot,
                                                   const QString& file, const Task& task)
{
    const RunEntry entry = snapshot.entry(loadedField.address.runAddress());
    return snapshot.findSource(entry.address.source)->dataSets->cameras(loadedField, *entry.run, file, task);
}

} // namespace tensorscope::nerf
