#include "readers/formats/zarr/ZarrArray.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "model/tensor/Sources.h"
#include "readers/containers/io/JobFile.h"
#include "readers/containers/zip/Compression.h"
#include "readers/formats/tensorflow/wire/Crc32c.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/PieceCache.h"
#include "readers/formats/weights/UnreadableTensors.h"
#include "readers/formats/zarr/ArrayDescription.h"

namespace tensorscope::zarr {
namespace {

constexpr std::int64_t checksumBytes = 4;

ByteRange undone(const std::vector<Codecs::Stage>& stages, ByteRange bytes, std::int64_t mostBytes)
{
    for (std::size_t index = stages.size(); index-- > 0;) {
        if (stages[index] == Codecs::Stage::Crc32c) {
            const ByteRange all(bytes.readAll(2 * mostBytes), bytes.path());
            bytes = all.slice(0, std::max<std::int64_t>(0, all.size() - checksumBytes));
            const QByteArray stored = all.slice(bytes.size(), checksumBytes).readAll(checksumBytes);
            if (tf::crc32c(bytes, Task()) != tf::loadUnaligned<std::uint32_t>(stored.constData()))
                throw Error(Text::tr("a chunk fails its checksum"));
        } else {
            bytes = ByteRange(stages[index] == Codecs::Stage::Blosc ? bloscDecompressed(bytes, mostBytes)
                                                                    : decompressedWhole(bytes, mostBytes),
                              bytes.path());
        }
    }
    return bytes;
}

Shape quotientOf(Shape shape, const Shape& divisors)
{
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        shape[axis] = (shape[axis] + divisors[axis] - 1) / divisors[axis];
    return shape;
}

Tensor copyOf(const Tensor& tensor, const Region& region)
{
    const auto elements = std::make_shared<const std::vector<std::byte>>(tensor.readElements(region));
    const Shape shape = shapeOf(region);
    return memoryTensor(tensor.dtype(), shape, elements, elements->data(), elementCount(shape));
}

/// A shard's index, which has an offset and a length for each chunk in it.
Tensor shardIndex(const ByteRange& shard, const Sharding& sharding, std::int64_t chunks)
{
    const std::int64_t size = 16 * chunks + checksumBytes * std::ssize(sharding.indexCodecs.stages);
    const ByteRange stored =
        shard.slice(sharding.hasIndexAtStart ? 0 : std::max<std::int64_t>(0, shard.size() - size), size);
    const ByteRange index = undone(sharding.indexCodecs.stages,
                                   ByteRange(stored.readAll(limits::headerBytes), shard.path()), size);
    return denseTensor(DType::Int64, {chunks, 2}, index, sharding.indexCodecs.endian);
}

std::optional<ByteRange> chunkInShard(const ByteRange& shard, const Tensor& index, std::int64_t number)
{
    std::array<std::int64_t, 2> extent{};
    index.readRun(2 * number, 2, reinterpret_cast<std::byte*>(extent.data()));
    if (extent[0] == -1 && extent[1] == -1)
        return std::nullopt;
    return shard.slice(extent[0], extent[1]);
}

/// The chunks of one array. Where shards hold them, each is read by itself.
class ChunkReader {
public:
    ChunkReader(Store store, QString key, ArrayDescription array)
        : m_store(std::move(store))
        , m_key(std::move(key))
        , m_array(std::move(array))
    {
        const Codecs& codecs = m_array.codecs;
        if (codecs.stages.empty() && std::ranges::is_sorted(codecs.order))
            m_sharding = codecs.sharding.get();
        if (!isReadInPlace() && chunkBytes() > largestChunkBytes)
            throw Error(Text::tr("its chunks are past the limit of %1").arg(byteSizeText(largestChunkBytes)));
    }

    const ArrayDescription& array() const { return m_array; }
    const Shape& chunkShape() const { return m_sharding ? m_sharding->chunkShape : m_array.chunkShape; }
    std::int64_t chunkBytes() const { return elementCount(chunkShape()) * elementSize(m_array.dtype); }
    /// Whether a chunk's values stay in its file.
    bool isReadInPlace() const { return !codecs().sharding && codecs().stages.empty(); }

