#include "model/run/Column.h"

#include "model/core/Numbers.h"

#include <cmath>

namespace tensorscope {
namespace {

std::int64_t entryOf(const Column::Progression& progression, std::size_t index)
{
    // Unsigned, as the product may wrap although the sum fits.
    return std::int64_t(std::uint64_t(progression.first) + std::uint64_t(progression.stride) * index);
}

template <class T>
T entryOf(const std::vector<T>& values, std::size_t index)
{
    return values[index];
}

std::size_t entryCount(const Column::Progression& progression)
{
    return progression.count;
}

template <class T>
std::size_t entryCount(const std::vector<T>& values)
{
    return values.size();
}

template <class Entries>
Extent extentOfEach(const Entries& entries, std::size_t first, std::size_t last)
{
    Extent extent;
    for (std::size_t index = first; index < last; ++index)
        extent.include(double(entryOf(entries, index)));
    return extent;
}

Extent extentOf(const Column::Progression& progression, std::size_t first, std::size_t last)
{
    const std::int64_t from = entryOf(progression, first);
    const std::int64_t to = entryOf(progression, last - 1);
    // The ends tell all, unless the entries wrap around or the smallest positive one lies between them.
    const double reach = double(progression.stride) * double(last - 1 - first);
    if (std::abs(double(from) + reach) > 9e18 || std::min(from, to) < 0 || progression.stride < 0)
        return extentOfEach(progression, first, last);
    Extent extent = extentOfEach(progression, first, std::min(first + 2, last));
    extent.include(double(to));
    return extent;
}

/// Nearly all stretches are finite throughout, and need no branch for each value.
template <class T>
Extent extentOf(const std::vector<T>& values, std::size_t first, std::size_t last)
{
    T low = values[first];
    T high = low;
    bool hasNan = false;
    for (std::size_t index = first; index < last; ++index) {
        low = std::min(low, values[index]);
        high = std::max(high, values[index]);
        hasNan |= std::isnan(values[index]);
    }
    if (hasNan || !std::isfinite(low) || !std::isfinite(high))
        return extentOfEach(values, first, last);

    Extent extent;
    extent.include(double(low));
    extent.include(double(high));
    if (low <= 0 && high > 0) {
        T smallest = high;
        for (std::size_t index = first; index < last; ++index)
            smallest = std::min(smallest, values[index] > 0 ? values[index] : high);
        extent.smallestPositive = double(smallest);
    }
    return extent;
}

} // namespace

void Extent::include(double value)
{
    if (std::isfinite(value)) {
        finite.include(value);
        smallestPositive = std::min(smallestPositive, value > 0 ? value : smallestPositive);
    } else if (std::isnan(value)) {
        hasNan = true;
    } else {
        (value > 0 ? hasPositiveInf : hasNegativeInf) = true;
    }
}

void Extent::include(const Extent& other)
{
    finite.include(other.finite);
    smallestPositive = std::min(smallestPositive, other.smallestPositive);
    hasNan |= other.hasNan;
    hasPositiveInf |= other.hasPositiveInf;
    hasNegativeInf |= other.hasNegativeInf;
}

Column::Column(Storage storage)
    : m_storage(std::move(storage))
    , m_size(std::visit([](const auto& entries) { return entryCount(entries); }, m_storage))
{
}

double Column::at(std::size_t index) const
{
    return std::visit([index](const auto& entries) { return double(entryOf(entries, index)); }, m_storage);
}

std::int64_t Column::integerAt(std::size_t index) const
{
    return std::visit([index](const auto& entries) { return std::int64_t(entryOf(entries, index)); },
                      m_storage);
}

void Column::copy(std::size_t first, std::size_t count, double* out) const
{
    const auto copyFrom = [=](const auto& entries) {
        for (std::size_t index = 0; index < count; ++index)
            out[index] = double(entryOf(entries, first + index));
    };
    std::visit(copyFrom, m_storage);
}

void Column::appendText(std::string& text, std::size_t index) const
{
    std::visit([&](const auto& entries) { appendExact(text, entryOf(entries, index)); }, m_storage);
}

Extent Column::scan(std::size_t first, std::size_t last) const
{
    if (first == last)
        return {};
    return std::visit([=](const auto& entries) { return extentOf(entries, first, last); }, m_storage);
}

void Column::buildPyramid() const
{
    std::vector<Extent> level(m_size / fanOut);
    for (std::size_t block = 0; block < level.size(); ++block)
        level[block] = scan(block * fanOut, (block + 1) * fanOut);
    while (!level.empty()) {
        std::vector<Extent> above(level.size() / fanOut);
        for (std::size_t block = 0; block < above.size() * fanOut; ++block)
            above[block / fanOut].include(level[block]);
        m_pyramid.push_back(std::exchange(level, std::move(above)));
    }
}

Extent Column::extent(std::size_t first, std::size_t last) const
{
    const auto* progression = std::get_if<Progression>(&m_storage);
    if (last - first < 2 * fanOut || (progression && progression->first >= 0 && progression->stride >= 0))
        return scan(first, last);
    std::call_once(m_pyramidBuilt, [this] { buildPyramid(); });

    // Take the ragged ends at each level, and leave the aligned middle to the next.
    std::size_t low = (first + fanOut - 1) / fanOut;
    std::size_t high = last / fanOut;
    Extent result = scan(first, low * fanOut);
    result.include(scan(high * fanOut, last));
    for (const std::vector<Extent>& level : m_pyramid) {
        while (low < high && low % fanOut != 0)
            result.include(level[low++]);
        while (low < high && high % fanOut != 0)
            result.include(level[--high]);
        low /= fanOut;
        high /= fanOut;
    }
    return result;
}

} // namespace tensorscope
