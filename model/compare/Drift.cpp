#include "model/compare/Drift.h"

#include "model/compare/DriftBuilder.h"

#include <QElapsedTimer>

#include <algorithm>

namespace tensorscope {
namespace {

constexpr int driftProgressMilliseconds = 200;

/// The trainer's own files of that step, but for those that cannot be read.
std::vector<const Checkpoint*> stateBeside(const Run& run, const Checkpoint& checkpoint, DriftCache& cache,
                                           std::vector<Error>& problems, const Task& task)
{
    std::vector<const Checkpoint*> files;
    for (const Part& part : run.parts) {
        const Checkpoint& other = part.nearest(checkpoint.step);
        if (part.kind != Part::Kind::TrainingState || other.step != checkpoint.step)
            continue;
        const auto contents = attempt([&] { return cache.contentsOf(other, task); });
        if (!contents && contents.error().kind() == Error::Kind::Changed)
            throw Error(contents.error());
        if (!contents)
            addOnce(problems, {contents.error()});
        else if (std::ranges::count(*contents->tensors, Role::Optimizer, &DriftCache::Listed::role) > 0)
            files.push_back(&other);
    }
    return files;
}

/// Drops the rows that the measure says nothing of, such as a bias's stable rank.
void dropEmptyRows(Drift& drift)
{
    const bool hadRows = !drift.rows.empty();
    std::erase_if(drift.rows, [](const DriftRow& row) {
        return std::ranges::all_of(
            row.cells.all(), [](const DriftCell& cell) { return cell.kind == DriftCell::Kind::Missing; });
    });
    if (!hadRows || !drift.rows.empty())
        return;
    throw drift.problems.empty() ? Error(
        Text::tr("there is no Adam update to show: that takes a PyTorch optimizer's state, saved with "
                 "the weights or beside them"))
                                 : drift.problems.front();
}

} // namespace

QString driftKindName(DriftCell::Kind kind, DriftMeasure measure)
{
    static const QStringList names{"missing",  "frozen",    "changed",  "reset",
                                   "exploded", "nonfinite", "reshaped", "zero"};
    return kind == DriftCell::Kind::Moved && measure != DriftMeasure::Change ? "finite" : names[int(kind)];
}

QString driftKindText(DriftCell::Kind kind, DriftMeasure measure)
{
    if (kind == DriftCell::Kind::Moved && measure != DriftMeasure::Change)
        return Text::tr("undefined");
    const QStringList texts{Text::tr("no data"),  Text::tr("frozen"),   Text::tr("changed"),
                            Text::tr("reset"),    Text::tr("exploded"), Text::tr("NaN or Inf"),
                            Text::tr("reshaped"), Text::tr("all 0")};
    return texts[int(kind)];
}

std::size_t Drift::columnAt(std::optional<Step> step) const
{
    if (!step)
        return columns() - 1;
    if (isOfIntervals())
        return std::lower_bound(steps.begin() + 1, steps.end() - 1, *step) - steps.begin() - 1;
    return std::ranges::min_element(steps, {}, [&](Step own) { return stepDistance(own, *step); })
         - steps.begin();
}

bool hasDrift(const Run& run)
{
    return std::ranges::any_of(run.parts, [](const Part& part) { return part.checkpoints.size() > 1; });
}

QString unlikePartsText(const Drift& drift)
{
    if (drift.unlikeParts.isEmpty())
        return {};
    const QString text = drift.unit == StepUnit::Epochs
                           ? Text::tr("left out, as they do not count epochs: %1")
                           : Text::tr("left out, as they count epochs: %1");
    return text.arg(shortList(drift.unlikeParts));
}

std::vector<std::shared_ptr<const void>> filesOf(const Run& run)
{
    std::vector<std::shared_ptr<const void>> files;
    for (const Part& part : run.parts) {
        for (const Checkpoint& checkpoint : part.checkpoints)
            files.push_back(checkpoint.contents);
    }
    return files;
}

Drift measureDrift(const Snapshot& snapshot, const DriftRequest& request, DriftCache& cache, const Task& task,
                   const std::function<void(const Drift&)>& progressed)
{
    const RunEntry run = snapshot.entry(request.run);
    if (request.measure == DriftMeasure::Change && !hasDrift(*run.run))
        throw Error(
            Text::tr("drift needs a folder with checkpoints of at least two steps; with --measure, one "
                     "checkpoint will do"),
            run.run->folder);

    const Task quiet = task.quiet();
    DriftBuilder builder(run, request, cache, quiet);
    const DriftBuilder::Work& work = builder.work();

    QElapsedTimer sinceProgress;
    sinceProgress.start();
    std::map<const Part*, const Checkpoint*> lastRead;
    for (std::size_t done = 0; done < work.size(); ++done) {
        task.throwIfStopped();
        task.report(double(done), double(work.size()));
        const Part& part = *work[done].first;
        const Checkpoint& checkpoint = *work[done].second;
        std::optional<std::vector<std::size_t>> positions = builder.addRows(part, checkpoint);
        if (!positions)
            continue;
        const Checkpoint* earlier = std::exchange(lastRead[&part], &checkpoint);
        DriftCache::Request wanted{request.measure, part.kind, checkpoint, {}, std::move(*positions)};
        if (request.measure == DriftMeasure::Change && !earlier)
            continue;
        if (request.measure == DriftMeasure::Change)
            wanted.others = {earlier};
        else if (request.measure == DriftMeasure::AdamUpdate)
            wanted.others = stateBeside(*run.run, checkpoint, cache, builder.problems(), quiet);

        const auto show = [&](const DriftCache::Measures& measures, double share) {
            builder.addCells(part, earlier, checkpoint, measures);
            task.report(double(done) + share, double(work.size()));
            if (progressed && sinceProgress.hasExpired(driftProgressMilliseconds)) {
                progressed(builder.drift());
                sinceProgress.start();
            }
        };
        builder.addCells(part, earlier, checkpoint, cache.measure(wanted, quiet, show));
    }
    Drift drift = std::move(builder.drift());
    if (request.measure == DriftMeasure::AdamUpdate)
        dropEmptyRows(drift);
    return drift;
}

} // namespace tensorscope
