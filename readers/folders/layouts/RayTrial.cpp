#include "readers/folders/layouts/FolderFormat.h"

namespace tensorscope {

FolderFormat rayTrialFormat()
{
    const auto claim = [](const FoundFolder& folder) -> std::optional<FolderClaim> {
        const FoundFile* results = folder.findFile("result.json");
        const FoundFile* table = folder.findFile("progress.csv");
        // Other programs use these names too, but not so many of them.
        const int marks =
            int(results != nullptr) + int(table != nullptr) + int(folder.contains("params.pkl"));
        if (marks < 2 && !(results && results->log && folder.contains("params.json")))
            return std::nullopt;
        const auto eventTag = [](const QString& key, const Log&) -> QString { return "ray/tune/" + key; };
        FolderClaim trial{.runs = {{.spelling = {eventTag, true}}}};
        // The table keeps the columns of its first row, and so lacks whatever was reported later.
        if (results && results->log)
            trial.redundant.push_back(table);
        if (folder.findFile("params.json"))
            trial.redundant.push_back(folder.findFile("params.pkl"));
        return trial;
    };
    return {.name = Text::tr("Ray Tune"), .claim = claim};
}

} // namespace tensorscope
