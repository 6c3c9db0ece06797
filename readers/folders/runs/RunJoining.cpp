#include "readers/folders/runs/RunJoining.h"

#include "readers/folders/runs/PartGrouping.h"

#include <QSet>

namespace tensorscope {
namespace {

bool isConsoleLog(const LogPointer& log)
{
    return log->format().logKind == LogKind::Console;
}

/// Two runs that have one of these in common are different trainings, or different phases of one.
QSet<QString> kindsOfLogs(const RunPlan& plan)
{
    QSet<QString> kinds;
    for (const LogPointer& log : plan.logs) {
        if (log->format().logKind == LogKind::Table)
            kinds << fileNameOf(log->path());
        else if (!isConsoleLog(log))
            kinds << log->format().name;
    }
    return kinds;
}

template <class T>
void appendAll(std::vector<T>& items, const std::vector<T>& more)
{
    items.insert(items.end(), more.begin(), more.end());
}

} // namespace

void joinRuns(const QString& target, const QStringList& folders, RunPlans& plans)
{
    QSet<QString> kinds = plans.contains(target) ? kindsOfLogs(plans[target]) : QSet<QString>();
    QStringList members;
    for (const QString& folder : folders) {
        const auto found = plans.find(folder);
        if (folder == target || found == plans.end() || !found->second.trackerId.isEmpty()
            || std::ranges::any_of(found->second.logs, isTrackersLog))
            continue;
        const QSet<QString> own = kindsOfLogs(found->second);
        if (kinds.intersects(own))
            return;
        kinds.unite(own);
        members << folder;
    }
    for (const QString& folder : members) {
        RunPlan member = std::move(plans.extract(folder).mapped());
        RunPlan& plan = plans[target];
        plan.joinedFolders << folder << member.joinedFolders;
        appendAll(plan.logs, member.logs);
        appendAll(plan.summaries, member.summaries);
        plan.hparams.merge(member.hparams);
        if (member.spelling.tagOf)
            plan.spelling = member.spelling;
    }
}

std::vector<PassedOver> removeNeedlessConsoleLogs(RunPlans& plans)
{
    std::set<QString> better;
    for (const auto& [name, plan] : plans) {
        if (!std::ranges::all_of(plan.logs, isConsoleLog))
            better.insert(name);
    }
    std::vector<PassedOver> removed;
    for (auto run = plans.begin(); run != plans.end();) {
        // A job's output often lies in a folder of its own, in the training's.
        const bool isInRun = run->first != u"." && better.contains(folderOf(run->first))
                          && matchesAnyPattern(fileNameOf(run->first), {"log", "logs", "slurm*"});
        const auto isNeedless = [&](const LogPointer& log) {
            if (!isConsoleLog(log) || !(isInRun || holdsAnyOf(run->first, better)))
                return false;
            removed.push_back(
                {log->path(), Text::tr("a console log beside other logs; open it by itself for its curves")});
            return true;
        };
        const bool isEmptied = std::erase_if(run->second.logs, isNeedless) > 0 && run->second.logs.empty();
        run = isEmptied ? plans.erase(run) : std::next(run);
    }
    return removed;
}

} // namespace tensorscope
