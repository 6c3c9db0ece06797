#include "readers/folders/runs/Inventory.h"

#include "readers/Unrecognised.h"
#include "readers/folders/files/SideFiles.h"
#include "readers/folders/runs/RunJoining.h"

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
    // A claim may name files beside its folder, so all come before any file is sorted.
    std::vector<std::pair<const FoundFolder*, FolderClaim>> claims;
    for (const FoundFolder* folder : tree.folders()) {
        for (FolderClaim& claim : claimsOf(*folder))
            claims.emplace_back(folder, std::move(claim));
    }
    for (const FoundFolder* folder : tree.folders()) {
        std::ranges::copy(folder->passedOver, std::back_inserter(m_survey.passedOver));
        if (folder->problem && folder->problem->kind() == Error::Kind::Io)
            m_survey.problems.push_back(*folder->problem);
        for (const FoundFile& file : folder->files)
            addFile(*folder, file);
    }
    for (const auto& [folder, claim] : claims) {
        for (const ClaimedRun& run : claim.runs)
            addRun(*folder, run);
    }
    for (const auto& [folder, claim] : claims)
        addSummaries(*folder, claim);
    // The innermost first.
    std::ranges::reverse(claims);
    for (const auto& [folder, claim] : claims) {
        QStringList folders;
        std::ranges::transform(claim.joined, std::back_inserter(folders), &FoundFolder::name);
        joinRuns(folder->name, folders, m_survey.plans);
    }
}

std::vector<FolderClaim> Inventory::claimsOf(const FoundFolder& folder)
{
    std::vector<FolderClaim> claims;
    for (auto format = m_formats.begin(); !m_owners.contains(&folder) && format != m_formats.end();
         ++format) {
        Result<std::optional<FolderClaim>> answer = attempt([&] { return format->claim(folder); });
        if (!answer)
            m_survey.problems.push_back(answer.error().naming(folder.location.path()));
        if (!answer || !*answer)
            continue;
        accept(folder, claims.emplace_back(std::move(**answer)));
        if (claims.back().ownsSubtree)
            m_owners[&folder] = &*format;
    }
    if (const auto owner = m_owners.find(&folder); owner != m_owners.end()) {
        for (const FoundFolder* child : folder.children)
            m_owners[child] = owner->second;
    }
    return claims;
}

void Inventory::accept(const FoundFolder& folder, FolderClaim& claim)
{
    const auto take = [this](const QString& path) {
        const qsizetype before = m_claimedFiles.size();
        return (m_claimedFiles << path).size() > before;
    };
    const auto takeLogs = [&](std::vector<const FoundFile*>& logs) {
        std::erase_if(logs,
                      [&](const FoundFile* file) { return !file || !file->log || !take(file->path()); });
    };
    const auto takeCheckpoints = [&](std::vector<ClaimedCheckpoint>& checkpoints, bool isHome) {
        std::erase_if(checkpoints, [&](const ClaimedCheckpoint& saved) {
            return !saved.file || !saved.file->isSaved()
                || !m_claimedSets.try_emplace(saved.file->setName, folder.name, isHome, saved).second;
        });
    };
    for (ClaimedRun& run : claim.runs) {
        takeLogs(run.logs);
        takeCheckpoints(run.checkpoints, false);
    }
    takeLogs(claim.summaries);
    takeCheckpoints(claim.checkpoints, true);
    for (const FoundFile* file : claim.redundant) {
        if (file)
            take(file->path());
    }
    for (const PassedOver& file : claim.passedOver) {
        if (take(file.path))
            m_survey.passedOver.push_back(file);
    }
    std::ranges::copy(claim.problems, std::back_inserter(m_survey.problems));
    if (claim.settings)
        m_inheritedSettings[folder.name] = claim.settings;
}

void Inventory::addRun(const FoundFolder& folder, const ClaimedRun& run)
{
    QString name = run.name.isEmpty() ? folder.name : run.name;
    for (int number = 2; !run.name.isEmpty() && m_survey.plans.contains(name); ++number)
        name = QString("%1 (%2)").arg(run.name, QString::number(number));

    RunPlan& plan = m_survey.plans[name];
    if (name != folder.name) {
        plan.folder = folder.location.path();
        plan.joinedFolders << folder.name;
    }
    for (const FoundFile* file : run.logs)
        addLog(name, *file);
    for (const auto& [key, value] : run.hparams)
        plan.hparams[key] = value;
    if (!run.trackerId.isEmpty())
        plan.trackerId = run.trackerId;
    if (run.spelling.tagOf)
        plan.spelling = run.spelling;
    for (const ClaimedCheckpoint& checkpoint : run.checkpoints)
        m_claimedSets[checkpoint.file->setName].place = name;
}

