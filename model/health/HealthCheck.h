#pragma once

#include "model/health/CurveRules.h"
#include "model/health/TensorRules.h"
#include "model/spec/Workspace.h"

namespace tensorscope {

struct HealthReport {
    /// In the order of sortFindings().
    std::vector<Finding> findings;
    /// Runs whose checkpoints or logged tensors were past the budget, and so were not read.
    std::int64_t unreadRuns = 0;
};

struct HealthRequest {
    Snapshot snapshot;
    /// For the curves that the user has linked to checkpoints.
    Workspace workspace;
    /// The runs to check, as names or globs; all for none.
    QStringList runs;
    /// How many bytes of tensors may be read; none is no limit.
    std::optional<std::int64_t> budget;
};

/// Applies all health rules. It remembers what it has read, so that checking a growing run again costs
/// only what is new. One thread at a time may use it.
class HealthCheck {
public:
    /// `curvesChecked` is given the findings so far before any tensor is read for the first time.
    HealthReport run(const HealthRequest& request, const Task& task = {},
                     const std::function<void(HealthReport)>& curvesChecked = {});

private:
    struct RunMemory {
        std::weak_ptr<const Run> scannedRun;
        CurveScans curves;
        std::vector<Finding> onCurves;
        std::map<QString, LoggedScan> logged;
        std::vector<Finding> onLogged;
        /// The files that `checkpoints` was made from.
        std::vector<std::shared_ptr<const void>> files;
        std::optional<CheckpointHealth> checkpoints;
    };

    void checkTensors(const Snapshot& snapshot, const RunEntry& run, const Task& task);
    void addSuspects(Finding& finding, const HealthRequest& request) const;
    HealthReport report(const HealthRequest& request, const std::vector<RunEntry>& runs,
                        const Task& task) const;

    std::map<RunAddress, RunMemory> m_runs;
    DriftCache m_drift;
};

} // namespace tensorscope
