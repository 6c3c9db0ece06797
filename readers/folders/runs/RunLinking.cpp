#include "readers/folders/runs/RunLinking.h"

#include <QSet>

namespace tensorscope {
namespace {

/// The runs that the checkpoints in one folder may belong to.
struct Candidates {
    QStringList runs;
    /// They were found by the folder's name or lie around it, and are not merely nearby.
    bool isCertain = false;
};

QStringList runsAtOrUnder(const QString& folder, const std::set<QString>& logFolders)
{
    if (logFolders.contains(folder))
        return {folder};
    QStringList runs;
    auto inner = folder == u"." ? logFolders.begin() : logFolders.lower_bound(folder + '/');
    for (; inner != logFolders.end() && isAtOrUnder(*inner, folder); ++inner)
        runs << *inner;
    std::ranges::sort(runs, NaturalOrder());
    return runs;
}

/// `summaries/exp` for `exp`, and `logs/exp` for `checkpoints/exp`.
QStringList runsOfSameName(const QString& folder, const std::set<QString>& logFolders)
{
    for (const QString& around : {folderOf(folder), folderOf(folderOf(folder))}) {
        for (const QString& sibling : logFolderNames()) {
            const QString twin = childPath(childPath(around, sibling), fileNameOf(folder));
            if (QStringList runs = runsAtOrUnder(twin, logFolders); !runs.isEmpty())
                return runs;
        }
    }
    return {};
}

Candidates candidatesFor(const QString& home, const RunPlans& plans, const std::set<QString>& logFolders)
{
    for (QString folder = home;; folder = folderOf(folder)) {
        if (plans.contains(folder))
            return {{folder}, true};
        if (const QStringList runs = folder == u"." ? QStringList() : runsOfSameName(folder, logFolders);
            !runs.isEmpty())
            return {runs, true};
        if (folder == u"." || holdsAnyOf(folder, logFolders))
            return {runsAtOrUnder(folder, logFolders), folder == home};
    }
}

/// `model.safetensors` beside the folders `checkpoint-N` that hold its like.
void markFinalModel(std::vector<PlacedPart>& parts)
{
    static const QStringList trainersNames{"model", "pytorch_model", "adapter_model"};
    for (const PlacedPart& series : parts) {
        if (!series.hasStepFolders || series.kind != Part::Kind::Model)
            continue;
        const auto top = std::ranges::find_if(parts, [&](const PlacedPart& part) {
            return part.home == series.home && !part.checkpoints.front().step
                && part.kind == Part::Kind::Model
                && (part.name == series.name
                    || (trainersNames.contains(part.name) && trainersNames.contains(series.name)));
        });
        if (top != parts.end()) {
            top->isFinal = true;
            top->name += " (final)";
            return;
        }
    }
}

/// Parts of one run that have the same name gain their folder or their extension.
void addUniquelyNamed(std::vector<PlacedPart>& parts, RunPlan& plan)
{
    const auto renameClashes = [&](const auto& differ, const auto& rename) {
        QHash<QString, std::vector<PlacedPart*>> byName;
        for (PlacedPart& part : parts)
            byName[part.name].push_back(&part);
        for (const std::vector<PlacedPart*>& same : std::as_const(byName)) {
            if (std::ranges::any_of(same,
                                    [&](const PlacedPart* part) { return differ(*part, *same.front()); }))
                std::ranges::for_each(same, rename);
        }
    };
    renameClashes([](const PlacedPart& left, const PlacedPart& right) { return left.home != right.home; },
                  [](PlacedPart* part) { part->name = childPath(fileNameOf(part->home), part->name); });
    renameClashes(
        [](const PlacedPart& left, const PlacedPart& right) { return left.extension != right.extension; },
        [](PlacedPart* part) { part->name += part->extension; });

    std::ranges::stable_sort(parts, NaturalOrder(), &Part::name);
    QSet<QString> used;
    for (const Part& part : plan.parts)
        used.insert(part.name);
    for (PlacedPart& part : parts) {
        if (used.contains(part.name))
            part.name = unusedPartName(part.name, plan.parts);
        used.insert(part.name);
        plan.parts.push_back(std::move(part));
    }
}

} // namespace

QString unusedPartName(const QString& wanted, const std::vector<Part>& parts)
{
    QString name = wanted;
    for (int number = 2; std::ranges::count(parts, name, &Part::name) > 0; ++number)
        name = QString("%1 (%2)").arg(wanted, QString::number(number));
    return name;
}

const QStringList& logFolderNames()
{
    static const QStringList names{"summaries", "logs", "runs", "tensorboard", "tb_logs"};
    return names;
}

std::map<QString, QString> linkParts(std::vector<PlacedPart> parts, RunPlans& plans)
{
    std::set<QString> logFolders;
    // A tracker's folder of artifacts takes only what lies in it.
    for (const auto& [name, plan] : plans) {
        if (plan.trackerId.isEmpty() || !plan.logs.empty())
            logFolders.insert(name);
    }
    std::map<QString, Candidates> candidates;
    std::set<QString> modelHomes;
    for (const PlacedPart& part : parts) {
        if (!candidates.contains(part.home))
            candidates[part.home] = candidatesFor(part.home, plans, logFolders);
        if (part.kind == Part::Kind::Model)
            modelHomes.insert(part.home);
    }

    // Two folders of models that are merely near the same run are two experiments, not one.
    QHash<QString, int> suitors;
    for (const QString& home : modelHomes) {
        if (candidates[home].runs.size() == 1)
            ++suitors[candidates[home].runs.front()];
    }
    std::map<QString, QString> runByHome;
    for (const auto& [home, found] : candidates) {
        const bool joins =
            found.runs.size() == 1
            && (found.isCertain || !modelHomes.contains(home) || suitors.value(found.runs.front()) == 1);
        runByHome[home] = joins ? found.runs.front() : home;
        if (!joins)
            plans[home].curveRuns = found.runs;
    }

    std::map<QString, std::vector<PlacedPart>> partsByRun;
    for (PlacedPart& part : parts)
        partsByRun[runByHome[part.home]].push_back(std::move(part));
    for (auto& [run, own] : partsByRun) {
        markFinalModel(own);
        addUniquelyNamed(own, plans[run]);
    }
    return runByHome;
}

} // namespace tensorscope
