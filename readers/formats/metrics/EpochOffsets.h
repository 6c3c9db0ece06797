#pragma once

#include "model/core/Step.h"

#include <map>

namespace tensorscope {

/// Counts on across the epochs, for a log whose step starts again in each. Until one does, steps stay as they
/// are.
class EpochOffsets {
public:
    /// Says that the step started again in this epoch, at `step`. `total` is the step since the start of the
    /// training, where the log has that too. An epoch that was begun before, as by a resumed run, keeps its
    /// place.
    void beginEpoch(Step epoch, Step step, std::optional<Step> total);
    /// The step since the start of the training.
    Step count(Step epoch, Step step);

    /// Whether the step has risen within an epoch.
    bool hasStride() const { return m_stride > 0; }

private:
    std::map<Step, Step> m_offsets;
    Step m_highest = 0;
    std::optional<Step> m_last;
    /// The first and the latest distance between two steps.
    Step m_stride = 0;
    Step m_lastRise = 0;
};

} // namespace tensorscope
