#include "readers/folders/runs/RunAssembler.h"

#include "model/core/Parallel.h"
#include "readers/Secrets.h"
#include "readers/folders/runs/LogJoining.h"
#include "readers/folders/runs/LogSplitting.h"
#include "readers/folders/runs/RunLinking.h"
#include "readers/folders/runs/TrackedRuns.h"

namespace tensorscope {
namespace {

bool isSameCheckpoint(const Checkpoint& left, const Checkpoint& right)
{
    return left.contents == right.contents && left.step == right.step;
}

bool isSamePart(const Part& left, const Part& right)
{
    return left.name == right.name && left.kind == right.kind && left.isFinal == right.isFinal
        && std::ranges::equal(left.checkpoints, right.checkpoints, isSameCheckpoint);
}

bool isSamePlan(const RunPlan& left, const RunPlan& right)
{
    return left.logs == right.logs && left.tracked == right.tracked && left.summaries == right.summaries
        && left.spelling == right.spelling && left.hparams == right.hparams && left.settings == right.settings
        && left.curveRuns == right.curveRuns && std::ranges::equal(left.parts, right.parts, isSamePart);
}

RunPointer assembleRun(const QString& name, const RunPlan& plan)
{
    auto run = std::make_shared<Run>();
    run->name = name;
    run->folder = plan.folder;
    run->parts = plan.parts;
    run->curveRuns = plan.curveRuns;
    joinLogs(plan, *run);

    // A resumed run logs its graph and its hyperparameters again, and the newest count.
    std::map<QString, Part> loggedParts;
    for (const auto& log : plan.logs) {
        const LogContents& contents = *log->contents();
        for (const auto& [key, value] : contents.hparams)
            run->hparams[key] = value;
        for (const Part& part : contents.parts)
            loggedParts[part.name] = part;
    }
    for (auto& [partName, part] : loggedParts) {
        part.name = unusedPartName(partName, run->parts);
        run->parts.push_back(std::move(part));
    }
    for (const auto& tracked : plan.tracked) {
        for (const auto& [key, value] : tracked->hparams)
            run->hparams[key] = value;
    }
    for (const auto& settings : plan.settings)
        run->hparams.insert(settings->begin(), settings->end());
    for (const auto& [key, value] : plan.hparams)
        run->hparams[key] = value;
    removeSecrets(run->hparams);
    run->updateStepRange();
    return run;
}

} // namespace

void RunAssembler::assemble(const RunPlans& planned, const std::vector<LogPointer>& databases, Source& source)
{
    const std::optional<RunPlans> tracked = withTrackedRuns(planned, databases, source);
    const std::optional<RunPlans> split = withRivalLogsApart(tracked ? *tracked : planned);
    const RunPlans& plans = split ? *split : tracked ? *tracked : planned;
    std::vector<const RunPlans::value_type*> stale;
    for (const auto& named : plans) {
        const auto& [name, plan] = named;
        const Assembled& earlier = m_runs[name];
        const bool isCurrent = earlier.run && isSamePlan(earlier.plan, plan)
                            && std::ranges::equal(earlier.contents, plan.logs, {}, {}, &LogFile::contents);
        if (!isCurrent)
            stale.push_back(&named);
    }
    std::vector<Assembled> fresh(stale.size());
    parallelFor(std::ssize(stale), {}, [&](std::int64_t index) {
        const auto& [name, plan] = *stale[index];
        fresh[index] = {plan, {}, assembleRun(name, plan)};
        for (const auto& log : plan.logs)
            fresh[index].contents.push_back(log->contents());
    });
    for (std::size_t index = 0; index < stale.size(); ++index)
        m_runs[stale[index]->first] = std::move(fresh[index]);
    if (m_runs.size() > std::ssize(plans))
        m_runs.removeIf([&](QHash<QString, Assembled>::iterator run) { return !plans.contains(run.key()); });

    for (const auto& [name, plan] : plans)
        source.runs.push_back(m_runs[name].run);
    for (const LogPointer& database : databases)
        std::ranges::copy(database->contents()->problems, std::back_inserter(source.problems));
    for (const auto& [name, plan] : planned) {
        for (const auto& log : plan.logs)
            std::ranges::copy(log->contents()->problems, std::back_inserter(source.problems));
    }
}

} // namespace tensorscope
