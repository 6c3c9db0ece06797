#pragma once

#include "model/health/Finding.h"

namespace tensorscope {

/// What reading a run's checkpoints and dumps shows.
struct CheckpointHealth {
    /// NaNs, frozen tensors and dead channels.
    std::vector<Finding> findings;
    std::vector<Error> problems;
    std::optional<Drift> drift;
};

CheckpointHealth checkpointHealth(const Snapshot& snapshot, const RunEntry& run, DriftCache& cache,
                                  const Task& task = {});

/// Checks a logged tensor or histogram for NaNs and dead channels, again and again, reading only its new
/// steps.
class LoggedScan {
public:
    static bool suits(const LoggedSeries& series)
    {
        return series.kind == SeriesKind::Tensor || series.kind == SeriesKind::Histogram;
    }

    /// Throws if a step cannot be read.
    std::vector<Finding> update(const TensorAddress& address, const LoggedSeries& series,
                                const Task& task = {});

private:
    std::size_t m_scanned = 0;
    LoggedPoint m_lastScanned;
    std::optional<Finding> m_nonfinite;
    std::optional<Finding> m_dead;
};

} // namespace tensorscope
