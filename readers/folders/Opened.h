#pragma once

#include "readers/folders/runs/Inventory.h"

namespace tensorscope {

/// A file or a folder that the user opened.
class Opened {
public:
    virtual ~Opened() = default;

    /// Looks at it again. Gives a survey the first time, and whenever more has changed than that a log grew;
    /// logs that grew have a backlog.
    virtual std::optional<Survey> survey(const Task& task) = 0;
};

std::unique_ptr<Opened> openedFolder(const Location& location, const std::vector<FolderFormat>& formats);
/// Also for a checkpoint's prefix, a raw dump or pasted text.
std::unique_ptr<Opened> openedFile(const Location& location, const SourceSpec& spec);
/// If the file turns out to be MLflow's database, this adds its runs' artifacts, which lie in `folder`.
std::unique_ptr<Opened> withArtifacts(std::unique_ptr<Opened> file, const Location& folder);

} // namespace tensorscope
