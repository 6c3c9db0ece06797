#include "readers/folders/layouts/FolderFormat.h"

namespace tensorscope {

/// A run's folder has a number for its name, which must not be taken for a step, even if it logged nothing.
FolderFormat sacredFormat()
{
    const auto claim = [](const FoundFolder& folder) -> std::optional<FolderClaim> {
        if (!folder.findFile("run.json") || !folder.findFile("config.json"))
            return std::nullopt;
        return FolderClaim{.runs = {ClaimedRun()}};
    };
    return {.name = Text::tr("Sacred"), .claim = claim};
}

} // namespace tensorscope
