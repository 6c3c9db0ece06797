#include "readers/folders/runs/TrackedRuns.h"

#include "readers/folders/runs/RunLinking.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

/// Where the training was started: the folder around `wandb` or `mlruns`, or that of the database.
QString projectFolderOf(const QString& log)
{
    for (QString folder = folderOf(log); folderOf(folder) != folder; folder = folderOf(folder)) {
        if (folder.endsWith(u"/wandb") || folder.endsWith(u"/mlruns"))
            return folderOf(folder);
    }
    return folderOf(log);
}

/// The folders that a setting may mean, the likeliest first. An absolute path is of the machine that trained,
/// so its ends are tried too.
QStringList foldersMeantBy(QString setting, const QString& project)
{
    setting = cleanPath(setting.replace('\\', '/'));
    const bool isAbsolute = setting.startsWith('/') || setting.mid(1, 2) == u":/";
    QStringList folders{isAbsolute ? originOf(project) + setting : cleanPath(project + '/' + setting)};
    for (qsizetype slash = setting.indexOf('/'); isAbsolute && slash >= 0;
         slash = setting.indexOf('/', slash + 1))
        folders << project + setting.mid(slash);
    // The tracker may itself have been told to write there.
    if (project.endsWith('/' + (isAbsolute ? setting.section('/', -1) : setting)))
        folders << project;
    return folders;
}

/// Each start of a run of Weights & Biases has a folder, whose name gives their order. One of MLflow is whole
/// in its database, or in the folder that has its id.
QString startOfLog(const LogFile& log, const TrackedRun& run)
{
    if (log.format().logKind == LogKind::Database)
        return run.id;
    const QString folder = fileNameOf(folderOf(log.path()));
    return folder.mid(std::max<qsizetype>(0, folder.indexOf(u"run-")))
         + (log.path().endsWith(u".jsonl") ? fileNameOf(log.path()) : QString());
}

std::size_t pointsOf(const Log& log)
{
    std::size_t points = log.hparams.size();
    for (const auto& [tag, series] : log.scalars)
        points += series.size();
    return points;
}

void absorb(RunPlan& run, RunPlan other)
{
    run.logs.insert(run.logs.end(), other.logs.begin(), other.logs.end());
    run.summaries.insert(run.summaries.end(), other.summaries.begin(), other.summaries.end());
    run.hparams.merge(other.hparams);
    if (other.spelling.tagOf)
        run.spelling = other.spelling;
    for (Part& part : other.parts) {
        part.name = unusedPartName(part.name, run.parts);
        part.isFinal &= std::ranges::none_of(run.parts, &Part::isFinal);
        run.parts.push_back(std::move(part));
    }
}

class Tracking {
public:
    Tracking(RunPlans plans, Source& source)
        : m_plans(std::move(plans))
        , m_source(source)
    {
    }

    RunPlans run(const std::vector<LogPointer>& databases)
    {
        std::map<QString, QStringList> idsByPlan;
        for (auto& [name, plan] : m_plans) {
            for (const LogPointer& log : plan.logs) {
                if (isTrackersLog(log))
                    idsByPlan[name] << addRunsOf(*log);
            }
            std::erase_if(plan.logs, isTrackersLog);
        }
        for (const LogPointer& database : databases)
            addRunsOf(*database);
        for (auto& [id, run] : m_runs) {
            for (const auto& [start, log] : run.starts)
                run.plan.tracked.push_back(log);
        }
        for (const auto& [name, plan] : m_plans) {
            const QString id = m_models.value(plan.trackerId, {plan.trackerId, {}}).first;
            if (!plan.trackerId.isEmpty() && !idsByPlan.contains(name))
                idsByPlan[name] = m_runs.contains(id) ? QStringList{id} : QStringList();
        }
        for (auto& [name, ids] : idsByPlan)
            takeOwnFolder(name, ids);
        takeOutputFolders();
        nameRuns();
        return std::move(m_plans);
    }

private:
    struct Tracked {
        QString name;
        bool isDeleted = false;
        QString log;
        std::map<QString, std::shared_ptr<const Log>> starts;
        RunPlan plan;
    };

    /// Gives their ids.
    QStringList addRunsOf(const LogFile& log)
    {
        QStringList ids;
        for (const TrackedRun& run : log.contents()->runs) {
            Tracked& tracked = m_runs[run.id];
            if (tracked.log.isEmpty() || !run.name.isEmpty()) {
                tracked.log = log.path();
                tracked.plan.folder = folderOf(log.path());
            }
            tracked.name = run.name.isEmpty() ? tracked.name : run.name;
            tracked.isDeleted |= run.isDeleted;
            // Of a start and its copy, which may be an older one, the longer counts.
            auto& start = tracked.starts[startOfLog(log, run)];
            start = start && pointsOf(*start) >= pointsOf(*run.log) ? start : run.log;
            for (const auto& [model, name] : run.models)
                m_models[model] = {run.id, name};
            ids << run.id;
        }
        return ids;
    }

    void takeOwnFolder(const QString& name, QStringList ids)
    {
        ids.removeDuplicates();
        RunPlan& plan = m_plans[name];
        if (const QString model = m_models.value(plan.trackerId).second;
            !model.isEmpty() && plan.parts.size() == 1)
            plan.parts.front().name = model;
        if (ids.size() == 1)
            absorb(m_runs[ids.front()].plan, std::exchange(plan, {}));
        if (plan.logs.empty() && plan.parts.empty()) {
            m_plans.erase(name);
            m_idsByOldName[name] = ids;
        } else if (plan.logs.empty()) {
            m_idsOfCurves[name] = ids;
        }
    }