void Inventory::addSummaries(const FoundFolder& folder, const FolderClaim& claim)
{
    for (const FoundFile* file : claim.summaries) {
        RunPlan& plan = m_survey.plans[m_runOfFolder.value(folder.location.path(), folder.name)];
        plan.logs.push_back(file->log);
        plan.summaries.push_back(file->log);
    }
}

void Inventory::addInheritedSettings(const QString& run, RunPlan& plan) const
{
    for (QString folder = run; !m_inheritedSettings.isEmpty(); folder = folderOf(folder)) {
        if (const auto settings = m_inheritedSettings.value(folder))
            return plan.settings.push_back(settings);
        if (folderOf(folder) == folder)
            break;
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
    const QString name = file.location.name();
    if (file.problem && !sideFileNames().contains(name))
        m_survey.problems.push_back(*file.problem);
    if (m_claimedFiles.contains(file.path()))
        return;
    if (const FoundFile* target = file.isLink && file.format ? linkTarget(folder, file) : nullptr)
        m_survey.passedOver.push_back({file.path(), Text::tr("a link to %1").arg(target->location.name())});
    else if (sideFileNames().contains(name))
        m_sideFiles[folder.name].emplace(sideFileNames().indexOf(name), &file);
    else if (file.isExport)
        m_survey.passedOver.push_back({file.path(), Text::tr("a table that Tensorscope exported")});
    else if (file.format && m_owners.contains(&folder) && !m_claimedSets.contains(file.setName))
        m_survey.passedOver.push_back(
            {file.path(), Text::tr("it is no part of the %1 run around it").arg(m_owners[&folder]->name)});
    else if (file.isLog(LogKind::Database))
        m_survey.databases.push_back(file.log);
    else if (file.log)
        addLog(folder.name, file);
    else if (file.isSaved())
        addMember(folder, file);
    else if (!file.format && !file.problem && file.stamp)
        noteUnclaimed(file);
}

void Inventory::addLog(const QString& run, const FoundFile& file)
{
    RunPlan& plan = m_survey.plans[run];
    plan.logs.push_back(file.log);
    m_runOfFolder[folderOf(file.path())] = run;
    // Trainer's arguments; a later start's win.
    if (file.header.contains("output_dir"))
        plan.hparams = file.header;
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
void Inventory::noteUnclaimed(const FoundFile& file)
{
    static const QStringList otherModels{
        "*.weights",  "*.engine",    "*.trt",     "*.plan", "*.caffemodel", "*.mlmodel", "*.t7",  "*.params",
        "*.pdparams", "*.pdiparams", "*.pdmodel", "*.nemo", "*.ggml",       "*.ort",     "*.pte", "*.mnn",
        "*.rknn",     "*.cbm",       "*.ubj",     "*.jld2", "*.bson",       "*.pb"};
    static const QStringList logs{"*.log",          "*.out",         "*.wandb",        "*log*.txt",
                                  "*result*.txt",   "*loss*.txt",    "*metric*.txt",   "*log*.json",
                                  "*history*.json", "*metric*.json", "*history*.xlsx", "*log*.xlsx"};
    const QString name = file.location.name().toLower();
    const auto pass = [&](const QString& reason) {
        m_survey.passedOver.push_back(
            {file.path(), file.stamp->size == 0 ? Text::tr("it is empty") : reason});
    };
    if (name.endsWith(u".ply"))
        pass(Text::tr("it holds no Gaussians; open it by itself for its points"));
    else if (hasCheckpointName(name) || matchesAnyPattern(name, otherModels))
        pass(Text::tr("it is in no known format"));
    else if (matchesAnyPattern(name, {"*.csv", "*.tsv", "*.jsonl"}))
        pass(Text::tr("a table with no steps or metrics"));
    else if (matchesAnyPattern(name, logs))
        pass(Text::tr("no steps with metrics were found in it"));
}

} // namespace tensorscope
