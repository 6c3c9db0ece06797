#include "model/health/TensorRules.h"

#include "model/core/Names.h"
#include "model/core/Numbers.h"
#include "model/curves/summaries/LoggedHistogram.h"
#include "model/health/DeadChannels.h"
#include "model/health/FindingGroups.h"
#include "model/tensor/Statistics.h"

#include <QSet>

#include <algorithm>

namespace tensorscope {
namespace {

/// With more frozen layers than this, they are one finding: a frozen backbone.
constexpr std::size_t mostFrozenLayers = 4;

/// What frameworks save among the weights, which never trains and may hold an infinity by design.
bool isUntrained(const QString& name)
{
    const TensorMeaning meaning = meaningOfTensor(name);
    return meaning == TensorMeaning::Constant || meaning == TensorMeaning::Bookkeeping;
}

/// The tensor that a finding is about.
struct Examined {
    QString name;
    QString label;
    TensorAddress address;
};

Examined subjectOf(const DriftRow& row)
{
    return {row.name, row.label, row.address};
}

Finding findingOn(Finding::Kind kind, const Examined& subject, std::optional<Step> step)
{
    return {.kind = kind,
            .run = subject.address.runAddress(),
            .name = subject.name,
            .label = subject.label,
            .step = step,
            .tensor = subject.address};
}

Finding nonfiniteFinding(const Examined& subject, std::optional<Step> step, StepUnit unit, std::int64_t count,
                         std::int64_t size)
{
    Finding finding = findingOn(Finding::Kind::Nonfinite, subject, step);
    finding.unit = unit;
    finding.isByDesign = isUntrained(subject.name);
    finding.severity = finding.isByDesign ? Finding::Severity::Note : Finding::Severity::Error;
    finding.title = Text::tr("%1 holds NaN or Inf").arg(subject.label);
    finding.message = Text::tr("%1 holds NaN or Inf in %2 of its %3 values")
                          .arg(subject.label, groupedText(count), groupedText(size));
    if (step)
        finding.message += Text::tr(", first at %1").arg(stepText(step, unit));
    if (meaningOfTensor(subject.name) == TensorMeaning::Bookkeeping)
        finding.message += Text::tr("; it is the trainer's own record, and no weight");
    return finding;
}

std::optional<Finding> nonfiniteIn(const Tensor& tensor, const Examined& subject, std::optional<Step> step,
                                   StepUnit unit, const Task& task)
{
    if (!tensor.isNumeric())
        return std::nullopt;
    const Statistics statistics = statisticsOf(tensor, task);
    if (statistics.nan + statistics.inf == 0)
        return std::nullopt;
    return nonfiniteFinding(subject, step, unit, statistics.nan + statistics.inf, tensor.size());
}

/// Frameworks put a histogram's edges between the extremes of its values, so one NaN or Inf spoils them.
std::optional<Finding> nonfiniteInHistogram(const Tensor& buckets, const Examined& subject, Step step,
                                            StepUnit unit)
{
    if (!LoggedHistogram(buckets).isBroken())
        return std::nullopt;
    Finding finding = findingOn(Finding::Kind::Nonfinite, subject, step);
    finding.unit = unit;
    finding.isByDesign = isUntrained(subject.name);
    finding.severity = finding.isByDesign ? Finding::Severity::Note : Finding::Severity::Error;
    finding.title = Text::tr("%1 holds NaN or Inf").arg(subject.label);
    finding.isOnHistogram = true;
    finding.message = Text::tr("the histogram %1 is of values with NaN or Inf, first at %2")
                          .arg(subject.label, stepText(step, unit));
    return finding;
}

std::optional<Finding> nonfiniteOverSteps(const Drift& drift, const DriftRow& row)
{
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const DriftCell cell = row.cells[column];
        const std::int64_t size = elementCount(row.shape);
        if (cell.nonfiniteBefore > 0)
            return nonfiniteFinding(subjectOf(row), cell.from, drift.unit, cell.nonfiniteBefore, size);
        if (cell.nonfiniteAfter > 0) {
            const Step step = drift.steps[column + 1];
            return nonfiniteFinding(subjectOf(row), step, drift.unit, cell.nonfiniteAfter, size);
        }
    }
    return std::nullopt;
}

std::optional<Finding> deadIn(const Tensor& tensor, bool isKernel, AxisOrder order, const Examined& subject,
                              std::optional<Step> step, const Task& task)
{
    // An embedding's padding row is 0 by design.
    if (meaningOfTensor(subject.name) != TensorMeaning::Unknown)
        return std::nullopt;
    const std::optional<DeadChannels> found = findDeadChannels(tensor, isKernel, order, task);
    if (!found)
        return std::nullopt;

    QStringList indexes;
    for (const std::int64_t channel : found->dead)
        indexes << QString::number(channel);
    Finding finding = findingOn(Finding::Kind::Dead, subject, step);
    // Sound networks with ReLUs have a few.
    finding.severity =
        2 * indexes.size() >= found->channels ? Finding::Severity::Warning : Finding::Severity::Note;
    finding.title = Text::tr("%1 has dead channels").arg(subject.label);
    finding.message = Text::tr("%1 is all 0 in %2 of its %3 channels on axis %4 (%5)")
                          .arg(subject.label, groupedText(indexes.size()), groupedText(found->channels),
                               QString::number(found->axis), shortList(indexes, 5));
    return finding;
}

bool isTrainedWeight(const Run& run, const DriftRow& row)
{
    return row.role == Role::Trainable && !isInteger(row.dtype) && row.dtype != DType::String
        && elementCount(row.shape) > 1 && run.findPart(row.address.part)->kind == Part::Kind::Model
        && !isUntrained(row.name);
}

std::vector<Finding> frozenFindings(const Run& run, const Drift& drift)
{
    using enum DriftCell::Kind;
    std::map<QString, std::vector<const DriftRow*>, NaturalOrder> layers;
    std::vector<const DriftRow*> all;
    bool othersTrain = false;
    for (const DriftRow& row : drift.rows) {
        if (!isTrainedWeight(run, row))
            continue;
        const std::vector<DriftCell> cells = row.cells.all();
        const auto count = [&](DriftCell::Kind kind) {
            return std::ranges::count(cells, kind, &DriftCell::kind);
        };
        othersTrain |= count(Moved) > 0;
        if (count(Frozen) > 0 && count(Frozen) + count(Missing) == std::ssize(cells)) {
            const qsizetype leaf = std::max(row.name.lastIndexOf('.'), row.name.lastIndexOf('/'));
            layers[row.name.left(leaf + 1)].push_back(&row);
            all.push_back(&row);
        }
    }
    if (!othersTrain)
        return {};
    if (layers.size() > mostFrozenLayers)
        layers = {{QString(), all}};

    std::vector<Finding> findings;
    for (const auto& [layer, rows] : layers) {
        const DriftRow* kernel =
            std::ranges::max(rows, {}, [](const DriftRow* row) { return row->shape.size(); });
        Finding finding = findingOn(Finding::Kind::Frozen, subjectOf(*kernel), std::nullopt);
        finding.severity = Finding::Severity::Warning;
        for (const DriftRow* row : rows) {
            if (row == kernel)
                continue;
            finding.related << row->name;
            finding.relatedLabels << row->label;
        }
        finding.title = Text::tr("%1 never changes").arg(kernel->label);
        finding.message = Text::tr("%1 never changes from %2 to %3, while other tensors train")
                              .arg(kernel->label, stepText(drift.steps.front(), drift.unit),
                                   stepText(drift.steps.back(), drift.unit))
                        + alsoText(finding.relatedLabels);
        findings.push_back(std::move(finding));
    }
    return findings;
}

void noteProblem(std::vector<Error>& problems, const Error& problem)
{
    if (problem.kind() == Error::Kind::Changed)
        throw Error(problem);
    problems.push_back(problem);
}

/// NaNs over the steps. `measured` gains the tensors that need no other look for them.
void checkDrift(const Drift& drift, QSet<QString>& measured, CheckpointHealth& health)
{
    addOnce(health.problems, drift.problems);
    for (const DriftRow& row : drift.rows) {
        if (measured.contains(row.name))
            continue;
        const std::optional<Finding> finding = nonfiniteOverSteps(drift, row);
        if (finding)
            health.findings.push_back(*finding);
        const DriftCell::Kind newest = row.cells[row.cells.size() - 1].kind;
        if (finding || (newest != DriftCell::Kind::Missing && newest != DriftCell::Kind::Reshaped))
            measured << row.name;
    }
}

/// Dead channels in each part's newest checkpoint, and NaNs in those tensors that the drift did not measure.
void checkNewest(const RunEntry& run, const RunState& state, const QSet<QString>& measured,
                 CheckpointHealth& health, const Task& task)
{
    std::vector<Error> problems;
    for (const Error& failure : state.failures)
        noteProblem(problems, failure);
    for (const ScannedPart& part : state.parts) {
        for (const Error& problem : part.catalog->problems)
            noteProblem(problems, problem);
    }

    for (const NamedTensor& named : state.tensors) {
        task.throwIfStopped();
        const ScannedPart& part = state.parts[named.part];
        const TensorEntry& entry = state.entry(named);
        const Examined subject{
            named.name, named.label, {run.address.source, run.address.run, part.name, entry.name}};
        const std::optional<Step> step = part.checkpoint.step;
        const bool isDump = entry.name.isEmpty() || run.run->findPart(part.name)->kind == Part::Kind::Array;
        const auto keep = [&](const std::optional<Finding>& finding) {
            if (finding)
                health.findings.push_back(*finding);
        };
        const Result<void> checked = attempt([&] {
            if (!measured.contains(named.name))
                keep(nonfiniteIn(entry.tensor, subject, step, part.checkpoint.unit, task.quiet()));
            if (isDump || entry.role == Role::Trainable)
                keep(deadIn(entry.tensor, !isDump, part.catalog->axisOrder, subject, step, task));
        });
        if (!checked)
            noteProblem(problems, checked.error());
    }
    addOnce(health.problems, problems);
}

} // namespace

