#include "readers/folders/layouts/FolderFormat.h"

namespace tensorscope {
namespace {

QString mmcvEventTag(const QString& key, const Log& events)
{
    if (key == u"lr")
        return "learning_rate";
    return events.scalars.contains("train/" + key) ? "train/" + key : "val/" + key;
}

std::optional<FolderClaim> claimMmcvFolder(const FoundFolder& folder)
{
    const auto isJsonLog = [](const FoundFile& file) {
        return file.log && file.path().endsWith(u".log.json");
    };
    const FoundFolder* events = folder.findChild("tf_logs");
    if (!events || std::ranges::none_of(folder.files, isJsonLog))
        return std::nullopt;
    return FolderClaim{.runs = {{.logs = events->logs(LogKind::Events), .spelling = {mmcvEventTag}}}};
}

} // namespace

FolderFormat mmcvFormat()
{
    return {.name = Text::tr("MMCV"), .claim = claimMmcvFolder};
}

} // namespace tensorscope
