#include "readers/folders/files/StepName.h"
#include "readers/folders/layouts/FolderFormat.h"

namespace tensorscope {
namespace {

/// `point_cloud/iteration_N/point_cloud.ply`, beside `cfg_args`, `cameras.json` and `input.ply`.
std::optional<FolderClaim> claimSplattingFolder(const FoundFolder& folder)
{
    const FoundFolder* saved = folder.findChild("point_cloud");
    if (!saved)
        return std::nullopt;
    ClaimedRun run;
    for (const FoundFolder* iteration : saved->children) {
        const std::optional<StepName> step = stepOfFolder(iteration->location.name());
        for (const FoundFile& file : iteration->files) {
            if (step && file.isSaved())
                run.checkpoints.push_back({&file, stemOf(file.location.name()), step->step, step->unit});
        }
    }
    if (run.checkpoints.empty() && !folder.findFile("cfg_args"))
        return std::nullopt;

    FolderClaim claim{.runs = {run}, .redundant = {folder.findFile("cameras.json")}};
    for (const FoundFile& file : folder.files) {
        const QString name = file.location.name();
        if (name == u"input.ply")
            claim.passedOver.push_back({file.path(), Text::tr("the starting points, which are no model")});
        else if (!run.checkpoints.empty() && matchesAnyPattern(name, {"chkpnt*.pth"}))
            claim.passedOver.push_back(
                {file.path(), Text::tr("the state to resume from; open it by itself for its tensors")});
    }
    return claim;
}

} // namespace

FolderFormat gaussianSplattingFormat()
{
    return {.name = Text::tr("3D Gaussian Splatting"), .claim = claimSplattingFolder};
}

} // namespace tensorscope
