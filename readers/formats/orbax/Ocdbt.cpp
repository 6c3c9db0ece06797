#include "readers/formats/orbax/Ocdbt.h"

#include "model/core/Numbers.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/containers/io/IndexedFiles.h"
#include "readers/containers/zip/Compression.h"
#include "readers/formats/tensorflow/wire/Crc32c.h"

// A manifest names the root of a B-tree. Both are stored by columns: all lengths, then all offsets, and so
// on.
namespace tensorscope {
namespace {

constexpr std::uint32_t manifestMagic = 0x0cdb3a2a;
constexpr std::uint32_t nodeMagic = 0x0cdb20de;
constexpr std::int64_t mostOcdbtKeys = 5'000'000;

Error damagedOcdbt(const QString& detail)
{
    return Error(Text::tr("the OCDBT store is damaged: %1").arg(detail));
}

struct DataFile {
    /// From the store's folder.
    QString path;
    /// What the paths in a node in this file count from.
    QString base;
};

struct OcdbtValue {
    /// Null for a value that lies in its node.
    QString file;
    std::int64_t offset = 0;
    std::int64_t length = 0;
    QByteArray bytes;
};

using OcdbtValues = QHash<QString, OcdbtValue>;

class OcdbtReader {
public:
    OcdbtReader(Location folder, Task task)
        : m_folder(std::move(folder))
        , m_task(std::move(task))
    {
    }

    OcdbtValues read()
    {
        const Location manifest = m_folder.child(ocdbtManifestName.toString());
        withErrorPath(manifest.path(), [&] { readManifest(bodyOf(manifest.bytes(), manifestMagic)); });
        return std::move(m_values);
    }

private:
    /// Nodes may be shared and keys share their starts, so a small store could expand without end.
    void spend(std::int64_t entries, std::int64_t bytes)
    {
        m_task.throwIfStopped();
        m_entries += entries;
        m_bytes += bytes;
        if (m_entries > mostOcdbtKeys || m_bytes > limits::inflatedBytes) {
            const QString cause = Text::tr("the OCDBT store is past the limit of %1 keys, or %2 of index");
            throw Error(cause.arg(groupedText(mostOcdbtKeys), byteSizeText(limits::inflatedBytes)));
        }
    }

    ByteCursor bodyOf(const ByteRange& stored, std::uint32_t magic)
    {
        const ByteRange whole(stored.readAll(limits::headerBytes), stored.path());
        ByteCursor cursor(whole);
        if (cursor.readBigEndian<std::uint32_t>() != magic)
            throw damagedOcdbt(Text::tr("a manifest or a node is expected"));
        const ByteRange envelope = whole.slice(0, cursor.readLittleEndian<std::int64_t>());
        const std::uint64_t version = cursor.readVarint();
        const std::uint64_t compression = cursor.readVarint();
        if (version != 0 || compression > 1)
            throw Error(Text::tr("this version of OCDBT is not supported"));
        ByteRange body = cursor.takeRange(envelope.size() - cursor.position() - 4);
        const ByteRange checked = whole.slice(0, cursor.position());
        if (tf::crc32c(checked, m_task) != cursor.readLittleEndian<std::uint32_t>())
            throw damagedOcdbt(Text::tr("its index fails its checksum"));
        if (compression == 1)
            body = ByteRange(decompressedWhole(body, limits::headerBytes), stored.path());
        constexpr int nodeCost = 16;
        spend(nodeCost, whole.size() + body.size());
        return ByteCursor(body);
    }

    static std::int64_t readSize(ByteCursor& body)
    {
        const std::uint64_t size = body.readVarint();
        // An empty tree has all ones for its place.
        return size > std::uint64_t(limits::elements) ? -1 : std::int64_t(size);
    }

    std::int64_t readCount(ByteCursor& body)
    {
        const std::int64_t count = readSize(body);
        if (count < 0 || count > body.remaining())
            throw damagedOcdbt(Text::tr("a count is out of range"));
        spend(count, 0);
        return count;
    }

    static Shape readColumn(ByteCursor& body, std::int64_t count)
    {
        Shape column;
        while (std::ssize(column) < count)
            column.push_back(readSize(body));
        return column;
    }

    /// Each begins with some bytes of the one before. `extra` is a column that may lie among their lengths.
    QByteArrayList readNames(ByteCursor& body, Shape* extra)
    {
        const std::int64_t count = readCount(body);
        const Shape shared = readColumn(body, count - 1);
        const Shape own = readColumn(body, count);
        if (extra)
            *extra = readColumn(body, count);
        QByteArrayList names;
        for (std::int64_t index = 0; index < count; ++index) {
            if (index > 0 && (shared[index - 1] < 0 || shared[index - 1] > names.back().size()))
                throw damagedOcdbt(Text::tr("a key is out of range"));
            names << (index > 0 ? names.back().first(shared[index - 1]) : QByteArray())
                         + body.take(own[index]);
            spend(0, names.back().size());
        }
        return names;
    }

