#pragma once

#include <QString>

#include <functional>
#include <vector>

namespace tensorscope {

struct FolderEntry {
    enum class Kind { File, Folder, Special, BrokenLink };

    QString name;
    /// For a link, that of its target.
    Kind kind = Kind::File;
    bool isLink = false;

    bool operator==(const FolderEntry&) const = default;
};

using FolderListing = std::vector<FolderEntry>;

/// In natural order. Opens nothing but the folder, and throws if it cannot. Listing ends early once
/// `isEnough` holds for the entries so far.
FolderListing listFolder(const QString& path, const std::function<bool(const FolderListing&)>& isEnough = {});

/// `folder/name`. A folder of `.` adds nothing.
QString childPath(const QString& folder, const QString& name);
/// Whether `path` is `folder` or lies under it. Both are relative to the same folder, `.`.
bool isAtOrUnder(const QString& path, const QString& folder);

} // namespace tensorscope
