#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/formats/tensorflow/checkpoint/Partitions.h"
#include "readers/formats/tensorflow/checkpoint/SortedTable.h"
#include "readers/formats/tensorflow/checkpoint/Variables.h"
#include "readers/formats/tensorflow/proto/checkpoint.pb.h"
#include "readers/formats/tensorflow/wire/Crc32c.h"
#include "readers/formats/tensorflow/wire/Messages.h"
#include "readers/formats/tensorflow/wire/TensorMessage.h"
#include "readers/formats/tensorflow/wire/Variable.h"

namespace tensorscope::tf {
namespace {

Error failedChecksum(const QString& name, const ByteRange& bytes)
{
    return Error(Text::tr("\"%1\" is damaged: it fails its checksum").arg(name), bytes.path());
}

/// A varint length for each string, a checksum of those, then the strings. The checksum of the whole takes
/// each length as a u32, and so is not that of the stored bytes.
Tensor bundledStrings(const QString& name, const Shape& shape, const ByteRange& bytes, std::uint32_t checksum)
{
    const std::int64_t count = elementCount(shape);
    if (count > limits::expandedValues || bytes.size() > limits::inflatedBytes) {
        const QString cause = Text::tr("\"%1\" is past the limit of %2 strings or %3");
        throw Error(cause.arg(name, groupedText(limits::expandedValues), byteSizeText(limits::inflatedBytes)),
                    bytes.path());
    }
    if (count > bytes.size())
        throw failedChecksum(name, bytes);
    ByteCursor cursor(bytes);
    std::vector<std::uint32_t> lengths(count);
    for (std::uint32_t& length : lengths)
        length = std::uint32_t(cursor.readVarint());
    std::uint32_t crc = crc32c({reinterpret_cast<const char*>(lengths.data()), 4 * lengths.size()});
    crc = crc32c(viewOf(cursor.take(4)), crc);

    QByteArrayList strings;
    for (const std::uint32_t length : lengths) {
        if (length > cursor.remaining())
            throw failedChecksum(name, bytes);
        strings << cursor.take(length, limits::inflatedBytes);
        crc = crc32c(viewOf(strings.last()), crc);
    }
    if (masked(crc) != checksum)
        throw failedChecksum(name, bytes);
    return stringTensor(shape, std::move(strings));
}

class BundleReader {
public:
    explicit BundleReader(const Location& prefix)
        : m_prefix(prefix)
        , m_index(prefix.withSuffix(".index"))
    {
    }

    Catalog scan(const Task& task)
    {
        if (!m_index.isFile())
            throw Error::unfinished(Text::tr("the checkpoint's index is missing"), m_index.path());
        Catalog catalog;
        withErrorPath(m_index.path(), [&] { readIndex(catalog.problems, task); });
        for (const auto& item : m_entries) {
            task.throwIfStopped();
            const QByteArray& key = item.first;
            const pb::BundleEntry& entry = item.second;
            // Keys that begin with a zero are those of partitions.
            if (key.startsWith('\0'))
                continue;
            addVariable(
                catalog, QString::fromUtf8(key), entry.dtype(), entry.shape(), m_index.path(),
                [&](DType dtype, const Shape& shape) { return wholeTensor(key, entry, dtype, shape); });
        }
        return catalog;
    }

private:
    void readIndex(std::vector<Error>& problems, const Task& task)
    {
        const ByteRange index(m_index.bytes().readAll(limits::headerBytes), m_index.path());
        const QString what = Text::tr("the checkpoint's index");
        // Keys share their starts, so a few bytes can stand for a long one.
        constexpr std::int64_t entryOverhead = 256;
        std::int64_t expandedBytes = 0;
        const auto add = [&](const QByteArray& key, const ByteRange& value) {
            expandedBytes += key.size() + value.size() + entryOverhead;
            if (expandedBytes > limits::headerBytes)
                throw Error(Text::tr("the checkpoint's index expands past the limit of %1")
                                .arg(byteSizeText(limits::headerBytes)));
            const QByteArray bytes = value.readAll(limits::headerBytes);
            if (key.isEmpty()) {
                parse(viewOf(bytes), m_header, what);
                return;
            }
            pb::BundleEntry entry;
            parse(viewOf(bytes), entry, what);
            m_entries[key] = std::move(entry);
        };
        for (const TableBlock& block : tableBlocks(index, problems, task)) {
            const auto read = attempt([&] {
                block.verify(task);
                withErrorPath(m_index.path(), [&] { forEachEntry(block.entries, add); });
            });
            if (expandedBytes > limits::headerBytes && !read)
                throw Error(read.error());
            if (!read && problems.empty())
                problems.push_back(read.error());
        }
        if (m_header.num_shards() <= 0 && !problems.empty())
            throw Error(problems.front());
    }

    const ByteRange& shard(int number)
    {
        if (number < 0 || number >= m_header.num_shards())
            throw Error(Text::tr("the index is damaged: it names a shard that the checkpoint does not have"));
        if (!m_shards.contains(number)) {
            const Location data = shardOf(m_prefix.withSuffix(".data"), number, m_header.num_shards());
            if (!data.isFile())
                throw Error::unfinished(Text::tr("this shard of the checkpoint is missing"), data.path());
            m_shards[number] = data.bytes();
        }
        return m_shards[number];
    }

    Tensor storedTensor(const QString& name, const pb::BundleEntry& entry)
    {
        const DType dtype = requireDtype(entry.dtype());
        const Shape shape = shapeFrom(entry.shape());
        const ByteRange& file = shard(entry.shard_id());
        if (dtype != DType::String && entry.size() != elementCount(shape) * elementSize(dtype))
            throw Error(
                Text::tr("the index is damaged: the size does not fit the shape %1").arg(shapeText(shape)));
        if (!file.contains(entry.offset(), entry.size()))
            throw Error::unfinished(Text::tr("this shard of the checkpoint is cut off"), file.path());

        const ByteRange bytes = file.slice(entry.offset(), entry.size());
        const std::uint32_t checksum = entry.crc32c();
        if (dtype == DType::String) {
            const auto read = [=](const Task&) { return bundledStrings(name, shape, bytes, checksum); };
            return deferredTensor(dtype, shape, bytes.path(), read).storedAs({}, bytes.size());
        }
        const std::endian order = m_header.endianness() == 0 ? std::endian::little : std::endian::big;
        return withChecksum(denseTensor(dtype, shape, bytes, order), [=](const Task& task) {
            if (masked(crc32c(bytes, task)) != checksum)
                throw failedChecksum(name, bytes);
        });
    }

    Tensor wholeTensor(const QByteArray& key, const pb::BundleEntry& entry, DType dtype, const Shape& shape)
    {
        const QString name = QString::fromUtf8(key);
        if (entry.slices().empty())
            return storedTensor(name, entry);
        std::vector<Piece> partitions;
        for (const pb::TensorSlice& slice : entry.slices()) {
            const Region region = regionOfSlice(slice, shape);
            if (const auto found = m_entries.find(sliceKey(key, slice)); found != m_entries.end())
                partitions.push_back({region, storedTensor(name, found->second)});
        }
        return tensorOfPieces(dtype, shape, std::move(partitions));
    }

    Location m_prefix;
    Location m_index;
    pb::BundleHeader m_header;
    std::map<QByteArray, pb::BundleEntry> m_entries;
    std::map<int, ByteRange> m_shards;
};

} // namespace

Catalog scanBundle(const Location& prefix, const Task& task)
{
    return BundleReader(prefix).scan(task);
}

} // namespace tensorscope::tf
