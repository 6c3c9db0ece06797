#include "app/files/WorkspaceUpgrade.h"

#include "model/compare/CompareSpec.h"
#include "model/core/Paths.h"
#include "model/curves/CurveSpec.h"

#include <QRegularExpression>
#include <QSet>

namespace tensorscope {
namespace {

/// Finds what the names of version 1 stand for in one source.
class OldNames {
public:
    explicit OldNames(SourcePointer source)
        : m_source(std::move(source))
    {
        for (const RunPointer& run : m_source->runs) {
            for (const QString& folder : run->curveFolders)
                m_runsByFolder[nameOf(folder)].push_back(run);
        }
    }

    /// A run looks as the folders did that its curves were drawn from.
    void upgradeRuns(Workspace& workspace) const
    {
        const Workspace old = workspace;
        const auto isGone = [this](const RunAddress& run) {
            return run.source == name() && !m_source->findRun(run.run);
        };
        std::erase_if(workspace.hiddenRuns, isGone);
        std::erase_if(workspace.runColors, [&](const auto& color) { return isGone(color.first); });
        for (const RunPointer& run : m_source->runs) {
            std::vector<RunAddress> folders;
            for (const QString& folder : run->curveFolders) {
                if (const RunAddress was{name(), nameOf(folder)};
                    old.runColors.contains(was) || old.hiddenRuns.contains(was))
                    folders.push_back(was);
            }
            if (folders.empty())
                continue;
            const RunAddress now{name(), run->name};
            if (std::ranges::all_of(folders,
                                    [&](const RunAddress& was) { return old.hiddenRuns.contains(was); }))
                workspace.hiddenRuns.insert(now);
            else
                workspace.hiddenRuns.erase(now);
            // Of the runs that one folder has become, only the first can have its colour.
            const RunAddress& first = folders.front();
            if (old.runColors.contains(first) && isGone(first) && m_runsByFolder[first.run].front() == run)
                workspace.runColors[now] = old.runColors.at(first);
        }
    }

    RunAddress runOf(const RunAddress& old) const
    {
        if (old.source != name() || m_source->findRun(old.run))
            return old;
        if (const auto found = m_runsByFolder.constFind(old.run); found != m_runsByFolder.constEnd())
            return {name(), found->front()->name};
        // A tracker's run has taken the folder of its checkpoints.
        const QString path = old.run == u"." ? m_source->spec.path : childPath(m_source->spec.path, old.run);
        for (const RunPointer& run : m_source->runs) {
            if (std::ranges::any_of(run->parts, [&](const Part& part) {
                    return isAtOrUnder(part.checkpoints.front().path, path);
                }))
                return {name(), run->name};
        }
        for (QString folder = old.run; folderOf(folder) != folder;) {
            folder = folderOf(folder);
            if (m_source->findRun(folder))
                return {name(), folder};
        }
        return old;
    }

    /// Gives the step that the address now needs, where one file has become a step of a part, or a name's
    /// epoch has given way to the stored step.
    std::optional<Step> upgrade(TensorAddress& address, std::optional<Step> step) const
    {
        const QString folder =
            address.run == u"." ? QString("/") : childPath(m_source->spec.path, address.run);
        const bool wasOwnRun = !m_source->findRun(address.run);
        address.run = runOf(address.runAddress()).run;
        const RunPointer run = address.source == name() ? m_source->findRun(address.run) : nullptr;
        if (!run)
            return step;
        const Part* part = address.part.isEmpty() ? run->mainPart() : run->findPart(address.part);
        if (!address.part.isEmpty() && (!part || (wasOwnRun && address.run != u"."))) {
            if (const auto file = findFile(*run, address.part, folder)) {
                address.run = file->run;
                address.part = file->part->name;
                return file->step ? file->step : stepOfEpoch(*file->part, step);
            }
        }
        if (!part) {
            const bool wasFinal =
                run->finalPart() && (address.part.endsWith(u" (2)") || address.part.contains('.'));
            part = wasFinal ? run->finalPart() : run->mainPart();
            address.part = part && !address.part.isEmpty() ? part->name : QString();
        }
        return part ? stepOfEpoch(*part, step) : step;
    }

private:
    struct File {
        QString run;
        const Part* part;
        /// If the old part was this one file.
        std::optional<Step> step;
    };

    const QString& name() const { return m_source->spec.name; }

    QString nameOf(const QString& folder) const
    {
        const QString& root = m_source->spec.path;
        return folder != root && isAtOrUnder(folder, root) ? folder.mid(root.size() + 1) : ".";
    }

    /// An old part was called after the start of its files' names.
    std::optional<File> findFile(const Run& first, const QString& oldPart, const QString& folder) const
    {
        const QString stem = fileNameOf(oldPart);
        std::optional<File> found;
        for (const RunPointer& run : m_source->runs) {
            if (run->folder != first.folder)
                continue;
            for (const Part& part : run->parts) {
                for (const Checkpoint& checkpoint : part.checkpoints) {
                    const QString file = fileNameOf(checkpoint.path);
                    if (!file.startsWith(stem) || !isAtOrUnder(checkpoint.path, folder))
                        continue;
                    if (file.section('.', 0, -2) == stem)
                        return File{run->name, &part, checkpoint.step};
                    found = found.value_or(File{run->name, &part});
                }
            }
        }
        return found;
    }

