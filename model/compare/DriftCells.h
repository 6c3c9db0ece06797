#pragma once

#include "model/core/Step.h"

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace tensorscope {

/// What happened to one tensor between two checkpoints, or what it is like in one.
struct DriftCell {
    enum class Kind : std::uint8_t {
        Missing, ///< It is not in both, cannot be read, or is not measured yet.
        Frozen, ///< No value changed.
        Moved, ///< Or, in one checkpoint, nothing is amiss.
        Reset, ///< It kept nothing of its direction, or was zeroed.
        Exploded, ///< Its norm grew tenfold, and is no longer small.
        Nonfinite, ///< It ends with NaN or Inf that it did not have, or with nothing else.
        Reshaped,
        Zero, ///< It holds nothing but zeros.
    };

    Kind kind = Kind::Missing;
    /// The earlier checkpoint: the one before, unless that lacks the part or cannot be read.
    Step from = 0;
    /// Of the map's measure; nothing where that is undefined.
    std::optional<double> value;
    /// What it weighs in its block. For a ratio of norms, the divisor, or the dividend if that is 0. For the
    /// other measures, the root of the count of values.
    float size = 0;
    std::int64_t nonfiniteBefore = 0;
    std::int64_t nonfiniteAfter = 0;
    /// A tensor that is saved less often than others has one measure for several columns, in the last of
    /// them. This many columns further on, for the missing cells before it.
    std::size_t toMeasured = 0;
};

/// Higher for the kind that should show where only one cell can.
int alarmOf(DriftCell::Kind kind);

/// One measure of one checkpoint, in 13 bytes for a tensor: a run may have millions of cells.
/// It leaves out `from` and `toMeasured`, which are the column's.
class PackedCells {
public:
    /// So many missing cells.
    explicit PackedCells(std::size_t count);

    DriftCell operator[](std::size_t position) const;
    void set(std::size_t position, const DriftCell& cell);

private:
    std::vector<DriftCell::Kind> m_kinds;
    /// Negative for none.
    std::vector<double> m_values;
    std::vector<float> m_sizes;
    /// Before and after, for the few that have any.
    std::map<std::size_t, std::pair<std::int64_t, std::int64_t>> m_nonfinite;
};

/// One part's cells at one step of a drift.
struct DriftColumn {
    static constexpr std::size_t absent = SIZE_MAX;

    /// Null where nothing is measured, and where `toMeasured` leads to the column that has them.
    std::shared_ptr<const PackedCells> cells;
    /// For each of the part's rows, its position in the measured cells. Later rows are absent too.
    std::shared_ptr<const std::vector<std::size_t>> positions;
    Step from = 0;
    std::size_t toMeasured = 0;
};

/// One row of a part's columns, which all its rows share; or cells that were worked out from other rows.
class DriftCells {
public:
    DriftCells() = default;
    DriftCells(std::shared_ptr<const std::vector<DriftColumn>> columns, std::size_t row);
    /// `cellAt` is asked each time, so that no copy of a large map is held.
    DriftCells(std::size_t count, std::function<DriftCell(std::size_t)> cellAt);

    std::size_t size() const { return m_columns ? m_columns->size() : m_count; }
    DriftCell operator[](std::size_t column) const;
    std::vector<DriftCell> all() const;

private:
    std::shared_ptr<const std::vector<DriftColumn>> m_columns;
    std::size_t m_row = 0;
    std::size_t m_count = 0;
    std::shared_ptr<const std::function<DriftCell(std::size_t)>> m_cellAt;
};

} // namespace tensorscope
