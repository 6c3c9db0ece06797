#pragma once

#include "model/core/Task.h"
#include "model/tensor/ByteSource.h"

#include <QHash>

#include <vector>

namespace tensorscope {

struct ZipEntry {
    QString name;
    std::int64_t size = 0;
    std::int64_t compressedSize = 0;
    std::int64_t headerOffset = 0;
    std::uint32_t crc = 0;
    std::uint16_t method = 0;
    bool isEncrypted = false;

    bool isStored() const { return method == 0; }
};

bool isZip(const QByteArray& head);
/// From the first local header, so it also tells whose a cut-off archive is. Empty if there is none.
QString firstZipEntryName(const QByteArray& head);

/// The directory of a zip or zip64 archive. Entries stay where they lie in the file, which is why this is
/// not libzip: that tells no offsets, and tensors are read by region.
class ZipArchive {
public:
    /// Throws Error::Kind::Unfinished if the directory at the end is missing.
    explicit ZipArchive(ByteRange bytes);

    QString path() const { return m_bytes.path(); }
    /// Files only, in the archive's order.
    const std::vector<ZipEntry>& entries() const { return m_entries; }
    const ZipEntry* find(const QString& name) const;

    /// A window on the file for a stored entry; a deflated one is inflated as it is read. Unchecked.
    ByteRange open(const ZipEntry& entry) const;
    /// All of a small entry, with its checksum verified.
    QByteArray read(const ZipEntry& entry, std::int64_t limit) const;
    /// Streams the entry and throws if its CRC-32 fails. It suits withChecksum(), and outlives the archive.
    std::function<void(const Task&)> checker(const ZipEntry& entry) const;

private:
    ByteRange m_bytes;
    std::vector<ZipEntry> m_entries;
    QHash<QString, std::size_t> m_indexByName;
};

} // namespace tensorscope
