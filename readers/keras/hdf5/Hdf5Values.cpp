#include "readers/keras/hdf5/Hdf5Values.h"

#include "model/core/Limits.h"
#include "model/tensor/Sources.h"
#include "readers/keras/hdf5/ElementType.h"
#include "readers/keras/hdf5/Isolation.h"

#include <QCache>
#include <QDataStream>
#include <QIODevice>

#include <cstring>
#include <span>

namespace tensorscope::hdf5 {
namespace {

/// Runs are read in pages this large, since every read decompresses all the chunks that it touches.
constexpr std::int64_t pageBytes = 16 * limits::mebibyte;
constexpr std::int64_t cachedPageBytes = 4 * pageBytes;

/// A dataset that is open in the library, which reads it as it is stored, without conversion.
class OpenDataset {
public:
    OpenDataset(const ByteRange& bytes, const Dataset& dataset)
        : m_file(openFile(bytes))
        , m_object(openObject(m_file, dataset.path))
        , m_element(storedType(dataset.column))
        , m_memoryType(memoryType(dataset.column))
    {
    }

    /// The steps of `region` are positive.
    void read(const Region& region, char* out) const
    {
        std::vector<hsize_t> starts;
        std::vector<hsize_t> steps;
        std::vector<hsize_t> counts;
        for (const AxisRange& range : region) {
            starts.push_back(range.start);
            steps.push_back(range.step);
            counts.push_back(range.count);
        }
        const Handle space(H5Dget_space(m_object));
        if (!region.empty())
            checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, starts.data(), steps.data(), counts.data(),
                                        nullptr));
        const Handle memorySpace(H5Screate_simple(int(counts.size()), counts.data(), nullptr));
        checked(H5Dread(m_object, m_memoryType, memorySpace, space, H5P_DEFAULT, out));
    }

    QByteArrayList strings(std::int64_t count) const
    {
        return readStrings(m_element, count, [this](void* out) {
            return H5Dread(m_object, m_memoryType, H5S_ALL, H5S_ALL, H5P_DEFAULT, out);
        });
    }

private:
    Handle storedType(const QByteArray& column) const
    {
        Handle type(H5Dget_type(m_object));
        if (column.isEmpty())
            return type;
        return Handle(H5Tget_member_type(type, checked(H5Tget_member_index(type, column.constData()))));
    }

    Handle memoryType(const QByteArray& column) const
    {
        if (column.isEmpty())
            return Handle(H5Tcopy(m_element));
        Handle type(H5Tcreate(H5T_COMPOUND, H5Tget_size(m_element)));
        checked(H5Tinsert(type, column.constData(), 0, m_element));
        return type;
    }

    Handle m_file;
    Handle m_object;
    Handle m_element;
    Handle m_memoryType;
};

/// The pages that were read last, of all datasets together.
class PageCache {
public:
    /// A source's number, and a page's.
    using Key = std::pair<std::uint64_t, std::int64_t>;

    QByteArray page(Key key, const std::function<QByteArray()>& read)
    {
        if (const std::scoped_lock lock(m_mutex); const QByteArray* cached = m_pages.object(key))
            return *cached;
        QByteArray bytes = read();
        const std::scoped_lock lock(m_mutex);
        m_pages.insert(key, new QByteArray(bytes), bytes.size());
        return bytes;
    }

private:
    std::mutex m_mutex;
    QCache<Key, QByteArray> m_pages{cachedPageBytes};
};