    /// The folder's own run; and those under it that have only checkpoints, unless it is a folder for many
    /// experiments. Each is given with whether it is the folder's own.
    std::map<QString, bool> runsInFolder(const QString& folder, bool looksInside,
                                         const std::map<QString, QString>& planByFolder) const
    {
        static const QRegularExpression ofOneRun(
            "/(best|last|latest|final|checkpoint|ckpt|weights|model)[a-z_]*$");
        std::map<QString, bool> runs;
        if (const auto own = planByFolder.find(folder); own != planByFolder.end())
            runs[own->second] = true;
        const auto isInside = [&](auto plan) {
            return looksInside && plan != planByFolder.end() && isAtOrUnder(plan->first, folder);
        };
        const auto first = planByFolder.lower_bound(folder + '/');
        const bool isAlone = isInside(first) && !isInside(std::next(first));
        for (auto inner = first; isInside(inner) && (isAlone || inner->first.contains(ofOneRun)); ++inner) {
            const bool isOfAnother = !isAlone && folderOf(inner->first) != folder;
            if (isOfAnother)
                break;
            if (m_plans.at(inner->second).logs.empty())
                runs[inner->second] = false;
        }
        return runs;
    }

    std::map<QString, bool> outputsOf(const Tracked& run,
                                      const std::map<QString, QString>& planByFolder) const
    {
        constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
        static const QRegularExpression output(
            R"((^|[./])((output|out|save|ckpt|checkpoints?|work|default_root)_?(dir|folder)|(output|save)_path|dirpath)$)",
            anyCase);
        static const QRegularExpression input("teacher|pretrain|resume|load|init|base|ref|data|tokenizer",
                                              anyCase);
        const QString project = projectFolderOf(run.log);
        Properties settings = run.plan.hparams;
        for (const auto& log : run.plan.tracked)
            settings.insert(log->hparams.begin(), log->hparams.end());
        std::map<QString, bool> outputs;
        for (const auto& [name, value] : settings) {
            const auto* text = std::get_if<QString>(&value);
            if (!text || text->isEmpty() || text->size() > 4096 || !name.contains(output)
                || name.contains(input))
                continue;
            for (const QString& folder : foldersMeantBy(*text, project)) {
                const std::map<QString, bool> found = runsInFolder(folder, folder != project, planByFolder);
                for (const auto& [plan, isOwn] : found)
                    outputs[plan] |= isOwn;
                if (!found.empty())
                    break;
            }
        }
        return outputs;
    }

    void takeOutputFolders()
    {
        std::map<QString, QString> planByFolder;
        for (const auto& [name, plan] : m_plans)
            planByFolder.emplace(plan.folder, name);
        // A run that names a folder itself comes before those that name one around it.
        std::map<QString, std::map<bool, QStringList>> writers;
        for (const auto& [id, run] : m_runs) {
            if (run.isDeleted || m_plans.empty())
                continue;
            for (const auto& [output, isOwn] : outputsOf(run, planByFolder))
                writers[output][isOwn] << id;
        }
        for (const auto& [name, claims] : writers) {
            const QStringList& ids = claims.rbegin()->second;
            // Nothing says which of several trainings wrote what is there now.
            if (ids.size() > 1) {
                m_plans[name].curveRuns.clear();
                m_idsOfCurves[name] = ids;
                continue;
            }
            RunPlan output = std::move(m_plans.extract(name).mapped());
            RunPlan& run = m_runs[ids.front()].plan;
            run.folder = output.folder;
            run.settings.insert(run.settings.end(), output.settings.begin(), output.settings.end());
            absorb(run, std::move(output));
            m_idsByOldName[name] = ids;
        }
    }

    void nameRuns()
    {
        QHash<QString, int> uses;
        for (auto& [id, run] : m_runs) {
            run.name = run.name.isEmpty() ? id : run.name;
            uses[run.name] += int(!run.isDeleted);
        }
        for (auto& [id, run] : m_runs) {
            if (run.isDeleted) {
                m_source.passedOver.push_back(
                    {run.log, Text::tr("its run \"%1\" was deleted").arg(run.name)});
                continue;
            }
            if (uses[run.name] > 1 || m_plans.contains(run.name)) {
                const QString shorter = run.name + " (" + id.left(8) + ')';
                run.name = m_plans.contains(shorter) ? run.name + " (" + id + ')' : shorter;
            }
            m_plans.try_emplace(run.name, std::move(run.plan));
        }
        for (auto& [name, plan] : m_plans) {
            QStringList ids = m_idsOfCurves.value(name);
            plan.curveRuns.removeIf([&](const QString& old) {
                ids << m_idsByOldName.value(old);
                return m_idsByOldName.contains(old);
            });
            ids.removeDuplicates();
            for (const QString& id : std::as_const(ids)) {
                if (!m_runs[id].isDeleted)
                    plan.curveRuns << m_runs[id].name;
            }
        }
    }

    RunPlans m_plans;
    Source& m_source;
    std::map<QString, Tracked> m_runs;
    /// By a logged model's id: its run's id, and its name.
    QHash<QString, std::pair<QString, QString>> m_models;
    /// For the plans that are gone, and for those whose checkpoints may go with several runs.
    QHash<QString, QStringList> m_idsByOldName;
    QHash<QString, QStringList> m_idsOfCurves;
};

} // namespace

std::optional<RunPlans> withTrackedRuns(const RunPlans& plans, const std::vector<LogPointer>& databases,
                                        Source& source)
{
    const auto isTracked = [](const RunPlans::value_type& named) {
        return !named.second.trackerId.isEmpty() || std::ranges::any_of(named.second.logs, isTrackersLog);
    };
    if (databases.empty() && std::ranges::none_of(plans, isTracked))
        return std::nullopt;
    return Tracking(plans, source).run(databases);
}

} // namespace tensorscope
