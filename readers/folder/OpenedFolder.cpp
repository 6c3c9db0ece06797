#include "readers/folder/FolderTree.h"
#include "readers/folder/Opened.h"
#include "readers/folder/RunLinking.h"
#include "readers/folder/SideFiles.h"
#include "readers/folder/StepName.h"
#include "readers/folder/Unrecognised.h"

namespace tensorscope {
namespace {

bool holdsLogs(const FolderTree& tree)
{
    return std::ranges::any_of(tree.folders(), [](const FoundFolder* folder) {
        return std::ranges::any_of(folder->files, [](const FoundFile& file) { return file.log != nullptr; });
    });
}

/// The files of an opened folder, sorted by what they are.
class Inventory {
public:
    explicit Inventory(Survey& survey)
        : m_survey(survey)
    {
    }

    struct Set {
        QString folder;
        std::vector<const FoundFile*> members;
    };

    std::map<QString, Set> sets;

    void add(const FolderTree& tree)
    {
        std::ranges::copy(tree.passedOver(), std::back_inserter(m_survey.passedOver));
        for (const FoundFolder* folder : tree.folders()) {
            std::ranges::copy(folder->passedOver, std::back_inserter(m_survey.passedOver));
            if (folder->problem && folder->stamp)
                m_survey.problems.push_back(*folder->problem);
            for (const FoundFile& file : folder->files)
                add(*folder, file);
        }
    }

    /// Hugging Face saves the whole history so far in each checkpoint, so only the newest is read.
    void addHistories()
    {
        for (const auto& [run, newest] : m_histories) {
            const bool hasFinal = std::ranges::any_of(m_survey.plans[run].logs, [](const auto& log) {
                return fileNameOf(log->path()) == historyName;
            });
            if (!hasFinal)
                addLog(run, newest.second);
        }
    }

    /// A project has many such files, and only a run's own are worth a warning.
    void addSettings(const QString& folder, RunPlan& plan)
    {
        for (const auto& [rank, file] : m_sideFiles[folder]) {
            if (file->settings)
                plan.settings.push_back(file->settings);
            else if (file->problem && std::ranges::count(m_survey.problems, *file->problem) == 0)
                m_survey.problems.push_back(*file->problem);
        }
    }

private:
    static constexpr QStringView historyName = u"trainer_state.json";

    void add(const FoundFolder& folder, const FoundFile& file)
    {
        const QString name = fileNameOf(file.path);
        if (const FoundFile* target = file.isLink && file.format ? linkTarget(folder, file) : nullptr)
            m_survey.passedOver.push_back(
                {file.path, Text::tr("a link to %1").arg(fileNameOf(target->path))});
        else if (sideFileNames().contains(name))
            m_sideFiles[folder.name].emplace(sideFileNames().indexOf(name), &file);
        else if (file.problem)
            m_survey.problems.push_back(*file.problem);
        else if (file.log && !noteHistory(folder, file))
            addLog(folder.name, file.log);
        else if (file.format && file.format->scan)
            addMember(folder, file);
        else if (!file.format && file.stamp && file.stamp->size > 0)
            noteUnclaimed(file.path);
    }

    /// Only those that the user might look for are worth a word.
    void noteUnclaimed(const QString& path)
    {
        if (hasCheckpointName(fileNameOf(path)))
            m_survey.passedOver.push_back({path, Text::tr("it is in no known format")});
        else if (matchesAnyPattern(path, {"*.csv", "*.tsv", "*.jsonl"}))
            m_survey.passedOver.push_back({path, Text::tr("a table with no steps or metrics")});
    }

    /// The file beside it that `latest.pt` stands for.
    static const FoundFile* linkTarget(const FoundFolder& folder, const FoundFile& link)
    {
        const auto found = std::ranges::find_if(folder.files, [&](const FoundFile& file) {
            return !file.isLink && file.format && file.stamp->isSameFile(*link.stamp);
        });
        return found == folder.files.end() ? nullptr : &*found;
    }

