#include "readers/folders/runs/RunPlan.h"

#include "model/core/Parallel.h"
#include "readers/folders/files/StepName.h"

namespace tensorscope {
namespace {

bool isSameCheckpoint(const Checkpoint& left, const Checkpoint& right)
{
    return left.contents == right.contents && left.step == right.step;
}

bool isSamePart(const Part& left, const Part& right)
{
    return left.name == right.name && left.kind == right.kind
        && std::ranges::equal(left.checkpoints, right.checkpoints, isSameCheckpoint);
}

bool isSamePlan(const RunPlan& left, const RunPlan& right)
{
    return left.logs == right.logs && left.hparams == right.hparams && left.settings == right.settings
        && left.curveRuns == right.curveRuns && std::ranges::equal(left.parts, right.parts, isSamePart);
}

/// Files that do not continue each other, such as `train.csv` and `val.csv`, may use the same tag for
/// different things. The file's name then goes before it.
QString tagInRun(const QString& tag, const LogFile& log, const RunPlan& plan)
{
    if (log.format().continuesAcrossFiles)
        return tag;
    const QString name = fileNameOf(log.path());
    QString prefix;
    for (const auto& other : plan.logs) {
        if (other.get() == &log || !other->contents()->scalars.contains(tag))
            continue;
        if (stemOf(fileNameOf(other->path())) == stemOf(name))
            return name + '/' + tag;
        prefix = stemOf(name) + '/';
    }
    return prefix + tag;
}

void addLogged(Run& run, const RunPlan& plan)
{
    std::map<QString, std::shared_ptr<LoggedSeries>> joined;
    for (const auto& log : plan.logs) {
        for (const auto& [tag, series] : log->contents()->logged) {
            // Points are loaded by their series' kind, so a tag that changes its kind becomes two.
            QString name = tag;
            if (const auto found = run.logged.find(tag);
                found != run.logged.end() && found->second->kind != series->kind)
                name += " (" + kindName(series->kind) + ')';
            const auto [place, isFirst] = run.logged.try_emplace(name, series);
            if (isFirst)
                continue;
            std::shared_ptr<LoggedSeries>& whole = joined[name];
            if (!whole)
                place->second = whole = std::make_shared<LoggedSeries>(*place->second);
            whole->points.insert(whole->points.end(), series->points.begin(), series->points.end());
        }
    }
}

RunPointer assembleRun(const QString& name, const RunPlan& plan)
{
    auto run = std::make_shared<Run>();
    run->name = name;
    run->folder = plan.folder;
    run->parts = plan.parts;
    run->curveRuns = plan.curveRuns;

    // A resumed run logs its graph and its hyperparameters again, and the newest count.
    std::map<QString, Part> loggedParts;
    for (const auto& log : plan.logs) {
        const LogContents& contents = *log->contents();
        for (const auto& [tag, series] : contents.scalars) {
            if (const auto [place, isFirst] = run->scalars.try_emplace(tagInRun(tag, *log, plan), series);
                !isFirst)
                place->second.append(series);
        }
        for (const auto& [key, value] : contents.hparams)
            run->hparams[key] = value;
        for (const Part& part : contents.parts)
            loggedParts[part.name] = part;
    }
    addLogged(*run, plan);
    for (auto& [partName, part] : loggedParts) {
        part.name = unusedPartName(partName, run->parts);
        run->parts.push_back(std::move(part));
    }
    for (const auto& settings : plan.settings)
        run->hparams.insert(settings->begin(), settings->end());
    for (const auto& [key, value] : plan.hparams)
        run->hparams[key] = value;
    run->updateStepRange();
    return run;
}

} // namespace

void RunAssembler::assemble(const RunPlans& plans, Source& source)
{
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

    for (const auto& [name, plan] : plans) {
        source.runs.push_back(m_runs[name].run);
        for (const auto& log : plan.logs)
            std::ranges::copy(log->contents()->problems, std::back_inserter(source.problems));
    }
}

QString unusedPartName(const QString& wanted, const std::vector<Part>& parts)
{
    QString name = wanted;
    for (int number = 2; std::ranges::count(parts, name, &Part::name) > 0; ++number)
        name = QString("%1 (%2)").arg(wanted, QString::number(number));
    return name;
}

} // namespace tensorscope
