#include "readers/formats/keras/hdf5/helper/Values.h"

#include "model/tensor/Sources.h"
#include "readers/formats/keras/hdf5/helper/Library.h"

namespace tensorscope::hdf5 {
namespace {

/// A dataset that is open in the library, which reads it as it is stored, without conversion.
class OpenDataset {
public:
    OpenDataset(hid_t file, const Dataset& dataset)
        : m_dataset(dataset)
        , m_object(H5Oopen_by_addr(file, dataset.address))
        , m_element(storedType(dataset.column))
        , m_memoryType(memoryType(dataset.column))
    {
    }

    /// Little-endian. The steps of `region` are positive.
    void append(const Region& region, QByteArray& bytes) const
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
        const std::int64_t count = elementCount(shapeOf(region));
        const qsizetype start = bytes.size();
        bytes.append(count * elementSize(m_dataset.dtype), '\0');
        auto* const out = reinterpret_cast<std::byte*>(bytes.data() + start);
        checked(H5Dread(m_object, m_memoryType, memorySpace, space, H5P_DEFAULT, out));
        if (m_dataset.isBigEndian)
            swapByteOrder(m_dataset.dtype, out, count);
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

    const Dataset& m_dataset;
    Handle m_object;
    Handle m_element;
    Handle m_memoryType;
};

} // namespace

QByteArray selectedValues(const ByteRange& bytes, const Request& request)
{
    const Handle file = openFile(bytes);
    QByteArray values;
    values.reserve(request.answerBytes);
    for (const Selection& selection : request.selections) {
        const OpenDataset dataset(file, selection.dataset);
        for (const Region& region : selection.regions)
            dataset.append(region, values);
    }
    return values;
}

QByteArrayList datasetStrings(const ByteRange& bytes, const Dataset& dataset)
{
    const Handle file = openFile(bytes);
    return OpenDataset(file, dataset).strings(elementCount(dataset.shape));
}

} // namespace tensorscope::hdf5
