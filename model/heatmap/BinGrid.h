#pragma once

#include "model/tensor/Shape.h"

#include <cmath>
#include <limits>
#include <span>

namespace tensorscope {

/// The extremes of a box of cells. A NaN among them is kept, as `high`.
struct Bin {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void include(const Bin& other)
    {
        low = std::min(low, other.low);
        high = other.high > high || std::isnan(other.high) ? other.high : high;
    }

    /// The one value that stands for the box: NaN, else the one furthest from `centre`.
    double mostExtreme(double centre) const { return centre - low > high - centre ? low : high; }
};

/// A stretch of cells on one axis, cut into bins. The last bin also takes the remainder, so that none
/// is narrower than the others and could fall between two pixels.
struct Binning {
    std::int64_t first = 0;
    std::int64_t cells = 1;
    std::int64_t cellsEach = 1;

    std::int64_t count() const { return std::max<std::int64_t>(1, cells / cellsEach); }
    std::int64_t binOf(std::int64_t cell) const { return std::min((cell - first) / cellsEach, count() - 1); }
    /// `count()` gives the end of the last.
    std::int64_t startOf(std::int64_t bin) const
    {
        return first + (bin >= count() ? cells : bin * cellsEach);
    }
};

/// One plane of cells, or a box of it, reduced to bins.
class BinGrid {
public:
    BinGrid(Binning rows, Binning columns);

    const Binning& rows() const { return m_rows; }
    const Binning& columns() const { return m_columns; }
    const Bin& at(std::int64_t row, std::int64_t column) const { return m_bins[row * m_width + column]; }

    /// `values` holds that box of cells, in C order. Threads may add boxes that share no bin.
    template <class T>
    void add(std::span<const T> values, AxisRange rows, AxisRange columns);
    /// Takes the bins of a finer grid that lie within this one, which must line up with them.
    void add(const BinGrid& finer);

private:
    Binning m_rows;
    Binning m_columns;
    std::int64_t m_width;
    std::vector<Bin> m_bins;
};

} // namespace tensorscope
