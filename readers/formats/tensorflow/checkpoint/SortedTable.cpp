#include "readers/formats/tensorflow/checkpoint/SortedTable.h"

#include "model/core/Numbers.h"
#include "model/tensor/Checksum.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/formats/tensorflow/wire/Crc32c.h"

#include <snappy.h>

namespace tensorscope::tf {
namespace {

constexpr std::int64_t footerBytes = 48;
constexpr std::uint64_t tableMagic = 0xdb4775248b80fb57;
constexpr std::int64_t entriesPerRestart = 16;
/// After a block come its compression type and a checksum over both.
constexpr std::int64_t trailerBytes = 5;
constexpr std::int64_t longestKey = 1 << 16;

enum BlockType : std::uint8_t { Plain, Snappy };

Error damagedTable()
{
    return Error(Text::tr("the checkpoint's table of tensors is damaged"));
}

ByteRange unsnapped(const ByteRange& compressed)
{
    const QByteArray input = compressed.readAll(limits::inflatedBytes);
    std::size_t size = 0;
    if (!snappy::GetUncompressedLength(input.constData(), input.size(), &size))
        throw damagedTable();
    if (size > limits::inflatedBytes)
        throw Error(Text::tr("a block of the checkpoint inflates past the limit of %1")
                        .arg(byteSizeText(limits::inflatedBytes)));
    if (!snappy::IsValidCompressedBuffer(input.constData(), input.size()))
        throw damagedTable();
    QByteArray output(qsizetype(size), Qt::Uninitialized);
    snappy::RawUncompress(input.constData(), input.size(), output.data());
    return ByteRange(std::move(output), compressed.path());
}

TableBlock blockAt(const ByteRange& file, std::int64_t offset, std::int64_t size)
{
    if (!file.contains(offset, size) || !file.contains(offset + size, trailerBytes))
        throw damagedTable();
    ByteCursor trailer(file.slice(offset + size, trailerBytes));
    const std::uint8_t type = trailer.readByte();
    const auto checksum = trailer.readLittleEndian<std::uint32_t>();
    const auto check = [=](const Task& task) {
        if (masked(crc32c(file.slice(offset, size + 1), task)) != checksum)
            throw Error(Text::tr("the block at offset %1 is damaged: it fails its checksum").arg(offset),
                        file.path());
    };

    const ByteRange contents =
        type == Snappy ? unsnapped(file.slice(offset, size)) : file.slice(offset, size);
    if (type > Snappy || contents.size() < 4)
        throw damagedTable();
    const std::int64_t restarts =
        ByteCursor(contents.from(contents.size() - 4)).readLittleEndian<std::uint32_t>();
    const std::int64_t entryBytes = contents.size() - 4 * (restarts + 1);
    if (entryBytes < 0)
        throw damagedTable();
    return {contents.slice(0, entryBytes), untilPassed(check)};
}

/// A handle is an offset and a size.
std::pair<std::int64_t, std::int64_t> readHandle(ByteCursor& cursor)
{
    const auto offset = std::int64_t(cursor.readVarint());
    return {offset, std::int64_t(cursor.readVarint())};
}

/// The size of the block at the start of `bytes`, found by walking its entries. Throws if it is not whole.
std::int64_t walkedBlockSize(const ByteRange& bytes, const Task& task)
{
    ByteCursor cursor(bytes);
    for (std::int64_t entries = 0;; ++entries) {
        task.throwIfStopped();
        const std::int64_t start = cursor.position();
        // The first restart point is 0, and no entry begins with four zeros.
        if (cursor.readLittleEndian<std::uint32_t>() == 0)
            return start + 4 * ((entries + entriesPerRestart - 1) / entriesPerRestart + 1);
        cursor.seek(start);
        cursor.readVarint();
        const auto [keyBytes, valueBytes] = readHandle(cursor);
        cursor.skip(keyBytes);
        cursor.skip(valueBytes);
    }
}

/// For a file that has lost its index.
std::vector<TableBlock> salvagedBlocks(const ByteRange& file, const Task& task)
{
    std::vector<TableBlock> blocks;
    for (std::int64_t offset = 0; offset < file.size();) {
        const Result<std::int64_t> size = attempt([&] { return walkedBlockSize(file.from(offset), task); });
        const Result<TableBlock> block = attempt([&] { return blockAt(file, offset, size.value_or(-1)); });
        if (!block) {
            blocks.push_back({file.from(offset), [](const Task&) {}});
            break;
        }
        // An empty block marks the end of the data.
        if (block->entries.size() == 0)
            break;
        blocks.push_back(*block);
        offset += *size + trailerBytes;
    }
    return blocks;
}

} // namespace

bool hasTableFooter(const ByteRange& file)
{
    return file.size() >= footerBytes
        && ByteCursor(file.from(file.size() - 8)).readLittleEndian<std::uint64_t>() == tableMagic;
}

std::vector<TableBlock> tableBlocks(const ByteRange& file, std::vector<Error>& problems, const Task& task)
{
    if (!hasTableFooter(file)) {
        problems.push_back(Error::unfinished(Text::tr("the checkpoint is cut off"), file.path()));
        return salvagedBlocks(file, task);
    }

    ByteCursor footer(file.from(file.size() - footerBytes));
    readHandle(footer);
    const auto [indexOffset, indexSize] = readHandle(footer);
    const TableBlock index = blockAt(file, indexOffset, indexSize);
    index.verify(task);

    std::vector<TableBlock> blocks;
    std::int64_t previousEnd = 0;
    forEachEntry(index.entries, [&](const QByteArray&, const ByteRange& value) {
        task.throwIfStopped();
        ByteCursor cursor(value);
        const std::pair handle = readHandle(cursor);
        if (handle.first < previousEnd || !file.contains(handle.first, handle.second))
            throw damagedTable();
        previousEnd = handle.first + handle.second + trailerBytes;
        const auto block = attempt([&] {
            return withErrorPath(file.path(), [&] { return blockAt(file, handle.first, handle.second); });
        });
        if (block)
            blocks.push_back(*block);
        else
            problems.push_back(block.error());
    });
    return blocks;
}

void forEachEntry(const ByteRange& entries,
                  const std::function<void(const QByteArray& key, const ByteRange& value)>& visit)
{
    ByteCursor cursor(entries);
    QByteArray key;
    while (!cursor.atEnd()) {
        const std::uint64_t sharedBytes = cursor.readVarint();
        const std::uint64_t newBytes = cursor.readVarint();
        const auto valueBytes = std::int64_t(cursor.readVarint());
        if (sharedBytes > std::uint64_t(key.size()) || newBytes > longestKey - sharedBytes)
            throw damagedTable();
        key = key.first(qsizetype(sharedBytes)) + cursor.take(std::int64_t(newBytes));
        visit(key, cursor.takeRange(valueBytes));
    }
}

} // namespace tensorscope::tf
