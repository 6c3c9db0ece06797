#include "readers/formats/keras/hdf5/Hdf5Values.h"

#include "model/core/Limits.h"
#include "model/tensor/Pages.h"
#include "model/tensor/Sources.h"
#include "readers/formats/keras/hdf5/HelperProcess.h"

#include <cstring>
#include <span>

namespace tensorscope::hdf5 {
namespace {

/// Runs are read in pages this large, since every read decompresses all the chunks that it touches.
constexpr std::int64_t pageBytes = cachedPageBytes / 4;

std::int64_t bytesOf(const Dataset& dataset)
{
    return elementCount(dataset.shape) * elementSize(dataset.dtype);
}

} // namespace

/// Neighbouring datasets that are read as one page, since opening the file in the library takes far longer
/// than reading one of them.
class SmallDatasets {
public:
    static constexpr std::int64_t largestBytes = pageBytes / 64;

    bool isFull() const { return m_datasets.size() >= 512 || m_bytes >= pageBytes / 4; }

    /// Gives its offset in the page.
    std::int64_t add(const Dataset& dataset)
    {
        m_datasets.push_back({dataset, {wholeRegion(dataset.shape)}});
        return std::exchange(m_bytes, m_bytes + bytesOf(dataset));
    }

    /// Nothing if any of them cannot be read. Each must then be read alone, to learn which.
    std::optional<QByteArray> page(const ByteRange& file) const
    {
        // Other threads want the same page, and should wait for it rather than read it too.
        const std::scoped_lock lock(m_mutex);
        if (m_hasFailed)
            return std::nullopt;
        const Result<QByteArray> page = attempt([&] {
            return cachedPage(m_number, 0, [&] {
                return askHelper(file, {Request::Kind::Values, m_datasets});
            });
        });
        if (page)
            return *page;
        m_hasFailed = true;
        return std::nullopt;
    }

private:
    std::uint64_t m_number = newPageOwner();
    QList<Selection> m_datasets;
    std::int64_t m_bytes = 0;
    mutable std::mutex m_mutex;
    mutable bool m_hasFailed = false;
};

namespace {

class LibrarySource : public TensorSource {
public:
    LibrarySource(ByteRange file, Dataset dataset)
        : m_file(std::move(file))
        , m_dataset(std::move(dataset))
        , m_size(elementCount(m_dataset.shape))
        , m_elementBytes(std::max(1, elementSize(m_dataset.dtype)))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        if (m_dataset.dtype == DType::String)
            throw Error(Text::tr("the tensor holds strings, not numbers"));
        const std::int64_t pageSize = pageBytes / m_elementBytes;
        while (count > 0) {
            const std::int64_t start = first - first % pageSize;
            const std::int64_t size = std::min(pageSize, m_size - start);
            const QByteArray page = cachedPage(m_number, start / pageSize, [&] {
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
        return std::get<0>(unpack<QByteArrayList>(
            throughLibrary({Request::Kind::Strings, {{m_dataset, {}}}, limits::headerBytes})));
    }

    bool hasRandomAccess() const override { return false; }

private:
    QByteArray throughLibrary(const Request& request) const
    {
        const Result<QByteArray> bytes = attempt([&] { return askHelper(m_file, request); });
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
        return throughLibrary({Request::Kind::Values, {{m_dataset, regions}}, size});
    }

    ByteRange m_file;
    Dataset m_dataset;
    std::int64_t m_size;
    int m_elementBytes;
    std::uint64_t m_number = newPageOwner();
};

class SmallDatasetSource : public TensorSource {
public:
    SmallDatasetSource(ByteRange file, const Dataset& dataset,
                       const std::shared_ptr<SmallDatasets>& neighbours)
        : m_alone(file, dataset)
        , m_file(std::move(file))
        , m_neighbours(neighbours)
        , m_offset(neighbours->add(dataset))
        , m_elementBytes(elementSize(dataset.dtype))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        // The page may be older than the file, which only a read would notice.
        m_file.slice(0, 1).readAll(1);
        if (const std::optional<QByteArray> page = m_neighbours->page(m_file))
            std::memcpy(out, page->constData() + m_offset + first * m_elementBytes, count * m_elementBytes);
        else
            m_alone.readRun(first, count, out);
    }

private:
    LibrarySource m_alone;
    ByteRange m_file;
    std::shared_ptr<const SmallDatasets> m_neighbours;
    std::int64_t m_offset;
    int m_elementBytes;
};

} // namespace

TensorMaker::TensorMaker(ByteRange file)
    : m_file(std::move(file))
{
}

Tensor TensorMaker::tensorOf(const Dataset& dataset)
{
    const std::int64_t bytes = bytesOf(dataset);
    if (dataset.offset >= 0 && dataset.dtype != DType::String) {
        if (!m_file.contains(dataset.offset, bytes))
            throw Error::unfinished(Text::tr("the file is cut off"));
        const std::endian order = dataset.isBigEndian ? std::endian::big : std::endian::little;
        return denseTensor(dataset.dtype, dataset.shape, m_file.from(dataset.offset), order);
    }
    if (bytes == 0 || bytes > SmallDatasets::largestBytes)
        return {dataset.dtype, dataset.shape, std::make_shared<LibrarySource>(m_file, dataset)};
    if (!m_neighbours || m_neighbours->isFull())
        m_neighbours = std::make_shared<SmallDatasets>();
    return {dataset.dtype, dataset.shape,
            std::make_shared<SmallDatasetSource>(m_file, dataset, m_neighbours)};
}

} // namespace tensorscope::hdf5
