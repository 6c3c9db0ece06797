#pragma once

#include "model/catalog/Catalog.h"
#include "model/run/LoggedSeries.h"
#include "model/run/Series.h"

namespace tensorscope {

/// One saved file, or one set of shards. It is scanned when first needed; copies share the scan.
struct Checkpoint {
    QString path;
    std::optional<Step> step;
    StepUnit unit = StepUnit::Iterations;
    /// A rewritten file gets a new one, so the pointer also tells whether anything made from it is current.
    std::shared_ptr<const Lazy<Catalog>> contents;
    /// As its files were found: their size together, and the latest change, in nanoseconds since 1970.
    std::int64_t bytes = 0;
    std::int64_t modified = 0;

    /// Reads the file's index, unless it is held or was used lately (`CatalogCache`). Errors name the file.
    CatalogPointer catalog(const Task& task = {}) const;
};

/// The files that hold one thing over time: `model_fine_*.npy`, `conv0/step_*.npy`, or a lone `best.pt`.
struct Part {
    /// What it seems to be, going by its name and format; most telling first.
    enum class Kind { Model, Array, Graph, TrainingState };

    /// Never empty, and unique in its run.
    QString name;
    Kind kind = Kind::Model;
    /// Never empty. Either one without a step, or in order of their distinct steps.
    std::vector<Checkpoint> checkpoints;
    /// The model that was saved beside the numbered checkpoints when the training ended. It has no step.
    bool isFinal = false;

    /// The newest for no step.
    const Checkpoint& nearest(std::optional<Step> step) const;
};

/// What was logged: by one file, or by all of a run's.
struct Log {
    /// No series is empty.
    std::map<QString, Series, NaturalOrder> scalars;
    std::map<QString, std::shared_ptr<const LoggedSeries>, NaturalOrder> logged;
    Properties hparams;
};

struct Run : Log {
    /// The folder's path from the opened one; `.` for that folder itself, or for an opened file.
    QString name;
    QString folder;
    /// The folders of the logs that its curves come from.
    QStringList curveFolders;
    std::vector<Part> parts;
    /// For checkpoints with no curves of their own: the runs of this source whose curves go with them.
    QStringList curveRuns;
    /// The lowest and highest step of anything in it. Set by updateStepRange().
    std::optional<std::pair<Step, Step>> stepRange;

    const Part* findPart(const QString& partName) const;
    /// The part that stands for the run, such as a NeRF's fine network; null if it has none.
    const Part* mainPart() const;
    /// What stands for the run where no step is asked for; null if it has no such part.
    const Part* finalPart() const;
    /// Of all its parts, ascending and distinct.
    std::vector<Step> checkpointSteps() const;
    void updateStepRange();
};

using RunPointer = std::shared_ptr<const Run>;

} // namespace tensorscope
