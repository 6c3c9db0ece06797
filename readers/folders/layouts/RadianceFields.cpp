#include "readers/folders/layouts/FolderFormat.h"

namespace tensorscope {
namespace {

/// The checkpoints in `saved` are those of the folder above it, whose side files say how to evaluate them.
FolderClaim claimWith(const FoundFolder& saved)
{
    return {.runs = {ClaimedRun()}, .joined = {&saved}};
}

/// `nerfstudio_models/step-N.ckpt`, beside `config.yml`, `dataparser_transforms.json` and the events.
std::optional<FolderClaim> claimNerfstudioRun(const FoundFolder& folder)
{
    const FoundFolder* saved = folder.findChild("nerfstudio_models");
    return saved ? std::optional(claimWith(*saved)) : std::nullopt;
}

/// `checkpoints/ckpt_N.pth`, with its settings in `recording/config.conf` and its events in `logs`.
std::optional<FolderClaim> claimNeusRun(const FoundFolder& folder)
{
    const FoundFolder* saved = folder.findChild("checkpoints");
    const FoundFolder* recording = folder.findChild("recording");
    const FoundFile* config = recording ? recording->findFile("config.conf") : nullptr;
    if (!saved || !config)
        return std::nullopt;
    FolderClaim claim = claimWith(*saved);
    claim.settings = config->settings;
    if (config->problem)
        claim.problems.push_back(*config->problem);
    return claim;
}

} // namespace

FolderFormat nerfstudioFormat()
{
    return {.name = Text::tr("nerfstudio"), .claim = claimNerfstudioRun};
}

FolderFormat neusFormat()
{
    return {.name = Text::tr("NeuS"), .claim = claimNeusRun};
}

} // namespace tensorscope
