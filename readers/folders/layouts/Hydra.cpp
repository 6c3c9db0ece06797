#include "readers/folders/layouts/FolderFormat.h"

namespace tensorscope {
namespace {

/// Without other jobs.
void collectSubfolders(const FoundFolder& folder, std::vector<const FoundFolder*>& all)
{
    for (const FoundFolder* child : folder.children) {
        if (child->findChild(".hydra"))
            continue;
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

    // A job is a run even before it has logged anything.
    const auto holdsLogs = [](const FoundFolder* inner) {
        return std::ranges::any_of(inner->files, [](const FoundFile& file) { return file.log != nullptr; });
    };
    if (!holdsLogs(&folder) && std::ranges::none_of(claim.joined, holdsLogs))
        claim.runs.emplace_back();
    return claim;
}

} // namespace

FolderFormat hydraFormat()
{
    return {.name = Text::tr("Hydra"), .claim = claimHydraJob};
}

} // namespace tensorscope
