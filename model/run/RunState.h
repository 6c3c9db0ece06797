#pragma once

#include "model/run/Snapshot.h"

// What a run had saved at one step, and how the names on a command line find it.
namespace tensorscope {

struct ScannedPart {
    QString name;
    Checkpoint checkpoint;
    CatalogPointer catalog;
};

struct NamedTensor {
    /// As `ls` lists it.
    QString name;
    /// The same, with the name that users know in place of an obscure one.
    QString label;
    /// Indexes into `RunState::parts`, and into that part's tensors.
    std::size_t part;
    std::size_t entry;
};

struct RunState {
    /// The main part comes first.
    std::vector<ScannedPart> parts;
    /// Where several parts hold named tensors, each name begins with its part's: `model_fine/0`.
    std::vector<NamedTensor> tensors;
    /// Parts that could not be scanned at all. Lesser damage is in the catalogs.
    std::vector<Error> failures;

    const TensorEntry& entry(const NamedTensor& tensor) const;
};

/// Whether two last steps are near enough to count the same thing, whatever their units are said to be.
bool endAlike(Step end, Step otherEnd);
/// By their units, or else by their ends.
bool countAlike(const Part& part, const Part& other);

/// The steps of the run's checkpoints, or of its dumped arrays if it has nothing else.
std::vector<Step> savedSteps(const Run& run);

/// What people call a tensor that `ls` lists as `name`.
QString labelOf(const QString& name, const TensorEntry& entry);

/// Every part that was saved at exactly `step`, and those that have no step. With no step given, each
/// part's newest, or the final model in place of the checkpoints. Throws if the step is unknown.
RunState runStateAt(const Run& run, std::optional<Step> step, const Task& task = {});

/// The one run with checkpoints that `pattern` means; with no pattern, the only one.
/// The run of a checkpoint folder may be called by the folder's name alone.
RunEntry checkpointRun(const Snapshot& snapshot, const QString& pattern);
/// The part so named, or the main one for no name.
const Part& partNamed(const Run& run, const QString& name);
/// The same, but with neither a name nor a step, the final model if there is one.
const Part& partAt(const Run& run, const QString& name, std::optional<Step> step);
/// The checkpoint at exactly `step`, or the newest for none.
const Checkpoint& checkpointAt(const Part& part, std::optional<Step> step);

/// The tensor or logged tag that `name` means, in a run that fits `runPattern`.
TensorAddress findTensor(const Snapshot& snapshot, const QString& name, const QString& runPattern,
                         std::optional<Step> step, const Task& task = {});
/// A name for which findTensor() gives that address.
QString commandLineName(const TensorAddress& address);

} // namespace tensorscope
