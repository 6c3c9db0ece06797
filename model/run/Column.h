#pragma once

#include "model/core/Interval.h"

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

namespace tensorscope {

/// What a stretch of values spans.
struct Extent {
    Interval finite;
    /// The foot of a logarithmic axis.
    double smallestPositive = std::numeric_limits<double>::infinity();
    bool hasNan = false;
    bool hasPositiveInf = false;
    bool hasNegativeInf = false;

    void include(double value);
    void include(const Extent& other);
};

/// The steps, times or values of one chunk of a series, in their stored precision. Immutable.
class Column {
public:
    /// first, first + stride, …: how most steps are kept.
    struct Progression {
        std::int64_t first;
        std::int64_t stride;
        std::size_t count;
    };
    using Storage =
        std::variant<Progression, std::vector<std::int64_t>, std::vector<float>, std::vector<double>>;

    /// Each level of the pyramid summarises this many entries of the one below.
    static constexpr std::size_t fanOut = 32;

    explicit Column(Storage storage);

    std::size_t size() const { return m_size; }
    const Storage& storage() const { return m_storage; }
    double at(std::size_t index) const;
    /// Exact for a column of integers.
    std::int64_t integerAt(std::size_t index) const;
    void copy(std::size_t first, std::size_t count, double* out) const;
    /// With the fewest digits that read back to the stored value.
    void appendText(std::string& text, std::size_t index) const;

    /// Of the entries `first` … `last - 1`, from a min/max pyramid that the first call builds.
    Extent extent(std::size_t first, std::size_t last) const;

private:
    Extent scan(std::size_t first, std::size_t last) const;
    void buildPyramid() const;

    Storage m_storage;
    std::size_t m_size;
    mutable std::once_flag m_pyramidBuilt;
    mutable std::vector<std::vector<Extent>> m_pyramid;
};

using ColumnPointer = std::shared_ptr<const Column>;

} // namespace tensorscope