    static std::optional<Step> stepOfEpoch(const Part& part, std::optional<Step> step)
    {
        if (!step || part.nearest(step).step == step)
            return step;
        const QRegularExpression epoch(QString(R"(epoch[-_=]?0*%1(?!\d)[^/]*\.ckpt$)").arg(*step));
        for (const Checkpoint& checkpoint : part.checkpoints) {
            if (checkpoint.path.contains(epoch) && !checkpoint.path.contains(u"step="))
                return checkpoint.step;
        }
        return step;
    }

    SourcePointer m_source;
    QHash<QString, std::vector<RunPointer>> m_runsByFolder;
};

/// A curve that was in several files had each one's name before it, or Trainer's state's spelling.
QString tagOf(const QString& old, const QSet<QString>& tags)
{
    for (const QString& key : {old, old.section('/', 1)}) {
        const bool hasPhase = key.startsWith(u"eval_") || key.startsWith(u"test_");
        for (const QString& tag : QStringList{key, hasPhase ? key.left(4) + '/' + key.mid(5) : "train/" + key,
                                              "ray/tune/" + key}) {
            if (tags.contains(tag))
                return tag;
        }
    }
    // `seed1_val/loss` is now `val/loss`.
    const QString shorter = old.section('/', 0, 0).section('_', -1) + '/' + old.section('/', 1);
    return tags.contains(shorter) ? shorter : old;
}

void upgradeTags(Workspace& workspace, const Snapshot& snapshot)
{
    QSet<QString> tags;
    for (const RunEntry& entry : snapshot.runs()) {
        for (const auto& [tag, series] : entry.run->scalars)
            tags << tag;
    }
    const auto upgradeCard = [&](const QString& id) {
        const QString start = Card::of(SeriesKind::Scalar, {}).id;
        return id.startsWith(start) ? start + tagOf(id.mid(start.size()), tags) : id;
    };
    const auto upgradeAll = [](QStringList& items, const auto& upgrade) {
        std::ranges::transform(items, items.begin(), upgrade);
        items.removeDuplicates();
    };
    const auto upgradeTag = [&](const QString& tag) { return tagOf(tag, tags); };

    auto curves = workspace.spec<CurveSpec>();
    for (Card& card : curves.combined) {
        upgradeAll(card.tags, upgradeTag);
        upgradeAll(card.rightTags, upgradeTag);
    }
    upgradeAll(curves.reversedTags, upgradeTag);
    upgradeAll(curves.tableTags, upgradeTag);
    upgradeAll(curves.pinned, upgradeCard);
    upgradeAll(curves.otherScale, upgradeCard);
    curves.maximised = upgradeCard(curves.maximised);
    for (const auto& [id, zoom] : std::exchange(curves.zooms, {}))
        curves.zooms[upgradeCard(id)] = zoom;
    if (curves != workspace.spec<CurveSpec>())
        workspace.setSpec(curves);

    auto compare = workspace.spec<CompareSpec>();
    if (const QString tag = tagOf(compare.tag, tags); std::exchange(compare.tag, tag) != tag)
        workspace.setSpec(compare);
    if (TensorAddress& selection = workspace.selection;
        selection.part.isEmpty() && !selection.name.isEmpty()) {
        const RunPointer run = snapshot.findRun(selection.runAddress());
        if (run && !run->logged.contains(selection.name))
            selection.name = tagOf(selection.name, tags);
    }
}

void upgradeAddresses(Workspace& workspace, const OldNames& names)
{
    names.upgradeRuns(workspace);
    for (const auto& [checkpoints, curves] : std::exchange(workspace.curveLinks, {})) {
        if (names.runOf(checkpoints) != names.runOf(curves))
            workspace.curveLinks[names.runOf(checkpoints)] = names.runOf(curves);
    }

    const std::optional<Step> cursor =
        workspace.cursor ? std::optional(workspace.cursor->step) : std::nullopt;
    if (const std::optional<Step> step = names.upgrade(workspace.selection, cursor); step != cursor)
        workspace.cursor = Moment{*step, StepScale()};

    auto compare = workspace.spec<CompareSpec>();
    const Sides before{compare.a, compare.b};
    for (Side* side : {&compare.a, &compare.b})
        side->step = names.upgrade(side->address, side->step);
    if (before != Sides{compare.a, compare.b})
        workspace.setSpec(compare);
}

} // namespace

void upgradeNames(Workspace& workspace, const Snapshot& snapshot)
{
    const auto isRead = [&](const SourceSpec& spec) {
        const SourcePointer source = snapshot.findSource(spec.name);
        return source && source->spec == spec && !source->isLoading;
    };
    if (workspace.sourcesWithOldNames.isEmpty() || !std::ranges::all_of(workspace.sources, isRead))
        return;
    // One that is missing waits until it has been located.
    const qsizetype upgraded = workspace.sourcesWithOldNames.removeIf([&](const QString& name) {
        const SourcePointer source = snapshot.findSource(name);
        if (source && !source->runs.empty())
            upgradeAddresses(workspace, OldNames(source));
        return source && !source->runs.empty();
    });
    if (upgraded > 0)
        upgradeTags(workspace, snapshot);
}

} // namespace tensorscope