class LibrarySource : public TensorSource {
public:
    LibrarySource(ByteRange file, Dataset dataset)
        : m_file(std::move(file))
        , m_dataset(std::move(dataset))
        , m_size(elementCount(m_dataset.shape))
        , m_elementBytes(std::max(1, elementSize(m_dataset.dtype)))
    {
        static std::atomic<std::uint64_t> sources = 0;
        m_number = ++sources;
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        if (m_dataset.dtype == DType::String)
            throw Error(Text::tr("the tensor holds strings, not numbers"));
        static PageCache cache;
        const std::int64_t pageSize = pageBytes / m_elementBytes;
        while (count > 0) {
            const std::int64_t start = first - first % pageSize;
            const std::int64_t size = std::min(pageSize, m_size - start);
            const QByteArray page = cache.page({m_number, start / pageSize}, [&] {
                return readRegions(regionsOfRun(m_dataset.shape, start, size));
            });
            const std::int64_t taken = std::min(count, start + size - first);
            std::memcpy(out, page.constData() + (first - start) * m_elementBytes, taken * m_elementBytes);
            first += taken;
            count -= taken;
            out += taken * m_elementBytes;
        }
    }

    void readRegion(const Shape& shape, int elementBytes, const Region& region, std::byte* out) const override
    {
        const bool runsForward =
            std::ranges::all_of(region, [](const AxisRange& range) { return range.step > 0; });
        if (m_size <= pageBytes / m_elementBytes || shape != m_dataset.shape || !runsForward)
            return TensorSource::readRegion(shape, elementBytes, region, out);
        const QByteArray bytes = readRegions({region});
        std::ranges::copy(std::as_bytes(std::span(bytes)), out);
    }

    QByteArrayList readStrings() const override
    {
        if (m_dataset.dtype != DType::String)
            return TensorSource::readStrings();
        const QByteArray packed = throughLibrary(limits::headerBytes, [this](const OpenDataset& dataset) {
            QByteArray bytes;
            QDataStream stream(&bytes, QIODevice::WriteOnly);
            stream << dataset.strings(m_size);
            return bytes;
        });
        QByteArrayList strings;
        QDataStream stream(packed);
        stream >> strings;
        return strings;
    }

    bool hasRandomAccess() const override { return false; }

private:
    QByteArray throughLibrary(std::int64_t answerBytes,
                              const std::function<QByteArray(const OpenDataset&)>& work) const
    {
        const Result<QByteArray> bytes = attempt(
            [&] { return isolated([&] { return work(OpenDataset(m_file, m_dataset)); }, {}, answerBytes); });
        if (bytes)
            return *bytes;
        const QString cause =
            Text::tr("\"%1\" cannot be read: %2").arg(m_dataset.path, bytes.error().cause());
        throw Error(cause, m_file.path(), bytes.error().kind());
    }

    QByteArray readRegions(const std::vector<Region>& regions) const
    {
        std::int64_t size = 0;
        for (const Region& region : regions)
            size += elementCount(shapeOf(region)) * m_elementBytes;
        if (size == 0)
            return {};
        return throughLibrary(size, [&](const OpenDataset& dataset) {
            QByteArray bytes(size, 0);
            char* out = bytes.data();
            for (const Region& region : regions) {
                dataset.read(region, out);
                out += elementCount(shapeOf(region)) * m_elementBytes;
            }
            if (m_dataset.isBigEndian)
                swapByteOrder(m_dataset.dtype, reinterpret_cast<std::byte*>(bytes.data()),
                              bytes.size() / m_elementBytes);
            return bytes;
        });
    }

    ByteRange m_file;
    Dataset m_dataset;
    std::int64_t m_size;
    int m_elementBytes;
    std::uint64_t m_number;
};

} // namespace

Tensor datasetTensor(const ByteRange& file, const Dataset& dataset)
{
    if (dataset.offset < 0 || dataset.dtype == DType::String)
        return {dataset.dtype, dataset.shape, std::make_shared<LibrarySource>(file, dataset)};
    if (!file.contains(dataset.offset, elementCount(dataset.shape) * elementSize(dataset.dtype)))
        throw Error::unfinished(Text::tr("the file is cut off"));
    const std::endian order = dataset.isBigEndian ? std::endian::big : std::endian::little;
    return denseTensor(dataset.dtype, dataset.shape, file.from(dataset.offset), order);
}

} // namespace tensorscope::hdf5
