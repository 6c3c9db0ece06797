#pragma once

#include "model/run/Snapshot.h"

namespace tensorscope {

/// A tensor at one step of its track.
struct TensorAtStep {
    Tensor tensor;
    std::optional<Step> step;
    StepUnit unit = StepUnit::Iterations;
    SeriesKind kind = SeriesKind::Tensor;
    AxisOrder axisOrder = AxisOrder::Unknown;
    /// For titles: the tensor's name, or what stands in for it.
    QString title;
    /// The file that it comes from, where that is a checkpoint.
    QString path;
};

/// One tensor over steps: a logged tag, numbered dumps, or a weight across checkpoints.
class TensorTrack {
public:
    /// Throws if the run, part or tag is not there.
    TensorTrack(const Snapshot& snapshot, TensorAddress address);

    std::size_t size() const;
    std::optional<Step> stepAt(std::size_t position) const;
    /// Ascending and distinct.
    std::vector<Step> steps() const;
    /// The newest for no step.
    std::size_t nearestPosition(std::optional<Step> step) const;
    /// Throws, naming the steps that there are, if none is exactly `step`.
    std::size_t exactPosition(Step step) const;

    /// Reads an index or a record. Of a step's several images it gives the first.
    TensorAtStep load(std::size_t position, const Task& task = {}) const;
    /// Equal for two positions, of any tracks, only if they load the same values.
    std::pair<std::shared_ptr<const void>, std::int64_t> identityAt(std::size_t position) const;

private:
    TensorAddress m_address;
    RunPointer m_run;
    const Part* m_part = nullptr;
    const LoggedSeries* m_logged = nullptr;
};

/// "there is no step 7; the nearest: 5, 10"
Error unknownStep(Step step, std::vector<Step> known);

} // namespace tensorscope
