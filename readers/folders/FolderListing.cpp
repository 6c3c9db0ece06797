#include "readers/folders/FolderListing.h"

#include "model/core/Names.h"
#include "readers/containers/io/InputFile.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

namespace tensorscope {
namespace {

FolderEntry describeEntry(DIR* folder, const dirent& entry)
{
    FolderEntry described{pathFromSystem(entry.d_name)};
    int type = entry.d_type;
    struct stat status { };
    // Some network file systems leave the type out of a listing.
    if (type == DT_UNKNOWN && ::fstatat(::dirfd(folder), entry.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        type = IFTODT(status.st_mode);
    described.isLink = type == DT_LNK;
    if (described.isLink && ::fstatat(::dirfd(folder), entry.d_name, &status, 0) == 0)
        type = IFTODT(status.st_mode);
    else if (described.isLink && !meansAbsence(errno))
        type = DT_UNKNOWN; // It is listed as a file, so that looking at it names the fault.

    if (type == DT_DIR)
        described.kind = FolderEntry::Kind::Folder;
    else if (type == DT_LNK)
        described.kind = FolderEntry::Kind::BrokenLink;
    else if (type != DT_REG && type != DT_UNKNOWN)
        described.kind = FolderEntry::Kind::Special;
    return described;
}

} // namespace

FolderListing listFolder(const QString& path, const std::function<bool(const FolderEntry&)>& isWanted)
{
    const auto close = [](DIR* opened) { ::closedir(opened); };
    const std::unique_ptr<DIR, decltype(close)> folder(::opendir(pathToSystem(path).constData()), close);
    if (!folder)
        return {.problem = systemError(path, errno)};

    // Only errno tells a failure from the end.
    const auto next = [&] {
        errno = 0;
        return ::readdir(folder.get());
    };
    FolderListing listing;
    while (const dirent* entry = next()) {
        if (const std::string_view name = entry->d_name; name == "." || name == "..")
            continue;
        if (FolderEntry described = describeEntry(folder.get(), *entry); isWanted(described))
            listing.entries.push_back(std::move(described));
    }
    if (errno != 0)
        listing.problem = systemError(path, errno);
    std::ranges::sort(listing.entries, NaturalOrder(), &FolderEntry::name);
    return listing;
}

} // namespace tensorscope
