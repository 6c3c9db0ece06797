#include "readers/folders/layouts/FolderFormat.h"

namespace tensorscope {
namespace {

void collectSubfolders(const FoundFolder& folder, std::vector<const FoundFolder*>& all)
{
    for (const FoundFolder* child : folder.children) {
        all.push_back(child);
        collectSubfolders(*child, all);
    }
}

std::optional<FolderClaim> claimHydraJob(const FoundFolder& folder)
{
    const FoundFolder* hydra = folder.findChild(".hydra");
    const FoundFile* config = hydra ? hydra->findFile("config.yaml") : nullptr;
    if (!config)
        return std::nullopt;
    FolderClaim claim{.settings = config->settings};
    if (config->problem)
        claim.problems.push_back(*config->problem);
    // A job that was started in the project's own folder has not written all that lies under it.
    if (!folder.contains(".git"))
        collectSubfolders(folder, claim.joined);

    // With no log at all, its checkpoints still need the job as their run.
    bool hasLogs = false;
    bool hasCheckpoints = false;
    claim.joined.push_back(&folder);
    for (const FoundFolder* inner : claim.joined) {
        hasLogs |=
            std::ranges::any_of(inner->files, [](const FoundFile& file) { return file.log != nullptr; });
        hasCheckpoints |= std::ranges::any_of(inner->files, &FoundFile::isSaved);
    }
    if (hasCheckpoints && !hasLogs)
        claim.runs.emplace_back();
    return claim;
}

} // namespace

FolderFormat hydraFormat()
{
    return {.name = Text::tr("Hydra"), .claim = claimHydraJob};
}

} // namespace tensorscope