    bool noteHistory(const FoundFolder& folder, const FoundFile& file)
    {
        const auto step =
            fileNameOf(file.path) == historyName ? stepOfFolder(fileNameOf(folder.name)) : std::nullopt;
        if (!step)
            return false;
        auto& newest = m_histories[folderOf(folder.name)];
        if (step->step >= newest.first)
            newest = {step->step, file.log};
        return true;
    }

    void addLog(const QString& run, const std::shared_ptr<LogFile>& log)
    {
        m_survey.plans[run].logs.push_back(log);
        m_survey.logs.push_back(log);
    }

    void addMember(const FoundFolder& folder, const FoundFile& file)
    {
        // A SavedModel is named after its folder, and so lies in the one above.
        Set& set = sets[file.setName];
        set.members.push_back(&file);
        set.folder = folder.name;
        for (QString path = folder.path; set.folder != u"." && path.size() >= file.setName.size();
             path = folderOf(path))
            set.folder = folderOf(set.folder);
    }

    Survey& m_survey;
    std::map<QString, std::map<qsizetype, const FoundFile*>> m_sideFiles;
    std::map<QString, std::pair<Step, std::shared_ptr<LogFile>>> m_histories;
};

class OpenedFolder : public Opened {
public:
    explicit OpenedFolder(const QString& path)
        : m_path(path)
        , m_tree(path)
    {
    }

    std::optional<Survey> survey(const Task& task) override
    {
        m_isStale |= m_tree.update(task) == FoundFile::Change::Other;
        updateOutsideLogs(task);
        if (!m_isStale && !m_isWaitingForSave)
            return std::nullopt;

        Survey survey;
        survey.failure = m_tree.folders().front()->problem;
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
        for (const QString& sibling : logFolderNames()) {
            const QString twin = childPath(childPath(folderOf(m_path), sibling), fileNameOf(m_path));
            if (!m_outside && folderStampOf(twin) && !holdsLogs(m_tree))
                m_outside.emplace(twin);
        }
        if (m_outside)
            m_isStale |= m_outside->update(task) == FoundFile::Change::Other;
    }

    void plan(Survey& survey, const Task& task)
    {
        Inventory inventory(survey);
        inventory.add(m_tree);
        if (m_outside)
            inventory.add(*m_outside);
        inventory.addHistories();

        std::set<QString> logFolders;
        for (auto& [name, plan] : survey.plans) {
            logFolders.insert(name);
            inventory.addSettings(name, plan);
        }
        Grouping grouping = groupIntoParts(finishedFiles(inventory, task), m_path, logFolders, task);
        std::ranges::move(grouping.passedOver, std::back_inserter(survey.passedOver));
        for (const auto& [home, run] : linkParts(std::move(grouping.parts), survey.plans)) {
            if (!logFolders.contains(home))
                inventory.addSettings(home, survey.plans[run]);
            // Settings often lie beside a folder of checkpoints, or of logs.
            if (home != u"." && !survey.plans.contains(folderOf(home)))
                inventory.addSettings(folderOf(home), survey.plans[run]);
        }
        for (auto& [name, plan] : survey.plans)
            plan.folder = name == u"." ? m_path : childPath(m_path, name);
    }

    std::vector<SavedFile> finishedFiles(const Inventory& inventory, const Task& task)
    {
        std::map<QString, SavedFile> saved;
        std::vector<SavedFile> files;
        bool isWaiting = false;
        for (const auto& [name, set] : inventory.sets) {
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

    QString m_path;
    FolderTree m_tree;
    std::optional<FolderTree> m_outside;
    std::map<QString, SavedFile> m_saved;
    bool m_isStale = true;
    bool m_isFirstSurvey = true;
    bool m_isWaitingForSave = false;
};

} // namespace

std::unique_ptr<Opened> openedFolder(const QString& path)
{
    return std::make_unique<OpenedFolder>(path);
}

} // namespace tensorscope
