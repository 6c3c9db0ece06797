#include "readers/folders/Inventory.h"

#include "readers/folders/SideFiles.h"
#include "readers/folders/StepName.h"
#include "readers/folders/Unrecognised.h"

namespace tensorscope {
namespace {

constexpr QStringView historyName = u"trainer_state.json";

/// The file beside it that `latest.pt` stands for.
const FoundFile* linkTarget(const FoundFolder& folder, const FoundFile& link)
{
    const QString target = realPath(link.path);
    const auto found = std::ranges::find_if(folder.files, [&](const FoundFile& file) {
        return !file.isLink && file.format && fileNameOf(file.path) == fileNameOf(target)
            && realPath(file.path) == target;
    });
    return found == folder.files.end() ? nullptr : &*found;
}

} // namespace

Inventory::Inventory(Survey& survey)
    : m_survey(survey)
{
}

void Inventory::add(const FolderTree& tree)
{
    std::ranges::copy(tree.passedOver(), std::back_inserter(m_survey.passedOver));
    for (const FoundFolder* folder : tree.folders()) {
        std::ranges::copy(folder->passedOver, std::back_inserter(m_survey.passedOver));
        if (folder->problem && folder->problem->kind() == Error::Kind::Io)
            m_survey.problems.push_back(*folder->problem);
        for (const FoundFile& file : folder->files)
            addFile(*folder, file);
    }
}

void Inventory::addHistories()
{
    for (const auto& [run, newest] : m_histories) {
        const bool hasFinal = std::ranges::any_of(
            m_survey.plans[run].logs, [](const auto& log) { return fileNameOf(log->path()) == historyName; });
        if (!hasFinal)
            addLog(run, newest.second);
    }
}

void Inventory::addSettings(const QString& folder, RunPlan& plan)
{
    const auto found = m_sideFiles.find(folder);
    if (found == m_sideFiles.end())
        return;
    for (const auto& [rank, file] : found->second) {
        if (file->settings)
            plan.settings.push_back(file->settings);
        if (file->problem && std::ranges::count(m_survey.problems, *file->problem) == 0)
            m_survey.problems.push_back(*file->problem);
    }
}

void Inventory::addFile(const FoundFolder& folder, const FoundFile& file)
{
    const QString name = fileNameOf(file.path);
    if (file.problem && !sideFileNames().contains(name))
        m_survey.problems.push_back(*file.problem);
    if (const FoundFile* target = file.isLink && file.format ? linkTarget(folder, file) : nullptr)
        m_survey.passedOver.push_back({file.path, Text::tr("a link to %1").arg(fileNameOf(target->path))});
    else if (sideFileNames().contains(name))
        m_sideFiles[folder.name].emplace(sideFileNames().indexOf(name), &file);
    else if (file.isExport)
        m_survey.passedOver.push_back({file.path, Text::tr("a table that Tensorscope exported")});
    else if (file.log && !noteHistory(folder, file))
        addLog(folder.name, file.log);
    else if (file.format && file.format->scan)
        addMember(folder, file);
    else if (!file.format && !file.problem && file.stamp && file.stamp->size > 0)
        noteUnclaimed(file.path);
}

void Inventory::addLog(const QString& run, const std::shared_ptr<LogFile>& log)
{
    m_survey.plans[run].logs.push_back(log);
    m_survey.logs.push_back(log);
}

void Inventory::addMember(const FoundFolder& folder, const FoundFile& file)
{
    Set& set = m_sets[file.setName];
    set.members.push_back(&file);
    set.folder = folder.name;
    // A SavedModel is named after its folder, and so lies in the one above.
    for (QString path = folder.path; set.folder != u"." && path.size() >= file.setName.size();
         path = folderOf(path))
        set.folder = folderOf(set.folder);
}

bool Inventory::noteHistory(const FoundFolder& folder, const FoundFile& file)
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

/// Only those that the user might look for are worth a word.
void Inventory::noteUnclaimed(const QString& path)
{
    if (hasCheckpointName(fileNameOf(path)))
        m_survey.passedOver.push_back({path, Text::tr("it is in no known format")});
    else if (matchesAnyPattern(path, {"*.csv", "*.tsv", "*.jsonl"}))
        m_survey.passedOver.push_back({path, Text::tr("a table with no steps or metrics")});
}

} // namespace tensorscope
