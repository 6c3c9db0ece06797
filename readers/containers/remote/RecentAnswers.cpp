#include "readers/containers/remote/RecentAnswers.h"

#include "model/core/Paths.h"

namespace tensorscope::remote {
namespace {

constexpr std::int64_t nanosecondsInSecond = 1'000'000'000;

bool isYoung(std::int64_t modified)
{
    const auto age = std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds(modified);
    return modified % nanosecondsInSecond == 0 && std::chrono::abs(age) < std::chrono::seconds(3);
}

} // namespace

std::optional<std::optional<FileStamp>> RecentAnswers::stamp(const QString& path)
{
    const std::scoped_lock lock(m_mutex);
    if (const auto own = m_stamps.find(path); own != m_stamps.end() && own->second.isFresh())
        return std::make_optional(givenOut(path, own->second.value));
    const auto around = m_listings.find(folderOf(path));
    if (around == m_listings.end() || !around->second.isFresh() || path == u"/" || path == u"/~"
        || path.endsWith(u"/.."))
        return std::nullopt;
    const Listing& listed = *around->second.value;
    const auto item = listed.items.constFind(fileNameOf(path));
    if (item == listed.items.cend())
        return listed.problem ? std::nullopt : std::make_optional(std::optional<FileStamp>());
    return item->stamp ? std::make_optional(givenOut(path, item->stamp)) : std::nullopt;
}

std::shared_ptr<const Listing> RecentAnswers::listing(const QString& folder)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_listings.find(folder);
    return found != m_listings.end() && found->second.isFresh() ? found->second.value : nullptr;
}

bool RecentAnswers::wasFolder(const QString& path)
{
    const std::scoped_lock lock(m_mutex);
    return m_folders.contains(path);
}

bool RecentAnswers::isResolved(const QString& path)
{
    const std::scoped_lock lock(m_mutex);
    return m_resolved.contains(path);
}

std::optional<FileStamp> RecentAnswers::note(const QString& path, const Status& status)
{
    if (status.listing)
        note(path, status.listing);
    const std::scoped_lock lock(m_mutex);
    m_stamps[path] = {status.stamp};
    if (status.stamp && status.stamp->isFolder)
        m_folders << path;
    else
        m_folders.remove(path);
    return givenOut(path, status.stamp);
}

void RecentAnswers::note(const QString& folder, const std::shared_ptr<const Listing>& listing)
{
    // A larger one is of a data set, whose files nobody asks after.
    constexpr qsizetype mostKept = 50'000;
    if (listing->items.size() > mostKept)
        return;
    const std::scoped_lock lock(m_mutex);
    for (const auto& [name, item] : listing->items.asKeyValueRange()) {
        if (item.kind == FolderEntry::Kind::Folder)
            m_folders << childPath(folder, name);
    }
    m_listings[folder] = {listing};
}

void RecentAnswers::noteResolved(QString path)
{
    const std::scoped_lock lock(m_mutex);
    for (; !m_resolved.contains(path); path = folderOf(path))
        m_resolved << path;
}

void RecentAnswers::forget(const QString& path)
{
    const std::scoped_lock lock(m_mutex);
    m_stamps.erase(path);
    m_listings.erase(folderOf(path));
}

void RecentAnswers::forgetUnder(const QString& folder)
{
    const std::scoped_lock lock(m_mutex);
    const auto isOver = [&](const auto& entry) {
        return !entry.second.isFresh() || isAtOrUnder(entry.first, folder);
    };
    std::erase_if(m_stamps, isOver);
    std::erase_if(m_listings, isOver);
    m_listings.erase(folderOf(folder));
    std::erase_if(m_young,
                  [&](const auto& file) { return isAtOrUnder(file.first, folder) && !isYoung(file.second); });
    m_resolved.removeIf([&](const QString& path) { return isAtOrUnder(path, folder); });
}

bool RecentAnswers::isSameVersion(FileStamp fromServer, const FileStamp& given)
{
    if (fromServer.modifiedNanoseconds % nanosecondsInSecond == 0
        && fromServer.modifiedNanoseconds == given.modifiedNanoseconds + 1)
        --fromServer.modifiedNanoseconds;
    return fromServer == given;
}

std::optional<FileStamp> RecentAnswers::givenOut(const QString& path, std::optional<FileStamp> stamp)
{
    if (!stamp || stamp->isFolder)
        return stamp;
    if (isYoung(stamp->modifiedNanoseconds))
        m_young[path] = stamp->modifiedNanoseconds;
    if (const auto young = m_young.find(path);
        young != m_young.end() && young->second == stamp->modifiedNanoseconds)
        --stamp->modifiedNanoseconds;
    return stamp;
}

} // namespace tensorscope::remote
