#pragma once

#include "model/curves/DerivedCurves.h"
#include "model/curves/RunTable.h"

namespace tensorscope {

/// Makes tables of runs. It keeps each run's results for as long as the run stays the same, so that sorting,
/// filtering and grouping read no curve again. One worker at a time may use it.
class RunTableSource {
public:
    /// A group's row leaves out its `hidden` runs, as its curve does, unless they are all that it has.
    RunTable table(const ShownRuns& runs, const CurveSpec& spec, const Task& task = {},
                   const std::set<RunAddress>& hidden = {});

private:
    struct Results {
        TableCell lowest;
        TableCell highest;
        TableCell last;
        int trend = 0;
    };

    const Results& resultsOf(const RunPointer& run, const QString& tag, const Task& task);
    void addResults(RunTable& table, const QString& tag, const CurveSpec& spec, const Task& task);

    QStringList m_definitions;
    DerivedCurves m_derived;
    std::map<std::weak_ptr<const Run>, std::map<QString, Results>, std::owner_less<>> m_kept;
};

/// What `spec.sweep.sort` may be, for a table of those hyperparameters and tags.
QStringList sortKeysOf(const CurveSpec& spec, const QStringList& hparams, const QStringList& tags);

} // namespace tensorscope