CheckpointHealth checkpointHealth(const Snapshot& snapshot, const RunEntry& run, DriftCache& cache,
                                  const Task& task)
{
    CheckpointHealth health;
    QSet<QString> measured;
    if (hasDrift(*run.run)) {
        health.drift = measureDrift(snapshot, {run.address}, cache, task);
        checkDrift(*health.drift, measured, health);
        if (const QStringList& unlike = health.drift->unlikeParts; !unlike.isEmpty())
            checkDrift(
                measureDrift(snapshot, {.run = run.address, .leadingPart = unlike.front()}, cache, task),
                measured, health);
    }
    const RunState newest = runStateAt(*run.run, std::nullopt, task.quiet());
    checkNewest(run, newest, measured, health, task);
    health.findings = groupedByStep(std::move(health.findings), *run.run, newest);
    if (health.drift)
        std::ranges::move(frozenFindings(*run.run, *health.drift), std::back_inserter(health.findings));
    return health;
}

std::vector<Finding> LoggedScan::update(const TensorAddress& address, const LoggedSeries& series,
                                        const Task& task)
{
    const Examined subject{address.name, address.name, address};
    const auto& points = series.points;
    const bool hasOnlyGrown = m_scanned > 0 && m_scanned <= points.size()
                           && points[m_scanned - 1].source == m_lastScanned.source
                           && points[m_scanned - 1].offset == m_lastScanned.offset;
    if (!hasOnlyGrown)
        *this = {};

    for (; m_scanned < points.size(); m_lastScanned = points[m_scanned++]) {
        task.throwIfStopped();
        const bool isNewest = m_scanned + 1 == points.size();
        if (m_nonfinite && !isNewest)
            continue;
        const Step step = points[m_scanned].step;
        for (const Tensor& tensor : series.load(m_scanned)) {
            const bool isHistogram = series.kind == SeriesKind::Histogram;
            if (!m_nonfinite) {
                m_nonfinite = isHistogram ? nonfiniteInHistogram(tensor, subject, step, series.unit)
                                          : nonfiniteIn(tensor, subject, step, series.unit, task.quiet());
            }
            if (isNewest && !isHistogram)
                m_dead = deadIn(tensor, false, AxisOrder::Unknown, subject, step, task);
        }
    }

    std::vector<Finding> findings;
    for (const std::optional<Finding>& finding : {m_nonfinite, m_dead}) {
        if (finding)
            findings.push_back(*finding);
    }
    return findings;
}

} // namespace tensorscope
