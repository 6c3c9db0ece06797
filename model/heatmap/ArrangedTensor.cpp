#include "model/heatmap/ArrangedTensor.h"

#include "model/heatmap/Reduction.h"
#include "model/tensor/Sources.h"

#include <numeric>

namespace tensorscope {

ArrangedTensor::ArrangedTensor(const Tensor& tensor, Arrangement arrangement, AxisLabels labels)
    : m_unreduced(tensor)
    , m_arrangement(std::move(arrangement))
    , m_labels(std::move(labels))
{
    if (tensor.size() == 0)
        throw Error(Text::tr("the tensor has no elements: its shape is %1").arg(shapeText(tensor.shape())));
    requireArrangement(m_arrangement, tensor.shape());
    for (std::size_t axis = 0; axis < m_arrangement.size(); ++axis) {
        const AxisRole role = m_arrangement[axis].role;

        if (role >= AxisRole::Mean || (role == AxisRole::Slider && tensor.shape()[axis] > 1))
            m_showsAll = false;
    }
    m_tensor = reduced({});
    m_tiles = elementCount(tileShape());
}

Tensor ArrangedTensor::reduced(const Task& task) const
{
    Tensor tensor = m_unreduced;
    for (std::size_t axis = 0; axis < m_arrangement.size(); ++axis) {
        if (m_arrangement[axis].role >= AxisRole::Mean)
            tensor = reducedAlong(tensor, axis, m_arrangement[axis].role, task);
    }
    return tensor;
}

const AxisLabel& ArrangedTensor::labelOf(AxisRole role) const
{
    static const AxisLabel blank;
    const int axis = axisWith(m_arrangement, role);
    return axis < 0 || m_labels.empty() ? blank : m_labels[axis];
}

Shape ArrangedTensor::tileShape() const
{
    Shape sizes;
    for (std::size_t axis = 0; axis < m_arrangement.size(); ++axis) {
        if (m_arrangement[axis].role == AxisRole::Tiles)
            sizes.push_back(m_tensor.shape()[axis]);
    }
    return sizes;
}

std::int64_t ArrangedTensor::sizeOf(AxisRole role) const
{
    const int axis = axisWith(m_arrangement, role);
    return axis < 0 ? 1 : m_tensor.shape()[axis];
}

Region ArrangedTensor::regionOfCells(std::optional<std::int64_t> tile, AxisRange rows,
                                     AxisRange columns) const
{
    const Shape corner = indexOf({tile.value_or(0)});
    Region region = wholeRegion(m_tensor.shape());
    for (std::size_t axis = 0; axis < region.size(); ++axis) {
        const AxisRole role = m_arrangement[axis].role;
        if (role == AxisRole::Rows)
            region[axis] = rows;
        else if (role == AxisRole::Columns)
            region[axis] = columns;
        else if (role == AxisRole::Slider || (role == AxisRole::Tiles && tile))
            region[axis] = {corner[axis], 1};
    }
    return region;
}

std::vector<int> ArrangedTensor::axesEndingIn(std::initializer_list<AxisRole> roles) const
{
    const auto rank = [&](int axis) {
        const auto* found = std::ranges::find(roles, m_arrangement[axis].role);
        return found == roles.end() ? -1 : found - roles.begin();
    };
    std::vector<int> axes(m_arrangement.size());
    std::iota(axes.begin(), axes.end(), 0);
    std::ranges::stable_sort(axes, {}, rank);
    return axes;
}

template <class T>
std::vector<T> ArrangedTensor::read(std::optional<std::int64_t> tile, AxisRange rows, AxisRange columns,
                                    const Task& task) const
{
    const Region region = regionOfCells(tile, rows, columns);
    std::vector<T> values = reduced(task).readValues<T>(region);
    const std::vector<int> axes =
        axesEndingIn({AxisRole::Tiles, AxisRole::Rgb, AxisRole::Rows, AxisRole::Columns});
    std::vector<int> longAxes = axes;
    std::erase_if(longAxes, [&](int axis) { return region[axis].count == 1; });
    if (std::ranges::is_sorted(longAxes))
        return values;
    const Tensor turned = transposed(memoryTensor(shapeOf(region), std::move(values)), axes);
    return turned.readValues<T>(wholeRegion(turned.shape()));
}

template std::vector<float> ArrangedTensor::read(std::optional<std::int64_t>, AxisRange, AxisRange,
                                                 const Task&) const;
template std::vector<double> ArrangedTensor::read(std::optional<std::int64_t>, AxisRange, AxisRange,
                                                  const Task&) const;

std::vector<long double> ArrangedTensor::readExactly(std::int64_t tile, AxisRange rows, AxisRange columns,
                                                     const Task& task) const
{
    const Tensor turned = transposed(regionOf(reduced(task), regionOfCells(tile, rows, columns)),
                                     axesEndingIn({AxisRole::Rgb, AxisRole::Rows, AxisRole::Columns}));
    return turned.readValues<long double>(wholeRegion(turned.shape()));
}

Tensor ArrangedTensor::asShown(const Task& task) const
{
    const Tensor part = regionOf(reduced(task), regionOfCells({}, {0, rows()}, {0, columns()}));
    const std::vector<int> axes =
        axesEndingIn({AxisRole::Tiles, AxisRole::Rows, AxisRole::Columns, AxisRole::Rgb});
    Shape shape;
    for (const int axis : shownAxes())
        shape.push_back(part.shape()[axis]);
    return reshaped(transposed(part, axes), shape);
}

std::vector<int> ArrangedTensor::shownAxes() const
{
    std::vector<int> axes = axesEndingIn({AxisRole::Tiles, AxisRole::Rows, AxisRole::Columns, AxisRole::Rgb});
    std::erase_if(axes, [this](int axis) {
        return m_arrangement[axis].role == AxisRole::Slider || m_arrangement[axis].role >= AxisRole::Mean;
    });
    return axes;
}

AxisLabels ArrangedTensor::labelsAsShown() const
{
    AxisLabels labels;
    for (const int axis : m_labels.empty() ? std::vector<int>() : shownAxes())
        labels.push_back(m_labels[axis]);
    return labels;
}

Shape ArrangedTensor::indexOf(const Cell& cell) const
{
    const Shape tileIndex = unravel(cell.tile, tileShape());
    auto nextTileIndex = tileIndex.begin();
    Shape index;
    for (const AxisUse& use : m_arrangement) {
        if (use.role == AxisRole::Rows)
            index.push_back(cell.row);
        else if (use.role == AxisRole::Columns)
            index.push_back(cell.column);
        else if (use.role == AxisRole::Tiles)
            index.push_back(*nextTileIndex++);
        else
            index.push_back(use.role == AxisRole::Slider ? use.index : 0);
    }
    return index;
}

Cell ArrangedTensor::cellOf(const Shape& index) const
{
    Cell cell;
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
        const AxisRole role = m_arrangement[axis].role;
        if (role == AxisRole::Rows)
            cell.row = index[axis];
        else if (role == AxisRole::Columns)
            cell.column = index[axis];
        else if (role == AxisRole::Tiles)
            cell.tile = cell.tile * m_tensor.shape()[axis] + index[axis];
    }
    return cell;
}

