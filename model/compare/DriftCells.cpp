#include "model/compare/DriftCells.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace tensorscope {

int alarmOf(DriftCell::Kind kind)
{
    using enum DriftCell::Kind;
    static constexpr std::array order{Missing, Moved, Frozen, Zero, Reshaped, Reset, Exploded, Nonfinite};
    return int(std::ranges::find(order, kind) - order.begin());
}

PackedCells::PackedCells(std::size_t count)
    : m_kinds(count, DriftCell::Kind::Missing)
    , m_values(count, -1)
    , m_sizes(count)
{
}

void PackedCells::set(std::size_t position, const DriftCell& cell)
{
    if (cell.nonfiniteBefore > 0 || cell.nonfiniteAfter > 0)
        m_nonfinite[position] = {cell.nonfiniteBefore, cell.nonfiniteAfter};
    m_kinds[position] = cell.kind;
    m_values[position] = cell.value.value_or(-1);
    m_sizes[position] = cell.size;
}

DriftCell PackedCells::operator[](std::size_t position) const
{
    DriftCell cell{.kind = m_kinds[position], .value = m_values[position], .size = m_sizes[position]};
    if (m_values[position] < 0)
        cell.value.reset();
    if (const auto found = m_nonfinite.find(position); found != m_nonfinite.end())
        std::tie(cell.nonfiniteBefore, cell.nonfiniteAfter) = found->second;
    return cell;
}

DriftCells::DriftCells(std::shared_ptr<const std::vector<DriftColumn>> columns, std::size_t row)
    : m_columns(std::move(columns))
    , m_row(row)
{
}

DriftCells::DriftCells(std::size_t count, std::function<DriftCell(std::size_t)> cellAt)
    : m_count(count)
    , m_cellAt(std::make_shared<const std::function<DriftCell(std::size_t)>>(std::move(cellAt)))
{
}

DriftCell DriftCells::operator[](std::size_t column) const
{
    if (m_cellAt)
        return (*m_cellAt)(column);
    const DriftColumn& own = (*m_columns)[column];
    if (!own.positions || m_row >= own.positions->size() || (*own.positions)[m_row] == DriftColumn::absent)
        return {};
    if (!own.cells)
        return {.toMeasured = own.toMeasured};
    DriftCell cell = (*own.cells)[(*own.positions)[m_row]];
    cell.from = own.from;
    return cell;
}

std::vector<DriftCell> DriftCells::all() const
{
    std::vector<DriftCell> cells;
    cells.reserve(size());
    for (std::size_t column = 0; column < size(); ++column)
        cells.push_back((*this)[column]);
    return cells;
}

} // namespace tensorscope
