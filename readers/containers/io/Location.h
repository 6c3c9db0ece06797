#pragma once

#include "model/core/Paths.h"
#include "model/tensor/ByteSource.h"
#include "readers/containers/io/FileSystem.h"

namespace tensorscope {

struct FolderListing {
    /// In natural order.
    FolderEntries entries;
    /// Why some or all of them are missing.
    std::optional<Error> problem;
};

/// A path on a file system, where there may be a file, a folder or nothing. It holds nothing open.
class Location {
public:
    Location() = default;
    explicit Location(QString path, std::shared_ptr<const FileSystem> system = localDisk());

    /// What users, errors and the model know it by.
    const QString& path() const { return m_path; }
    QString name() const { return fileNameOf(m_path); }

    /// Another path on the same file system.
    Location withPath(QString path) const { return Location(std::move(path), m_system); }
    Location withSuffix(const QString& suffix) const { return withPath(m_path + suffix); }
    Location parent() const { return withPath(folderOf(m_path)); }
    Location child(const QString& name) const { return withPath(childPath(m_path, name)); }
    /// For a name that a file gives, such as a shard's. Throws if it is absolute or leaves this folder.
    Location checkedChild(const QString& name) const;
    Location resolved() const { return withPath(m_system->resolved(m_path)); }

    /// Nothing if there is no file or folder. These three throw if the system cannot tell.
    std::optional<FileStamp> status() const { return m_system->status(m_path); }
    std::optional<FileStamp> fileStamp() const;
    bool isFile() const { return fileStamp().has_value(); }
    /// False also if the system cannot tell.
    bool isKnownToExist() const;
    QByteArray attribute(const char* name) const { return m_system->attribute(m_path, name); }
    /// Call it before looking for what has changed here, or under here.
    void lookAgain() const { m_system->lookAgain(m_path); }

    /// `isWanted` sees every entry, and spares the rest of a huge folder from being sorted.
    FolderListing list(const std::function<bool(const FolderEntry&)>& isWanted) const;
    /// For a file that may grow.
    std::shared_ptr<const OpenFile> open() const { return m_system->open(m_path); }
    /// The file as it is now. A later read throws Error::Kind::Changed if it has been rewritten since.
    ByteRange bytes() const;

    bool operator==(const Location&) const = default;

private:
    QString m_path;
    std::shared_ptr<const FileSystem> m_system = localDisk();
};

} // namespace tensorscope
