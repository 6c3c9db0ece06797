#pragma once

#include "readers/folders/files/StepName.h"
#include "readers/folders/layouts/FolderFormat.h"

namespace tensorscope {

/// Trainer saves the whole history so far in each `checkpoint-N/trainer_state.json`, so only the newest is
/// read; and none of them once the final one lies beside those folders.
inline FolderFormat huggingFaceTrainerFormat()
{
    const auto claim = [](const FoundFolder& folder) -> std::optional<FolderClaim> {
        const auto historyIn = [](const FoundFolder& place) {
            const FoundFile* file = place.findFile(QStringLiteral("trainer_state.json"));
            return file && file->log ? file : nullptr;
        };
        FolderClaim claimed;
        std::map<Step, const FoundFile*> histories;
        for (const FoundFolder* child : folder.children) {
            const FoundFile* history = historyIn(*child);
            if (const auto step = history ? stepOfFolder(child->location.name()) : std::nullopt) {
                histories[step->step] = history;
                claimed.redundant.push_back(history);
            }
        }
        if (histories.empty())
            return std::nullopt;
        if (!historyIn(folder))
            claimed.runs = {{.logs = {histories.rbegin()->second}}};
        return claimed;
    };
    return {.name = Text::tr("Hugging Face Trainer"), .claim = claim};
}

} // namespace tensorscope
