#include "model/health/HealthCheck.h"

#include "model/core/Limits.h"
#include "model/core/Parallel.h"
#include "model/health/FindingOrder.h"
#include "model/spec/Cursor.h"

#include <QFileInfo>

#include <algorithm>

namespace tensorscope {
namespace {

constexpr std::size_t mostSuspects = 5;
/// What opening a file and reading a record count as in a budget, so that many small ones add up too.
constexpr double costOfFile = limits::mebibyte / 4.0;
constexpr double costOfRecord = 4096;

bool holdsTensors(const Run& run)
{
    const auto isTensor = [](const auto& item) { return LoggedScan::suits(*item.second); };
    return !run.parts.empty() || std::ranges::any_of(run.logged, isTensor);
}

/// About how many bytes checking the run's tensors reads, going by the newest of each. It stops at `enough`.
double costOf(const Run& run, double enough, const Task& task)
{
    double cost = 0;
    for (const Part& part : run.parts) {
        const auto files = double(part.checkpoints.size());
        const auto fileBytes = double(part.checkpoints.back().bytes);
        if (cost + files * (costOfFile + fileBytes) > enough)
            return std::numeric_limits<double>::infinity();
        // The file may be only the index of its shards.
        double tensorBytes = 0;
        if (const auto catalog = attempt([&] { return part.checkpoints.back().catalog(task); })) {
            for (const TensorEntry& entry : (*catalog)->tensors)
                tensorBytes += double(entry.tensor.storedBytes());
        }
        cost += files * (costOfFile + std::max(fileBytes, tensorBytes));
    }
    for (const auto& item : run.logged) {
        const LoggedSeries& series = *item.second;
        if (!LoggedScan::suits(series) || cost > enough)
            continue;
        const auto newest = attempt([&] { return series.load(series.points.size() - 1); });
        const double bytes = newest && !newest->empty() ? double(newest->front().storedBytes()) : 0;
        cost += double(series.points.size()) * (costOfRecord + bytes);
    }
    return cost;
}

Finding damageFinding(const RunAddress& run, const Error& problem, Finding::Severity severity)
{
    const QString file = QFileInfo(problem.path()).fileName();
    const QString title = problem.kind() == Error::Kind::Unfinished ? Text::tr("%1 is incomplete")
                                                                    : Text::tr("%1 is not read in full");
    return {.severity = severity,
            .kind = Finding::Kind::Damaged,
            .run = run,
            .name = problem.path(),
            .title = title.arg(file.isEmpty() ? run.source : file),
            .message = problem.message()};
}

/// A tensor is held against its own files, so that a dumped activation is not lost between two checkpoints.
std::optional<std::pair<Step, Step>> stepsAroundFinding(const Finding& finding, const HealthRequest& request,
                                                        const RunAddress& saver)
{
    const Run& run = *request.snapshot.findRun(saver);
    if (const Part* own = finding.tensor ? run.findPart(finding.tensor->part) : nullptr)
        return stepsAround(*own, *finding.step);
    const auto step = checkpointStep(request.snapshot, request.workspace, finding.address(),
                                     finding.onset.value_or(*finding.step), saver);
    return step ? stepsAround(run, *step) : std::nullopt;
}

/// One finding for each file.
void addDamage(std::vector<Finding>& findings, const RunAddress& run, const std::vector<Error>& problems)
{
    std::map<QString, std::vector<const Error*>> byFile;
    for (const Error& problem : problems)
        byFile[problem.path()].push_back(&problem);
    for (const auto& [path, errors] : byFile) {
        findings.push_back(damageFinding(run, *errors.front(), Finding::Severity::Warning));
        QStringList causes;
        for (const Error* error : std::span(errors).subspan(1))
            causes << error->cause();
        findings.back().message += alsoText(causes);
    }
}

/// A model has a histogram for each weight, and they fail together: one finding for each step.
void foldHistograms(std::vector<Finding>& findings)
{
    std::map<std::tuple<Finding::Severity, StepUnit, Step>, std::size_t> hosts;
    std::vector<Finding> kept;
    for (Finding& finding : findings) {
        const std::size_t place =
            finding.isOnHistogram
                ? hosts.try_emplace({finding.severity, finding.unit, *finding.step}, kept.size())
                      .first->second
                : kept.size();
        if (place == kept.size())
            kept.push_back(std::move(finding));
        else
            kept[place].related << finding.name;
    }
    for (const auto& [moment, place] : hosts)
        kept[place].message += alsoText(kept[place].related);
    findings = std::move(kept);
}

void addSourceFindings(std::vector<Finding>& findings, const Source& source)
{
    const RunAddress nowhere{source.spec.name, {}};
    if (source.failure) {
        findings.push_back(damageFinding(nowhere, *source.failure, Finding::Severity::Error));
        findings.back().title = Text::tr("%1 cannot be read").arg(source.spec.name);
    }
    addDamage(findings, nowhere, source.problems);
    if (source.passedOver.empty())
        return;

    Finding skipped{.kind = Finding::Kind::Skipped, .run = nowhere, .name = source.passedOver.front().path};
    QStringList reasons;
    for (const PassedOver& file : source.passedOver) {
        reasons << Text::tr("%1 (%2)").arg(QFileInfo(file.path).fileName(), file.reason);
        skipped.related << file.path;
    }
    skipped.related.removeFirst();
    skipped.title = Text::tr("%1 was skipped").arg(QFileInfo(skipped.name).fileName());
    skipped.message = Text::tr("skipped %1").arg(shortList(reasons));
    findings.push_back(std::move(skipped));
}

} // namespace

HealthReport HealthCheck::run(const HealthRequest& request, const Task& task,
                              const std::function<void(HealthReport)>& curvesChecked)
{
    const std::vector<RunEntry> runs = request.snapshot.runsMatching(request.runs);
    std::erase_if(m_runs, [&](const auto& item) { return !request.snapshot.findRun(item.first); });
    m_drift.prune();

    std::vector<std::pair<const RunEntry*, RunMemory*>> changed;
    for (const RunEntry& entry : runs) {
        RunMemory& memory = m_runs[entry.address];
        if (memory.scannedRun.lock() != entry.run)
            changed.emplace_back(&entry, &memory);
    }
    parallelFor(std::ssize(changed), task, [&](std::int64_t index) {
        const auto [entry, memory] = changed[index];
        memory->onCurves = curveFindings(*entry, memory->curves, task.quiet());
        memory->scannedRun = entry->run;
    });

    std::int64_t unreadRuns = 0;
    auto budget = double(request.budget.value_or(0));
    bool hasPublished = !curvesChecked;
    for (const RunEntry& entry : runs) {
        task.throwIfStopped();
        RunMemory& memory = m_runs[entry.address];
        const double cost = request.budget ? costOf(*entry.run, budget, task.quiet()) : 0;
        if (cost > budget || !holdsTensors(*entry.run)) {
            unreadRuns += cost > budget;
            memory.checkpoints.reset();
            memory.onLogged.clear();
            continue;
        }
        budget -= cost;
        if (!memory.checkpoints && !std::exchange(hasPublished, true))
            curvesChecked(report(request, runs, task));
        checkTensors(request.snapshot, entry, task);
    }

    HealthReport result = report(request, runs, task);
    result.unreadRuns = unreadRuns;
    return result;
}

void HealthCheck::checkTensors(const Snapshot& snapshot, const RunEntry& run, const Task& task)
{
    RunMemory& memory = m_runs[run.address];
    auto files = filesOf(*run.run);
    if (!memory.checkpoints || files != memory.files) {
        memory.checkpoints = checkpointHealth(snapshot, run, m_drift, task);
        memory.files = std::move(files);
    }

    std::vector<Finding> findings;
    std::vector<Error> problems;
    for (const auto& item : run.run->logged) {
        if (!LoggedScan::suits(*item.second))
            continue;
        const TensorAddress address{run.address.source, run.address.run, {}, item.first};
        auto found = attempt([&] { return memory.logged[item.first].update(address, *item.second, task); });
        if (found)
            std::ranges::move(*found, std::back_inserter(findings));
        else
            problems.push_back(found.error());
    }
    foldHistograms(findings);
    addDamage(findings, run.address, problems);
    memory.onLogged = std::move(findings);
}

void HealthCheck::addSuspects(Finding& finding, const HealthRequest& request) const
{
    const bool hasCause = finding.kind == Finding::Kind::Spike || finding.kind == Finding::Kind::Exploded
                       || (finding.kind == Finding::Kind::Nonfinite && !finding.isByDesign);
    if (!hasCause || !finding.step)
        return;
    const auto saver =
        finding.isOnCurve ? checkpointRunOf(request.snapshot, request.workspace, finding.run) : finding.run;
    if (!saver)
        return;
    const auto around = stepsAroundFinding(finding, request, *saver);
    if (!around)
        return;
    const TensorAddress whole{saver->source, saver->run};
    finding.sides = Sides{{whole, around->first}, {whole, around->second}};
    const auto memory = m_runs.find(*saver);
    if (!finding.isOnCurve || memory == m_runs.end() || !memory->second.checkpoints)
        return;
    if (const std::optional<Drift>& drift = memory->second.checkpoints->drift) {
        finding.suspects = suspectsAt(*drift, around->second);
        if (areAllBroken(finding.suspects)) {
            finding.message +=
                Text::tr("; every weight that trains holds NaN or Inf by the next checkpoint (%1)")
                    .arg(stepText(around->second, drift->unit));
            finding.suspects.clear();
        }
        finding.suspects.resize(std::min(finding.suspects.size(), mostSuspects));
    }
}

HealthReport HealthCheck::report(const HealthRequest& request, const std::vector<RunEntry>& runs,
                                 const Task& task) const
{
    std::vector<Finding> findings;
    for (const RunEntry& entry : runs) {
        const RunMemory& memory = m_runs.at(entry.address);
        std::ranges::copy(memory.onCurves, std::back_inserter(findings));
        std::ranges::copy(memory.onLogged, std::back_inserter(findings));
        if (memory.checkpoints) {
            std::ranges::copy(memory.checkpoints->findings, std::back_inserter(findings));
            addDamage(findings, entry.address, memory.checkpoints->problems);
        }
    }
    for (Finding& finding : findings) {
        task.throwIfStopped();
        addSuspects(finding, request);
    }
    for (const SourcePointer& source : request.snapshot.sources)
        addSourceFindings(findings, *source);
    sortFindings(findings, request.snapshot, request.workspace, task);
    return {std::move(findings)};
}

} // namespace tensorscope
