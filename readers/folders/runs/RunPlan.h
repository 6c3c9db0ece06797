#pragma once

#include "model/run/Source.h"
#include "readers/folders/files/LogFile.h"

namespace tensorscope {

/// What one run is made of.
struct RunPlan {
    QString folder;
    /// In the order in which they were written.
    std::vector<std::shared_ptr<const LogFile>> logs;
    std::vector<Part> parts;
    /// Those that a folder format gives, which win over all others.
    Properties hparams;
    /// Those of its side files; the earlier win.
    std::vector<std::shared_ptr<const Properties>> settings;
    QStringList curveRuns;
};

using RunPlans = std::map<QString, RunPlan, NaturalOrder>;

/// Makes runs from their plans and from what their logs have given so far. A run that is made of the same
/// as last time keeps its pointer.
class RunAssembler {
public:
    /// Sets the source's runs, and adds their logs' problems.
    void assemble(const RunPlans& plans, Source& source);

private:
    struct Assembled {
        RunPlan plan;
        std::vector<std::shared_ptr<const LogContents>> contents;
        RunPointer run;
    };

    QHash<QString, Assembled> m_runs;
};

/// `wanted`, or with a number after it if one of `parts` has that name.
QString unusedPartName(const QString& wanted, const std::vector<Part>& parts);

} // namespace tensorscope
