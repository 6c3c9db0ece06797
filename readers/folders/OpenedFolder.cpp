#include "model/core/Parallel.h"
#include "readers/FileNames.h"
#include "readers/folders/Opened.h"
#include "readers/folders/runs/RunJoining.h"
#include "readers/folders/runs/RunLinking.h"

namespace tensorscope {
namespace {

bool holdsLogs(const FolderTree& tree)
{
    return std::ranges::any_of(tree.folders(), [](const FoundFolder* folder) {
        return std::ranges::any_of(
            folder->files, [](const FoundFile& file) { return file.log && !file.isLog(LogKind::Console); });
    });
}

void addCheckpoint(Part& part, const ClaimedCheckpoint& claimed, const SavedFile& file)
{
    const Checkpoint checkpoint = file.checkpoint(claimed.step, claimed.unit);
    part.name = claimed.part;
    part.kind = partKind(claimed.part, *file.format);
    part.checkpoints.insert(
        std::ranges::upper_bound(part.checkpoints, checkpoint.step, {}, &Checkpoint::step), checkpoint);
}

class OpenedFolder : public Opened {
public:
    OpenedFolder(const Location& location, const std::vector<FolderFormat>& formats)
        : m_location(location)
        , m_formats(formats)
        , m_tree(location)
    {
    }

    std::optional<Survey> survey(const Task& task) override
    {
        m_isStale |= m_tree.update(task) == FoundFile::Change::Other;
        updateOutsideLogs(task);
        if (!m_isStale && !m_isWaitingForSave)
            return std::nullopt;

        Survey survey;
        // A listing that broke off has given something to show.
        if (const FoundFolder& root = *m_tree.folders().front();
            root.files.empty() && root.subfolders.empty())
            survey.failure = root.problem;
        if (!survey.failure)
            plan(survey, task);
        m_isStale = false;
        m_isFirstSurvey = false;
        return survey;
    }

private:
    /// An experiment's folder that has no logs may have them in `../summaries/<its name>`.
    void updateOutsideLogs(const Task& task)
    {
        const QStringList siblings = m_outside || holdsLogs(m_tree) ? QStringList() : logFolderNames();
        std::vector<std::optional<Location>> twins(siblings.size());
        const auto look = [&](std::int64_t index) {
            const Location twin = m_location.parent().child(siblings[index]).child(m_location.name());
            const auto isFolder = attempt([&] { return twin.status().value_or(FileStamp()).isFolder; });
            // One that the system cannot tell about is followed, and so is named with the reason.
            if (isFolder ? *isFolder : twin.parent().isKnownToExist())
                twins[index] = twin;
        };
        parallelForIo(siblings.size(), task.quiet(), look, m_location.path());
        for (const std::optional<Location>& twin : twins) {
            if (twin && !m_outside)
                m_outside.emplace(*twin);
        }
        if (m_outside)
            m_isStale |= m_outside->update(task) == FoundFile::Change::Other;
    }

    void plan(Survey& survey, const Task& task)
    {
        Inventory inventory(survey, m_formats);
        inventory.add(m_tree);
        if (m_outside)
            inventory.add(*m_outside);
        std::ranges::move(removeNeedlessConsoleLogs(survey.plans), std::back_inserter(survey.passedOver));

        std::set<QString> logFolders;
        for (auto& [name, plan] : survey.plans) {
            logFolders.insert(name);
            for (const QString& folder : QStringList{name} + plan.joinedFolders)
                inventory.addSettings(folder, plan);
        }
        Grouping grouping = groupFiles(inventory, logFolders, survey.plans, task);
        std::ranges::move(grouping.passedOver, std::back_inserter(survey.passedOver));
        const std::map<QString, QString> runByHome = linkParts(std::move(grouping.parts), survey.plans);
        for (const auto& [home, run] : runByHome) {
            if (!logFolders.contains(home))
                inventory.addSettings(home, survey.plans[run]);
            // Settings often lie beside a folder of checkpoints, or of logs.
            if (home != u"." && !survey.plans.contains(folderOf(home)))
                inventory.addSettings(folderOf(home), survey.plans[run]);
        }
        for (const auto& [home, settings] : grouping.settings) {
            if (const auto plan = survey.plans.find(runByHome.contains(home) ? runByHome.at(home) : home);
                plan != survey.plans.end())
                plan->second.settings.push_back(settings);
        }
        for (auto& [name, plan] : survey.plans) {
            inventory.addInheritedSettings(name, plan);
            if (plan.folder.isEmpty())
                plan.folder = (name == u"." ? m_location : m_location.child(name)).path();
        }
    }

    /// The checkpoints that a folder format has given to a run go straight into its plan.
    Grouping groupFiles(const Inventory& inventory, const std::set<QString>& logFolders, RunPlans& plans,
                        const Task& task)
    {
        std::vector<SavedFile> unclaimed;
        std::map<std::tuple<QString, bool, QString>, Part> claimed;
        for (const SavedFile& file : finishedFiles(inventory, task)) {
            if (const auto found = inventory.claimedSets().find(file.path);
                found != inventory.claimedSets().end()) {
                const auto& [place, isHome, checkpoint] = found->second;
                addCheckpoint(claimed[{place, isHome, checkpoint.part}], checkpoint, file);
            } else {
                unclaimed.push_back(file);
            }
        }
        Grouping grouping = groupIntoParts(unclaimed, m_location.path(), logFolders, task);
        for (const auto& [key, part] : claimed) {
            // A run that has joined another is found by its folder too.
            if (const auto& [place, isHome, name] = key; isHome || !plans.contains(place))
                grouping.parts.push_back({part, place, '.' + extensionOf(part.checkpoints.front().path)});
            else
                plans[place].parts.push_back(part);
        }
        return grouping;
    }

    std::vector<SavedFile> finishedFiles(const Inventory& inventory, const Task& task)
    {
        std::map<QString, SavedFile> saved;
        std::vector<SavedFile> files;
        bool isWaiting = false;
        for (const auto& [name, set] : inventory.sets()) {
            const auto earlier = m_saved.find(name);
            const bool isNew = earlier == m_saved.end();
            SavedFile file = savedFileOf(set.members, isNew ? nullptr : &earlier->second);
            file.folder = set.folder;
            if (isNew && !m_isFirstSurvey && isBeingSaved(file, task)) {
                isWaiting = true;
                continue;
            }
            files.push_back(file);
            saved.emplace(name, std::move(file));
        }
        m_saved = std::move(saved);
        m_isWaitingForSave = isWaiting;
        return files;
    }

    /// A checkpoint that appears is held back while it is half written, or the cursor would jump to an
    /// error. One that stays so is listed in the end, with what is wrong with it.
    static bool isBeingSaved(const SavedFile& file, const Task& task)
    {
        if (Clock::now() - file.changedAt > std::chrono::seconds(5))
            return false;
        const Result<CatalogPointer> catalog = attempt([&] { return file.contents->get(task.quiet()); });
        const auto isPassing = [](const Error& error) { return error.kind() != Error::Kind::Failed; };
        return !catalog || std::ranges::any_of((*catalog)->problems, isPassing);
    }

    Location m_location;
    const std::vector<FolderFormat>& m_formats;
    FolderTree m_tree;
    std::optional<FolderTree> m_outside;
    std::map<QString, SavedFile> m_saved;
    bool m_isStale = true;
    bool m_isFirstSurvey = true;
    bool m_isWaitingForSave = false;
};

} // namespace

std::unique_ptr<Opened> openedFolder(const Location& location, const std::vector<FolderFormat>& formats)
{
    return std::make_unique<OpenedFolder>(location, formats);
}

} // namespace tensorscope