    Tensor chunkAt(const Shape& place) const
    {
        const Shape perShard = quotientOf(m_array.chunkShape, chunkShape());
        Shape outer;
        std::int64_t number = 0;
        for (std::size_t axis = 0; axis < place.size(); ++axis) {
            outer.push_back(place[axis] / perShard[axis]);
            number = number * perShard[axis] + place[axis] % perShard[axis];
        }
        const QString key = joinedName(m_key, m_array.keyOf(outer));
        std::optional<ByteRange> bytes = m_store.find(key);
        return withErrorPath(bytes ? bytes->path() : m_store.path, [&] {
            if (bytes && m_sharding) {
                const Tensor index = m_indexes.get(
                    outer, [&] { return shardIndex(*bytes, *m_sharding, elementCount(perShard)); });
                bytes = chunkInShard(*bytes, index, number);
            }
            if (!bytes && m_store.hasEveryChunk)
                throw Error::unfinished(
                    Text::tr("the chunk \"%1\" is missing, so the tensor is incomplete").arg(key));
            return decoded(bytes, codecs(), chunkShape());
        });
    }

private:
    const Codecs& codecs() const { return m_sharding ? m_sharding->codecs : m_array.codecs; }

    Tensor decoded(const std::optional<ByteRange>& stored, const Codecs& codecs, const Shape& shape) const
    {
        const DType dtype = m_array.dtype;
        if (!stored)
            return stridedTensor(dtype, shape, Shape(shape.size(), 0), ByteRange(m_array.fill));
        Shape storedShape;
        std::vector<int> axes(shape.size());
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            storedShape.push_back(shape[codecs.order[axis]]);
            axes[codecs.order[axis]] = int(axis);
        }
        // A stage in the middle gives more than the last does.
        const std::int64_t size = elementCount(shape) * elementSize(dtype);
        const ByteRange bytes = undone(codecs.stages, *stored, 2 * size + limits::mebibyte);
        if (!codecs.sharding && bytes.size() != size) {
            const QString cause =
                Text::tr("a chunk of \"%1\" is damaged or truncated: it has %2 of %3 bytes");
            throw Error(cause.arg(m_key, groupedText(bytes.size()), groupedText(size)));
        }
        Tensor values = codecs.sharding ? wholeShard(bytes, *codecs.sharding, storedShape)
                                        : denseTensor(dtype, storedShape, bytes, codecs.endian);
        if (std::ranges::is_sorted(axes))
            return values;
        // What is in memory anyway is turned once, and not at each read.
        const Tensor turned = transposed(values, axes);
        return codecs.stages.empty() ? turned : copyOf(turned, wholeRegion(shape));
    }

    /// For a shard inside a shard, or one that was transposed or compressed as a whole.
    Tensor wholeShard(const ByteRange& shard, const Sharding& sharding, const Shape& shape) const
    {
        const Tensor index =
            shardIndex(shard, sharding, elementCount(quotientOf(shape, sharding.chunkShape)));
        std::int64_t number = 0;
        const auto find = [&](const Region& wanted, const VisitPiece& visit) {
            forEachChunk(wanted, sharding.chunkShape, [&](const Shape&, const Region& box) {
                const std::optional<ByteRange> chunk = chunkInShard(shard, index, number++);
                visit(box, [&] { return decoded(chunk, sharding.codecs, sharding.chunkShape); });
            });
        };
        return copyOf(piecedTensor(m_array.dtype, shape, {find}), wholeRegion(shape));
    }

    Store m_store;
    QString m_key;
    ArrayDescription m_array;
    const Sharding* m_sharding = nullptr;
    PieceCache m_indexes{64};
};

/// A pass in C order goes to and fro between the chunks that lie side by side, so all of that band must stay
/// decoded. Where it is too large, only a slab of each chunk is kept, and the chunk is decoded for each.
struct Band {
    std::int64_t chunks = 1;
    std::int64_t bytes = 0;
    Shape slabShape;

