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
    const auto extentOf = [=](const auto& entries) {
        Extent extent;
        for (std::size_t index = first; index < last; ++index)
            extent.include(double(entryOf(entries, index)));
        return extent;
    };
    return std::visit(extentOf, m_storage);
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
    if (last - first < 2 * fanOut)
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
