#include "model/compare/DriftCells.h"

#include <tuple>

namespace tensorscope {

PackedCells::PackedCells(const std::vector<DriftCell>& cells)
{
    m_kinds.reserve(cells.size());
    m_relativeL2.reserve(cells.size());
    for (const DriftCell& cell : cells) {
        if (cell.nonfiniteBefore > 0 || cell.nonfiniteAfter > 0)
            m_nonfinite.try_emplace(m_kinds.size(), cell.nonfiniteBefore, cell.nonfiniteAfter);
        m_kinds.push_back(cell.kind);
        m_relativeL2.push_back(cell.relativeL2.value_or(-1));
    }
}

DriftCell PackedCells::operator[](std::size_t position) const
{
    DriftCell cell{.kind = m_kinds[position], .relativeL2 = m_relativeL2[position]};
    if (m_relativeL2[position] < 0)
        cell.relativeL2.reset();
    if (const auto found = m_nonfinite.find(position); found != m_nonfinite.end())
        std::tie(cell.nonfiniteBefore, cell.nonfiniteAfter) = found->second;
    return cell;
}

DriftCells::DriftCells(std::shared_ptr<const std::vector<DriftColumn>> columns, std::size_t row)
    : m_columns(std::move(columns))
    , m_row(row)
{
}

DriftCell DriftCells::operator[](std::size_t column) const
{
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
