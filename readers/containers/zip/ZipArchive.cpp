#include "readers/containers/zip/ZipArchive.h"

#include "readers/containers/io/ByteCursor.h"
#include "readers/containers/zip/Inflate.h"

#include <QtEndian>

#include <libdeflate.h>

namespace tensorscope {
namespace {

constexpr std::int64_t localHeaderBytes = 30;
constexpr std::int64_t endRecordBytes = 22;
constexpr std::int64_t zip64LocatorBytes = 20;
constexpr std::uint16_t deflateMethod = 8;

Error damagedArchive(const QString& detail, const ByteRange& bytes)
{
    return Error(Text::tr("the zip archive is damaged: %1").arg(detail), bytes.path());
}

std::int64_t findEndRecord(const ByteRange& bytes)
{
    constexpr std::int64_t longestComment = 0xffff;
    for (const std::int64_t reach : {endRecordBytes, endRecordBytes + longestComment}) {
        const std::int64_t start = std::max<std::int64_t>(0, bytes.size() - reach);
        const QByteArray tail = bytes.from(start).readAll(reach);
        const qsizetype found = tail.lastIndexOf("PK\5\6");
        if (found >= 0 && found + endRecordBytes <= tail.size())
            return start + found;
    }
    throw Error::unfinished(Text::tr("the file is truncated: the end of its zip archive is missing, as "
                                     "after an unfinished download or save"),
                            bytes.path());
}

ByteRange findDirectory(const ByteRange& bytes)
{
    const std::int64_t end = findEndRecord(bytes);
    ByteCursor cursor(bytes);
    cursor.seek(std::max<std::int64_t>(0, end - zip64LocatorBytes));
    std::int64_t size = 0;
    std::int64_t offset = 0;
    if (cursor.take(4) == "PK\6\7") {
        cursor.skip(4);
        cursor.seek(cursor.readLittleEndian<std::int64_t>());
        if (cursor.take(4) != "PK\6\6")
            throw damagedArchive(Text::tr("its zip64 record is missing"), bytes);
        cursor.skip(36);
        size = cursor.readLittleEndian<std::int64_t>();
        offset = cursor.readLittleEndian<std::int64_t>();
    } else {
        cursor.seek(end + 12);
        size = cursor.readLittleEndian<std::uint32_t>();
        offset = cursor.readLittleEndian<std::uint32_t>();
    }
    if (!bytes.contains(offset, size))
        throw damagedArchive(Text::tr("its directory lies outside the file"), bytes);
    return ByteRange(bytes.slice(offset, size).readAll(limits::headerBytes), bytes.path());
}

/// Extra field 1 holds a 64-bit value for each of the three that did not fit into 32 bits.
void readZip64Sizes(const ByteRange& extra, ZipEntry& entry)
{
    ByteCursor fields(extra);
    while (fields.remaining() >= 4) {
        const auto id = fields.readLittleEndian<std::uint16_t>();
        ByteCursor field(fields.takeRange(fields.readLittleEndian<std::uint16_t>()));
        if (id != 1)
            continue;
        for (std::int64_t* value : {&entry.size, &entry.compressedSize, &entry.headerOffset}) {
            if (*value == 0xffffffff)
                *value = field.readLittleEndian<std::int64_t>();
        }
    }
}

ZipEntry readDirectoryEntry(ByteCursor& cursor)
{
    if (cursor.take(4) != "PK\1\2")
        throw damagedArchive(Text::tr("its directory cannot be read"), cursor.remainder());
    ZipEntry entry;
    cursor.skip(4);
    entry.isEncrypted = (cursor.readLittleEndian<std::uint16_t>() & 1) != 0;
    entry.method = cursor.readLittleEndian<std::uint16_t>();
    cursor.skip(4);
    entry.crc = cursor.readLittleEndian<std::uint32_t>();
    entry.compressedSize = cursor.readLittleEndian<std::uint32_t>();
    entry.size = cursor.readLittleEndian<std::uint32_t>();
    const auto [nameBytes, extraBytes, commentBytes] =
        cursor.readLittleEndian<std::array<std::uint16_t, 3>>();
    cursor.skip(8);
    entry.headerOffset = cursor.readLittleEndian<std::uint32_t>();
    entry.name = QString::fromUtf8(cursor.take(nameBytes));
    readZip64Sizes(cursor.takeRange(extraBytes), entry);
    cursor.skip(commentBytes);
    return entry;
}

ByteRange openEntry(const ByteRange& archive, const ZipEntry& entry)
{
    if (entry.isEncrypted || (!entry.isStored() && entry.method != deflateMethod)) {
        const QString cause = Text::tr("\"%1\" is encrypted, or compressed by another method than deflate");
        throw Error(cause.arg(entry.name), archive.path());
    }
    // The local header's lengths differ from the directory's: PyTorch pads here to align the data.
    const QByteArray header = archive.slice(entry.headerOffset, localHeaderBytes).readAll(localHeaderBytes);
    if (!isZip(header))
        throw damagedArchive(Text::tr("the header of \"%1\" is missing").arg(entry.name), archive);
    const std::int64_t start = entry.headerOffset + localHeaderBytes
                             + qFromLittleEndian<quint16>(header.constData() + 26)
                             + qFromLittleEndian<quint16>(header.constData() + 28);
    const ByteRange data = archive.slice(start, entry.compressedSize);
    return entry.isStored() ? data : inflated(data, entry.size);
}

void requireCrc(std::uint32_t crc, const ZipEntry& entry, const ByteRange& archive)
{
    // PyTorch can be told to save time by writing 0.
    if (crc != entry.crc && entry.crc != 0)
        throw damagedArchive(Text::tr("\"%1\" fails its checksum").arg(entry.name), archive);
}

} // namespace

bool isZip(const QByteArray& head)
{
    return head.startsWith("PK\3\4");
}

QString firstZipEntryName(const QByteArray& head)
{
    if (!isZip(head) || head.size() < localHeaderBytes)
        return {};
    return QString::fromUtf8(head.mid(localHeaderBytes, qFromLittleEndian<quint16>(head.constData() + 26)));
}

ZipArchive::ZipArchive(ByteRange bytes)
    : m_bytes(std::move(bytes))
{
    ByteCursor cursor(findDirectory(m_bytes));
    while (!cursor.atEnd()) {
        ZipEntry entry = readDirectoryEntry(cursor);
        if (entry.name.endsWith('/'))
            continue;
        m_indexByName.insert(entry.name, m_entries.size());
        m_entries.push_back(std::move(entry));
    }
}

const ZipEntry* ZipArchive::find(const QString& name) const
{
    const auto found = m_indexByName.find(name);
    return found == m_indexByName.end() ? nullptr : &m_entries[*found];
}

ByteRange ZipArchive::open(const ZipEntry& entry) const
{
    return openEntry(m_bytes, entry);
}

QByteArray ZipArchive::read(const ZipEntry& entry, std::int64_t limit) const
{
    QByteArray bytes = open(entry).readAll(limit);
    requireCrc(libdeflate_crc32(0, bytes.constData(), bytes.size()), entry, m_bytes);
    return bytes;
}

std::function<void(const Task&)> ZipArchive::checker(const ZipEntry& entry) const
{
    return [archive = m_bytes, entry](const Task& task) {
        if (entry.crc == 0)
            return;
        const ByteRange bytes = openEntry(archive, entry);
        std::vector<std::byte> block(std::min<std::int64_t>(bytes.size(), 256 << 10));
        std::uint32_t crc = 0;
        for (std::int64_t offset = 0; offset < bytes.size(); offset += std::ssize(block)) {
            task.throwIfStopped();
            const std::int64_t count = std::min<std::int64_t>(std::ssize(block), bytes.size() - offset);
            bytes.read(offset, count, block.data());
            crc = libdeflate_crc32(crc, block.data(), count);
        }
        requireCrc(crc, entry, archive);
    };
}

} // namespace tensorscope