    std::vector<DataFile> readFiles(ByteCursor& body, const QString& base)
    {
        Shape baseLengths;
        std::vector<DataFile> files;
        for (const QByteArray& path : readNames(body, &baseLengths)) {
            spend(0, base.size());
            files.push_back(
                {base + pathFromSystem(path), base + pathFromSystem(path.left(baseLengths[files.size()]))});
        }
        return files;
    }

    static const DataFile& fileAt(const std::vector<DataFile>& files, std::int64_t index)
    {
        if (index < 0 || index >= std::ssize(files))
            throw damagedOcdbt(Text::tr("a file's number is out of range"));
        return files[index];
    }

    void readManifest(ByteCursor body)
    {
        constexpr int uuidBytes = 16;
        body.skip(uuidBytes);
        if (body.readVarint() != 0)
            throw Error(Text::tr("OCDBT's numbered manifests are not supported"));
        readColumn(body, 2);
        body.skip(1);
        if (body.readVarint() == 1)
            body.skip(4);
        const std::vector<DataFile> files = readFiles(body, {});
        const std::int64_t versions = readCount(body);
        if (versions == 0)
            return;
        readColumn(body, versions);
        const int height = std::uint8_t(body.take(versions).back());
        const std::int64_t file = readColumn(body, versions).back();
        const std::int64_t offset = readColumn(body, versions).back();
        const std::int64_t length = readColumn(body, versions).back();
        if (offset >= 0)
            readNode(fileAt(files, file), offset, length, height, {});
    }

    void readNode(const DataFile& file, std::int64_t offset, std::int64_t length, int height,
                  const QByteArray& prefix)
    {
        const Location location = m_folder.checkedChild(file.path);
        if (!location.isFile())
            throw missingShard(location.path());
        withErrorPath(location.path(), [&] {
            ByteCursor body = bodyOf(location.bytes().slice(offset, length), nodeMagic);
            if (body.readByte() != height)
                throw damagedOcdbt(Text::tr("a node is at the wrong height"));
            const std::vector<DataFile> files = readFiles(body, file.base);
            if (height == 0)
                return readLeaf(body, files, prefix);
            Shape common;
            const QByteArrayList keys = readNames(body, &common);
            const Shape numbers = readColumn(body, keys.size());
            const Shape offsets = readColumn(body, keys.size());
            const Shape lengths = readColumn(body, keys.size());
            for (qsizetype index = 0; index < keys.size(); ++index) {
                spend(0, prefix.size());
                readNode(fileAt(files, numbers[index]), offsets[index], lengths[index], height - 1,
                         prefix + keys[index].left(common[index]));
            }
        });
    }

    void readLeaf(ByteCursor& body, const std::vector<DataFile>& files, const QByteArray& prefix)
    {
        const QByteArrayList keys = readNames(body, nullptr);
        const Shape lengths = readColumn(body, keys.size());
        const Shape kinds = readColumn(body, keys.size());
        const Shape numbers = readColumn(body, std::ranges::count(kinds, 1));
        const Shape offsets = readColumn(body, std::ssize(numbers));
        std::size_t outside = 0;
        for (qsizetype index = 0; index < keys.size(); ++index) {
            spend(0, prefix.size());
            OcdbtValue value{.length = lengths[index]};
            if (kinds[index] == 1) {
                value.file = fileAt(files, numbers[outside]).path;
                value.offset = offsets[outside++];
            } else {
                value.bytes = body.take(value.length);
            }
            m_values.insert(QString::fromUtf8(prefix + keys[index]), value);
        }
    }

    Location m_folder;
    Task m_task;
    OcdbtValues m_values;
    std::int64_t m_entries = 0;
    std::int64_t m_bytes = 0;
};

} // namespace

Ocdbt readOcdbt(const Location& folder, const Task& task)
{
    const auto values = std::make_shared<const OcdbtValues>(OcdbtReader(folder, task).read());
    QStringList arrays;
    IndexedFiles::Sizes sizes;
    for (auto value = values->begin(); value != values->end(); ++value) {
        if (!value->file.isEmpty())
            sizes[value->file] = std::max(sizes[value->file], value->offset + value->length);
        if (const QString name = fileNameOf(value.key()); name == u".zarray" || name == u"zarr.json")
            arrays << value.key().left(std::max<qsizetype>(0, value.key().lastIndexOf('/')));
    }
    std::ranges::sort(arrays, NaturalOrder());
    const auto files = std::make_shared<const IndexedFiles>(folder, sizes, task);
    const auto find = [values, files, path = folder.path()](const QString& key) -> std::optional<ByteRange> {
        const auto value = values->find(key);
        if (value == values->end())
            return std::nullopt;
        return value->file.isEmpty() ? ByteRange(value->bytes, path)
                                     : files->bytes(value->file).slice(value->offset, value->length);
    };
    return {{folder.path(), find}, arrays};
}

} // namespace tensorscope
