#include "readers/folders/runs/Inventory.h"

#include "readers/Unrecognised.h"
#include "readers/folders/files/SideFiles.h"

namespace tensorscope {
namespace {

/// The file beside it that `latest.pt` stands for.
const FoundFile* linkTarget(const FoundFolder& folder, const FoundFile& link)
{
    const Location target = link.location.resolved();
    const auto found = std::ranges::find_if(folder.files, [&](const FoundFile& file) {
        return !file.isLink && file.format && file.location.name() == target.name()
            && file.location.resolved() == target;
    });
    return found == folder.files.end() ? nullptr : &*found;
}

} // namespace

Inventory::Inventory(Survey& survey, const std::vector<FolderFormat>& formats)
    : m_survey(survey)
    , m_formats(formats)
{
}

void Inventory::add(const FolderTree& tree)
{
    std::ranges::copy(tree.passedOver(), std::back_inserter(m_survey.passedOver));
    std::vector<std::pair<const FoundFolder*, FolderClaim>> claims;
    for (const FoundFolder* folder : tree.folders()) {
        if (std::optional<FolderClaim> claimed = claim(*folder))
            claims.emplace_back(folder, std::move(*claimed));
        std::ranges::copy(folder->passedOver, std::back_inserter(m_survey.passedOver));
        if (folder->problem && folder->problem->kind() == Error::Kind::Io)
            m_survey.problems.push_back(*folder->problem);
        for (const FoundFile& file : folder->files)
            addFile(*folder, file);
    }
    for (const auto& [folder, claimed] : claims) {
        for (const ClaimedRun& run : claimed.runs)
            addRun(*folder, run);
    }
}

std::optional<FolderClaim> Inventory::claim(const FoundFolder& folder)
{
    std::optional<FolderClaim> claimed;
    for (auto format = m_formats.begin();
         !claimed && !m_owners.contains(&folder) && format != m_formats.end(); ++format) {
        const Result<void> asked = attempt([&] { claimed = format->claim(folder); });
        if (!asked)
            m_survey.problems.push_back(asked.error().naming(folder.location.path()));
        if (claimed && claimed->ownsSubtree)
            m_owners[&folder] = &*format;
    }
    if (const auto owner = m_owners.find(&folder); owner != m_owners.end()) {
        for (const FoundFolder* child : folder.children)
            m_owners[child] = owner->second;
    }
    if (!claimed)
        return std::nullopt;

    m_claimedFiles.insert(claimed->redundant.begin(), claimed->redundant.end());
    for (ClaimedRun& run : claimed->runs) {
        std::erase_if(run.logs, [](const FoundFile* file) { return !file || !file->log; });
        std::erase_if(run.checkpoints, [](const ClaimedCheckpoint& checkpoint) {
            return !checkpoint.file || !checkpoint.file->format || !checkpoint.file->format->scan;
        });
        m_claimedFiles.insert(run.logs.begin(), run.logs.end());
        for (const ClaimedCheckpoint& checkpoint : run.checkpoints)
            m_claimedSets[checkpoint.file->setName].checkpoint = checkpoint;
    }
    return claimed;
}

void Inventory::addRun(const FoundFolder& folder, const ClaimedRun& run)
{
    QString name = run.name.isEmpty() ? folder.name : run.name;
    for (int number = 2; !run.name.isEmpty() && m_survey.plans.contains(name); ++number)
        name = QString("%1 (%2)").arg(run.name, QString::number(number));

    RunPlan& plan = m_survey.plans[name];
    plan.hparams = run.hparams;
    if (name != folder.name) {
        plan.folder = folder.location.path();
        addSettings(folder.name, plan);
    }
    for (const FoundFile* file : run.logs)
        addLog(name, file->log);
    for (const ClaimedCheckpoint& checkpoint : run.checkpoints)
        m_claimedSets[checkpoint.file->setName].run = name;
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
    const QString name = file.location.name();
    if (file.problem && !sideFileNames().contains(name))
        m_survey.problems.push_back(*file.problem);
    if (const FoundFile* target = file.isLink && file.format ? linkTarget(folder, file) : nullptr)
        m_survey.passedOver.push_back({file.path(), Text::tr("a link to %1").arg(target->location.name())});
    else if (sideFileNames().contains(name))
        m_sideFiles[folder.name].emplace(sideFileNames().indexOf(name), &file);
    else if (file.isExport)
        m_survey.passedOver.push_back({file.path(), Text::tr("a table that Tensorscope exported")});
    else if (m_claimedFiles.contains(&file))
        return;
    else if (file.format && m_owners.contains(&folder) && !m_claimedSets.contains(file.setName))
        m_survey.passedOver.push_back(
            {file.path(), Text::tr("it is no part of the %1 run around it").arg(m_owners[&folder]->name)});
    else if (file.log)
        addLog(folder.name, file.log);
    else if (file.format && file.format->scan)
        addMember(folder, file);
    else if (!file.format && !file.problem && file.stamp && file.stamp->size > 0)
        noteUnclaimed(file.path());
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
    for (QString path = folder.location.path(); set.folder != u"." && path.size() >= file.setName.size();
         path = folderOf(path))
        set.folder = folderOf(set.folder);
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
