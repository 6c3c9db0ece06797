#pragma once

#include "model/run/Run.h"

// One training may count in three ways: Keras logs epochs from 0, saves them from 1, and is captured by
// iteration.
namespace tensorscope {

/// How the steps of a curve, a logged tag or a part count.
struct StepScale {
    StepUnit unit = StepUnit::Iterations;
    /// What to add to a step, for the number of epochs or iterations that were done by then.
    Step offset = 0;

    bool operator==(const StepScale&) const = default;
};

/// A point in a training.
struct Moment {
    Step step = 0;
    /// None for a bare number, which everything takes as one of its own steps.
    std::optional<StepScale> scale;

    bool operator==(const Moment&) const = default;
};

/// Converts between the epochs, iterations and wall times of one training. It reads no file.
class Timeline {
public:
    /// The run with the checkpoints, which may be null, and those with the logs.
    Timeline(RunPointer saver, std::vector<RunPointer> logs);

    StepScale scaleOf(const Part& part) const;
    /// Of a curve or a logged tag.
    StepScale scaleOf(StepUnit unit) const;

    /// Nothing if the logs do not tell how epochs and iterations go together.
    std::optional<Step> convert(const Moment& moment, StepScale to) const;
    /// Where they do not, the last epoch is taken to end at the last iteration; failing that, the number
    /// stays.
    Step estimate(const Moment& moment, StepScale to) const;

private:
    std::optional<Step> convert(const Moment& moment, StepScale to, std::optional<double> epochLength) const;
    std::optional<double> loggedEpochLength() const;
    /// How many had been done at the end; 0 if nothing counts them.
    double lastDone(StepUnit unit) const;

    RunPointer m_saver;
    std::vector<RunPointer> m_logs;
    /// A curve of each unit; from one log, where any has both.
    const Series* m_epochs = nullptr;
    const Series* m_iterations = nullptr;
    bool m_sharesClock = false;
    bool m_isKeras = false;
    bool m_logsEpochZero = false;
};

/// The checkpoints on either side of `step`: the last before it, and the first at or after it.
std::optional<std::pair<Step, Step>> stepsAround(const Part& part, Step step);
/// Those of the main part.
std::optional<std::pair<Step, Step>> stepsAround(const Run& run, Step step);

} // namespace tensorscope
