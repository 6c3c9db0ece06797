#include "readers/folders/runs/LogSplitting.h"

#include "readers/folders/runs/LogJoining.h"
#include "readers/folders/runs/LogNames.h"

#include <QRegularExpression>
#include <QSet>

namespace tensorscope {
namespace {

struct NamedLog {
    LogPointer log;
    LogName name;
    /// Its folder, and the words of its name that say whose it is.
    QString owner;
    /// `seed#` of `seed1.csv`.
    QString family;
    const Series* longest = nullptr;
};

bool mayHaveRival(const LogPointer& log)
{
    return log->format().logKind == LogKind::Table || log->format().logKind == LogKind::Console;
}

NamedLog namedLog(const LogPointer& log)
{
    static const QRegularExpression digits(R"(\d+)");
    NamedLog named{log, LogName(*log)};
    named.owner = folderOf(log->path()) + '/' + named.name.run;
    named.family = QString(named.name.run).replace(digits, "#");
    for (const auto& [tag, series] : log->contents()->scalars) {
        if (!named.longest || series.size() > named.longest->size())
            named.longest = &series;
    }
    return named;
}

/// As MMEngine writes `scalars.json` beside `<date>.json`. Two seeds may well give the same numbers.
bool isCopy(const NamedLog& one, const NamedLog& other)
{
    const auto isSame = [](const auto& left, const auto& right) {
        return left.first == right.first && holdSamePoints(left.second, right.second);
    };
    return one.family != other.family
        && std::ranges::equal(one.log->contents()->scalars, other.log->contents()->scalars, isSame);
}

/// Of logs that are alike, and have an owner each.
bool areRivals(std::vector<const NamedLog*> logs)
{
    const NamedLog* first = logs.front();
    std::erase_if(logs, [&](const NamedLog* log) { return isCopy(*log, *first); });
    std::ranges::stable_sort(logs, {}, [](const NamedLog* log) { return log->longest->stepAt(0); });
    const auto overlap = [](const NamedLog* earlier, const NamedLog* later) {
        return later->name.namesTrial || !carriesOn(*later->longest, *earlier->longest);
    };
    return std::ranges::adjacent_find(logs, overlap) != logs.end();
}

/// Logs are alike by their columns, or by their names, as one that ended early may lack a column. Each
/// console log is one process's.
QSet<QString> rivalOwners(const std::vector<NamedLog>& logs)
{
    QHash<QStringList, std::map<QString, const NamedLog*>> alike;
    for (const NamedLog& log : logs) {
        if (!log.longest)
            continue;
        const QString folder = folderOf(log.log->path());
        QStringList columns{folder, {}};
        for (const auto& [tag, series] : log.log->contents()->scalars) {
            if (log.log->format().logKind == LogKind::Table)
                columns << tag;
        }
        alike[columns].try_emplace(log.owner, &log);
        alike[{folder, '/' + log.family + '/' + log.name.part}].try_emplace(log.owner, &log);
    }
    QSet<QString> owners;
    for (const auto& byOwner : std::as_const(alike)) {
        std::vector<const NamedLog*> group;
        group.reserve(byOwner.size());
        for (const auto& [owner, log] : byOwner)
            group.push_back(log);
        if (group.size() > 1 && areRivals(group))
            std::ranges::for_each(group, [&](const NamedLog* log) { owners << log->owner; });
    }
    return owners;
}

/// By the names of their runs.
std::map<QString, std::vector<LogPointer>, NaturalOrder> rivalLogs(const QString& run, const RunPlan& plan)
{
    std::vector<NamedLog> logs;
    for (const LogPointer& log : plan.logs) {
        if (mayHaveRival(log))
            logs.push_back(namedLog(log));
    }
    const QSet<QString> owners = rivalOwners(logs);
    std::map<QString, std::vector<const NamedLog*>> byOwner;
    for (const NamedLog& log : logs) {
        if (owners.contains(log.owner))
            byOwner[log.owner].push_back(&log);
    }
    std::map<QString, std::vector<LogPointer>, NaturalOrder> byRun;
    for (const auto& [owner, own] : byOwner) {
        const LogName& name = own.front()->name;
        const QString folder = folderOf(own.front()->log->path());
        const QString inner = folder != plan.folder && isAtOrUnder(folder, plan.folder)
                                ? childPath(run, folder.mid(plan.folder.size() + 1))
                                : run;
        const bool hasWords =
            std::ranges::any_of(name.run, [](QChar character) { return character.isLetter(); });
        const bool isWhole = name.run.isEmpty() || (own.size() == 1 && !hasWords);
        for (const NamedLog* log : own)
            byRun[childPath(inner, isWhole ? name.stem : name.run)].push_back(log->log);
    }
    return byRun;
}

/// `seed1.pt` and `model_seed1.pt` go with `seed1.csv`.
void handOverParts(RunPlan& shared, const QStringList& runs, RunPlans& plans)
{
    QHash<QString, QString> runByName;
    for (const QString& run : runs)
        runByName.insert(fileNameOf(run), run);
    std::erase_if(shared.parts, [&](const Part& part) {
        for (const QString& name : {part.name, part.name.section('_', 1), part.name.section('_', 0, -2)}) {
            if (const auto run = runByName.constFind(name);
                run != runByName.constEnd() && plans[*run].parts.empty()) {
                plans[*run].parts.push_back(part);
                return true;
            }
        }
        return false;
    });
}

/// Gives the names of the runs that it became.
QStringList splitRun(const QString& name,
                     const std::map<QString, std::vector<LogPointer>, NaturalOrder>& rivals, RunPlans& plans)
{
    RunPlan& shared = plans[name];
    QStringList runs;
    QSet<const LogFile*> moved;
    for (const auto& [wanted, logs] : rivals) {
        // A folder of that name with only checkpoints in it is the same training's.
        QString run = wanted;
        for (int number = 2; plans.contains(run) && !plans[run].logs.empty(); ++number)
            run = QString("%1 (%2)").arg(wanted, QString::number(number));
        RunPlan& plan =
            plans.try_emplace(run, RunPlan{.folder = shared.folder, .hparams = shared.hparams}).first->second;
        plan.logs = logs;
        plan.isNamedByLogs = true;
        plan.settings.insert(plan.settings.end(), shared.settings.begin(), shared.settings.end());
        plan.curveRuns.clear();
        runs << run;
        for (const LogPointer& log : logs)
            moved << log.get();
    }
    handOverParts(shared, runs, plans);
    std::erase_if(shared.logs, [&](const LogPointer& log) {
        return moved.contains(log.get())
            || (log->contents()->scalars.empty() && log->contents()->logged.empty());
    });
    if (!shared.logs.empty())
        runs.prepend(name);
    else if (shared.parts.empty())
        plans.erase(name);
    else
        shared.curveRuns = runs;
    return runs;
}

} // namespace

std::optional<RunPlans> withRivalLogsApart(const RunPlans& plans)
{
    std::optional<RunPlans> apart;
    QHash<QString, QStringList> successors;
    for (const auto& [name, plan] : plans) {
        if (std::ranges::count_if(plan.logs, mayHaveRival) < 2)
            continue;
        if (const auto rivals = rivalLogs(name, plan); !rivals.empty()) {
            if (!apart)
                apart = plans;
            successors[name] = splitRun(name, rivals, *apart);
        }
    }
    if (!apart)
        return apart;
    for (auto& [name, plan] : *apart) {
        for (const QString& run : std::exchange(plan.curveRuns, {}))
            plan.curveRuns << successors.value(run, {run});
    }
    return apart;
}

} // namespace tensorscope
