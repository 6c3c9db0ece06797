#include "model/heatmap/BinGrid.h"

#include "model/tensor/FloatKernels.h"

#include <algorithm>

namespace tensorscope {
namespace {

template <class T>
void includeRow(const T* values, std::size_t count, T* lows, T* highs)
{
    if constexpr (std::is_same_v<T, float>) {
        widenExtremes({values, count}, lows, highs);
    } else {
        for (std::size_t index = 0; index < count; ++index) {
            lows[index] = std::min(lows[index], values[index]);
            highs[index] =
                values[index] > highs[index] || std::isnan(values[index]) ? values[index] : highs[index];
        }
    }
}

} // namespace

BinGrid::BinGrid(Binning rows, Binning columns)
    : m_rows(rows)
    , m_columns(columns)
    , m_width(columns.count())
    , m_bins(rows.count() * m_width)
{
}

template <class T>
void BinGrid::add(std::span<const T> values, AxisRange rows, AxisRange columns)
{
    // A bin's rows are joined column by column first, which vectorises; only one row is then left to cut up.
    std::vector<T> lows;
    std::vector<T> highs;
    const std::int64_t rowEnd = rows.start + rows.count;
    const std::int64_t columnEnd = columns.start + columns.count;
    for (std::int64_t row = rows.start; row < rowEnd;) {
        const std::int64_t binRow = m_rows.binOf(row);
        lows.assign(columns.count, std::numeric_limits<T>::infinity());
        highs.assign(columns.count, -std::numeric_limits<T>::infinity());
        for (const std::int64_t end = std::min(rowEnd, m_rows.startOf(binRow + 1)); row < end; ++row)
            includeRow(values.data() + (row - rows.start) * columns.count, lows.size(), lows.data(),
                       highs.data());

        std::int64_t column = columns.start;
        for (std::int64_t binColumn = m_columns.binOf(column); column < columnEnd; ++binColumn) {
            Bin& target = m_bins[binRow * m_width + binColumn];
            const bool isLast = binColumn + 1 == m_width;
            const std::int64_t end =
                isLast ? columnEnd
                       : std::min(columnEnd, m_columns.first + (binColumn + 1) * m_columns.cellsEach);
            Bin bin = target;
            for (; column < end; ++column)
                bin.include({lows[column - columns.start], highs[column - columns.start]});
            target = bin;
        }
    }
}

template void BinGrid::add(std::span<const float>, AxisRange, AxisRange);
template void BinGrid::add(std::span<const double>, AxisRange, AxisRange);

void BinGrid::add(const BinGrid& finer)
{
    const std::int64_t firstColumn = finer.m_columns.binOf(m_columns.first);
    std::vector<std::int64_t> targets(finer.m_columns.binOf(m_columns.first + m_columns.cells - 1)
                                      - firstColumn + 1);
    for (std::int64_t index = 0; index < std::ssize(targets); ++index)
        targets[index] = m_columns.binOf(finer.m_columns.startOf(firstColumn + index));

    const std::int64_t lastRow = finer.m_rows.binOf(m_rows.first + m_rows.cells - 1);
    for (std::int64_t row = finer.m_rows.binOf(m_rows.first); row <= lastRow; ++row) {
        Bin* const line = &m_bins[m_rows.binOf(finer.m_rows.startOf(row)) * m_width];
        for (std::int64_t index = 0; index < std::ssize(targets); ++index)
            line[targets[index]].include(finer.at(row, firstColumn + index));
    }
}

} // namespace tensorscope
