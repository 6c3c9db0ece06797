#pragma once

#include "model/spec/Workspace.h"

namespace tensorscope {

/// The curve that goes above a run's drift map.
struct DriftCurve {
    QString tag;
    Series series;
    /// What its steps lack of the checkpoints' numbers.
    Step offset = 0;
};

/// The curves whose steps count what the run's checkpoints' do.
QStringList driftTags(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run);
/// Of those, the one that the spec names, or else the most telling one. For workers.
std::optional<DriftCurve> driftCurve(const Snapshot& snapshot, const Workspace& workspace,
                                     const RunAddress& run);

} // namespace tensorscope
