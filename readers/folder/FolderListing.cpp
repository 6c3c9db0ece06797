#include "readers/folder/FolderListing.h"

#include "model/core/Names.h"
#include "readers/io/InputFile.h"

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

    if (type == DT_DIR)
        described.kind = FolderEntry::Kind::Folder;
    else if (type == DT_LNK)
        described.kind = FolderEntry::Kind::BrokenLink;
    else if (type != DT_REG && type != DT_UNKNOWN)
        described.kind = FolderEntry::Kind::Special;
    return described;
}

} // namespace

FolderListing listFolder(const QString& path, const std::function<bool(const FolderListing&)>& isEnough)
{
    const auto close = [](DIR* opened) { ::closedir(opened); };
    const std::unique_ptr<DIR, decltype(close)> folder(::opendir(pathToSystem(path).constData()), close);
    if (!folder)
        throw systemError(path, errno);

    FolderListing listing;
    while (const dirent* entry = ::readdir(folder.get())) {
        if (const std::string_view name = entry->d_name; name == "." || name == "..")
            continue;
        listing.push_back(describeEntry(folder.get(), *entry));
        if (isEnough && isEnough(listing))
            break;
    }
    std::ranges::sort(listing, NaturalOrder(), &FolderEntry::name);
    return listing;
}

QString childPath(const QString& folder, const QString& name)
{
    if (folder == u".")
        return name;
    return folder.endsWith('/') ? folder + name : folder + '/' + name;
}

bool isAtOrUnder(const QString& path, const QString& folder)
{
    return folder == u"."
        || (path.startsWith(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

} // namespace tensorscope
