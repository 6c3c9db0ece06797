#include "readers/folders/layouts/FolderFormat.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

bool holdsOnlyLogsOfParent(const FoundFolder& folder)
{
    const QString name = folder.location.name();
    // MMEngine's may hold JSON alone.
    const bool hasLogs = !folder.logs(LogKind::Events).empty() || (name == u"vis_data" && folder.holdsRun());
    return hasLogs && (name == u"tb" || name == u"logs" || name == u"vis_data");
}

std::optional<FolderClaim> claimWriterSubfolders(const FoundFolder& folder)
{
    static const QRegularExpression clock(R"((^|/)\d{10}\.\d+$)");
    FolderClaim claim;
    for (const FoundFolder* child : folder.children) {
        if (holdsOnlyLogsOfParent(*child))
            claim.joined.push_back(child);
        else if (child->name.back().isDigit() && child->name.contains(clock))
            std::ranges::copy(child->logs(LogKind::Events), std::back_inserter(claim.summaries));
    }
    // Each call then stood for a training of its own. A folder that a script named by the clock has no
    // header.
    const auto differs = [&](const FoundFile* file) {
        return file->header.empty() || file->header != claim.summaries.front()->header;
    };
    if (std::ranges::any_of(claim.summaries, differs))
        claim.summaries.clear();
    return claim.joined.empty() && claim.summaries.empty() ? std::nullopt : std::optional(claim);
}

} // namespace

FolderFormat summaryWriterFormat()
{
    return {.name = Text::tr("SummaryWriter"), .claim = claimWriterSubfolders};
}

} // namespace tensorscope
