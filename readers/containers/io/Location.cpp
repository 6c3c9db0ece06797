#include "readers/containers/io/Location.h"

#include "model/core/JobScope.h"
#include "model/core/Names.h"
#include "readers/containers/io/JobFile.h"

namespace tensorscope {

Location::Location(QString path, std::shared_ptr<const FileSystem> system)
    : m_path(std::move(path))
    , m_system(std::move(system))
{
}

Location Location::checkedChild(const QString& name) const
{
    if (name.isEmpty() || name.startsWith('/') || name.contains(QChar(0)) || name.split('/').contains(".."))
        throw Error(
            Text::tr("it refers to \"%1\", outside its own folder, which is never followed").arg(name));
    return child(name);
}

std::optional<FileStamp> Location::fileStamp() const
{
    const std::optional<FileStamp> stamp = status();
    return stamp && stamp->isFolder ? std::nullopt : stamp;
}

bool Location::isKnownToExist() const
{
    return attempt([&] { return status().has_value(); }).value_or(false);
}

FolderListing Location::list(const std::function<bool(const FolderEntry&)>& isWanted) const
{
    FolderListing listing;
    const auto add = [&](FolderEntry entry) {
        if (isWanted(entry))
            listing.entries.push_back(std::move(entry));
    };
    if (const Result<void> listed = attempt([&] { m_system->list(m_path, add); }); !listed)
        listing.problem = listed.error();
    std::ranges::sort(listing.entries, NaturalOrder(), &FolderEntry::name);
    return listing;
}

ByteRange Location::bytes() const
{
    const std::shared_ptr<const OpenFile> file = open();
    JobScope::keep(file);
    return unchangedBytes(*this, file);
}

} // namespace tensorscope
