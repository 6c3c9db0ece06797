#pragma once

#include "readers/folders/runs/RunPlan.h"

namespace tensorscope {

/// Makes runs from their plans and from what their logs have given so far. A run that is made of the same
/// as last time keeps its pointer.
class RunAssembler {
public:
    /// Sets the source's runs, and adds their logs' problems.
    void assemble(const RunPlans& planned, const std::vector<LogPointer>& databases, Source& source);

private:
    struct Assembled {
        RunPlan plan;
        std::vector<std::shared_ptr<const LogContents>> contents;
        RunPointer run;
    };

    QHash<QString, Assembled> m_runs;
};

} // namespace tensorscope
