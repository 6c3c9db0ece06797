#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// A format whose checkpoint is a folder. The folder's own files are neither told apart nor polled; any
/// others in it, such as a log, are read as anywhere.
struct FolderCheckpointFormat {
    /// Its `scan` gets a probe that has only a location, the folder's. It needs no `recognises`.
    Format format;
    /// Whether a folder with these entries holds one, even a broken or unfinished one. Every folder is asked,
    /// so it goes by names wherever they tell.
    std::function<bool(const Location& folder, const FolderEntries& entries)> isIn;
    /// Whether a file of that name in such a folder is the checkpoint's. Opening one opens the whole.
    std::function<bool(const QString& name)> ownsFile;
    bool ownsSubfolders = false;
    /// The few files and subfolders that change when it does. They are polled, with the folder itself.
    std::function<std::vector<Location>(const Location& folder)> watched;
    /// The file that a save writes last, if there is one. A folder without it is passed over.
    QString lastWritten;
    /// Data sets are kept in it too, so one in a folder such as `data/` is passed over.
    bool holdsData = false;

    bool owns(const FolderEntry& entry) const
    {
        return entry.kind == FolderEntry::Kind::Folder ? ownsSubfolders : ownsFile(entry.name);
    }
};

inline bool hasFileNamed(const FolderEntries& entries, QStringView name)
{
    return std::ranges::any_of(entries, [&](const FolderEntry& entry) {
        return entry.kind != FolderEntry::Kind::Folder && entry.name == name;
    });
}

/// In the order in which they are asked.
const std::vector<FolderCheckpointFormat>& folderCheckpointFormats();
/// Null unless the folder is one checkpoint.
const FolderCheckpointFormat* recogniseFolder(const Location& folder, const FolderEntries& entries);
/// Null unless the file is one of those of a folder that is one checkpoint.
const FolderCheckpointFormat* recogniseFolderOf(const Location& file);

} // namespace tensorscope
