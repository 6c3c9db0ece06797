#pragma once

#include "model/core/Error.h"
#include "model/core/Paths.h"

#include <functional>
#include <optional>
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

using FolderEntries = std::vector<FolderEntry>;

struct FolderListing {
    /// In natural order.
    FolderEntries entries;
    /// Why some or all of them are missing.
    std::optional<Error> problem;
};

/// Opens nothing but the folder. `isWanted` sees every entry, and spares the rest of a huge folder from being
/// sorted.
FolderListing listFolder(const QString& path, const std::function<bool(const FolderEntry&)>& isWanted);

} // namespace tensorscope