    explicit Band(const ChunkReader& reader)
        : slabShape(reader.chunkShape())
    {
        constexpr std::int64_t mostChunks = 1 << 18;
        const Shape grid = quotientOf(reader.array().shape, slabShape);
        const auto cut = std::ranges::find_if(slabShape, [](std::int64_t size) { return size > 1; });
        for (auto axis = std::size_t(cut - slabShape.begin()) + 1; axis < grid.size(); ++axis)
            chunks = std::clamp<std::int64_t>(chunks * std::min(grid[axis], mostChunks), 1, mostChunks);
        if (reader.isReadInPlace())
            return;
        const std::int64_t room = std::max(512 * limits::mebibyte, reader.chunkBytes());
        bytes = chunks * reader.chunkBytes();
        if (bytes <= room)
            return;
        const std::int64_t layerBytes = reader.chunkBytes() / *cut;
        *cut = std::max<std::int64_t>(1, room / chunks / layerBytes);
        chunks = std::min(chunks, room / (*cut * layerBytes));
    }
};

Tensor chunkedTensor(const std::shared_ptr<const ChunkReader>& reader)
{
    const Band band(*reader);
    // Each thread of a parallel pass is in a band of its own.
    const bool isParallel = band.bytes * coreCount() <= 64 * limits::mebibyte;
    const auto cache = std::make_shared<PieceCache>(band.chunks * (isParallel ? 2 * coreCount() : 1));
    const auto find = [reader, cache, slabShape = band.slabShape](const Region& wanted,
                                                                  const VisitPiece& visit) {
        forEachChunk(wanted, reader->chunkShape(), [&](const Shape& place, const Region& chunkBox) {
            if (slabShape == reader->chunkShape())
                return visit(chunkBox,
                             [&] { return cache->get(place, [&] { return reader->chunkAt(place); }); });
            std::optional<Tensor> chunk;
            forEachChunk(wholeRegion(reader->chunkShape()), slabShape, [&](const Shape&, Region slab) {
                Region box = chunkBox;
                Shape corner;
                for (std::size_t axis = 0; axis < box.size(); ++axis) {
                    slab[axis].count = std::min(slab[axis].count, box[axis].count - slab[axis].start);
                    box[axis] = {box[axis].start + slab[axis].start, slab[axis].count};
                    corner.push_back(box[axis].start);
                }
                const auto cutOut = [&] {
                    if (!chunk)
                        chunk = reader->chunkAt(place);
                    return copyOf(*chunk, slab);
                };
                visit(box, [&] { return cache->get(corner, cutOut); });
            });
        });
    };
    const ArrayDescription& array = reader->array();
    const Tensor tensor = piecedTensor(array.dtype, array.shape,
                                       {.find = find, .hasChecksums = false, .hasRandomAccess = isParallel});
    return tensor.storedAs(array.storedType, tensor.storedBytes());
}

Tensor arrayAt(const Store& store, const QString& key)
{
    std::optional<ByteRange> metadata = store.find(joinedName(key, "zarr.json"));
    if (!metadata)
        metadata = store.find(joinedName(key, ".zarray"));
    if (!metadata)
        throw Error::unfinished(Text::tr("the array \"%1\" is missing").arg(key), store.path);
    return withErrorPath(metadata->path(), [&] {
        const Json described = parseJson(metadata->readAll(limits::headerBytes));
        return chunkedTensor(std::make_shared<ChunkReader>(store, key, describeArray(described)));
    });
}

} // namespace

Store folderStore(const Location& folder)
{
    const auto find = [folder](const QString& key) -> std::optional<ByteRange> {
        const Location file = folder.checkedChild(key);
        if (const std::optional<FileStamp> stamp = file.fileStamp())
            return unchangedBytes(file, *stamp);
        // No chunk of a store that has been deleted stands for the fill value.
        if (!folder.status())
            throw Error(Text::tr("the folder was removed while it was being read"), folder.path(),
                        Error::Kind::Changed);
        return std::nullopt;
    };
    return {folder.path(), find};
}

void addArrays(Catalog& catalog, const Store& store, const std::vector<ArrayKey>& arrays, const Task& task)
{
    std::vector<Result<Tensor>> tensors(arrays.size());
    parallelForIo(std::ssize(arrays), task, [&](std::int64_t index) {
        tensors[index] = attemptParsing([&] { return arrayAt(store, arrays[index].key); });
    });
    for (std::size_t index = 0; index < arrays.size(); ++index) {
        if (tensors[index])
            catalog.tensors.push_back({arrays[index].name, *tensors[index]});
        else
            noteTensorProblem(catalog, arrays[index].name, tensors[index].error());
    }
}

} // namespace tensorscope::zarr
