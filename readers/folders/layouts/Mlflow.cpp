#include "readers/folders/layouts/FolderFormat.h"

#include <QRegularExpression>

namespace tensorscope {

/// A run's or a logged model's folder. Beside a database it has no `meta.yaml`, and only its name says whose
/// it is.
FolderFormat mlflowFolderFormat()
{
    const auto claim = [](const FoundFolder& folder) -> std::optional<FolderClaim> {
        static const QRegularExpression id(R"(^(m-)?[\da-f]{32}$)");
        const FoundFile* meta = folder.findFile("meta.yaml");
        const bool holdsFiles = folder.findChild("artifacts") || folder.findChild("checkpoints");
        if (!(meta && meta->log) && !(holdsFiles && folder.location.name().contains(id)))
            return std::nullopt;
        FolderClaim run{.runs = {{.trackerId = folder.location.name()}}};
        // Another program may name its runs by a hash too.
        if ((meta && meta->log) || folder.findChild("artifacts"))
            setOtherLogsAside(folder, run);
        return run;
    };
    return {.name = Text::tr("MLflow"), .claim = claim};
}

} // namespace tensorscope