std::optional<Cell> ArrangedTensor::shownCell(const std::optional<Shape>& index) const
{
    if (!index || index->size() != m_arrangement.size())
        return std::nullopt;
    for (std::size_t axis = 0; axis < index->size(); ++axis) {
        const AxisUse& use = m_arrangement[axis];
        const bool isShown =
            use.role == AxisRole::Slider
                ? (*index)[axis] == use.index
                : use.role >= AxisRole::Mean || fitsAxis({(*index)[axis]}, m_tensor.shape()[axis]);
        if (!isShown)
            return std::nullopt;
    }
    return cellOf(*index);
}

QString ArrangedTensor::indexText(const Cell& cell) const
{
    const Shape index = indexOf(cell);
    QStringList items;
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
        const AxisUse& use = m_arrangement[axis];
        if (use.role >= AxisRole::Mean)
            items << Spelling<Arrangement>::write({use});
        else if (use.role == AxisRole::Rgb)
            items << ":";
        else if (m_labels.empty() || m_labels[axis].items.isEmpty())
            items << QString::number(index[axis]);
        else
            items << QString("%1 \"%2\"")
                         .arg(QString::number(index[axis]), visibleToken(m_labels[axis].itemAt(index[axis])));
    }
    return '[' + items.join(", ") + ']';
}

QString ArrangedTensor::valueText(const Cell& cell, const Task& task) const
{
    const Tensor tensor = reduced(task);
    Shape index = indexOf(cell);
    const int rgbAxis = axisWith(m_arrangement, AxisRole::Rgb);
    if (rgbAxis < 0)
        return tensor.textAt(index);
    QStringList values;
    for (index[rgbAxis] = 0; index[rgbAxis] < 3; ++index[rgbAxis])
        values << tensor.textAt(index);
    return values.join(", ");
}

QString ArrangedTensor::tileLabel(std::int64_t tile) const
{
    return shapeText(unravel(tile, tileShape())).mid(1).chopped(1);
}

} // namespace tensorscope
