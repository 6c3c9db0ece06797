#pragma once

#include "model/core/Parallel.h"

#include <algorithm>

namespace tensorscope::inference {

/// `total` items cut into even blocks of at most `largest`, and into a multiple of `ways` where there are
/// enough.
class Blocks {
public:
    Blocks(std::int64_t total, std::int64_t largest, std::int64_t ways = 1)
        : m_total(total)
    {
        const std::int64_t least = dividedUp(total, std::max<std::int64_t>(largest, 1));
        m_size = std::max<std::int64_t>(dividedUp(total, std::max(dividedUp(least, ways) * ways, ways)), 1);
    }

    std::int64_t count() const { return dividedUp(m_total, m_size); }
    std::int64_t first(std::int64_t block) const { return block * m_size; }
    std::int64_t size(std::int64_t block) const { return std::min(m_size, m_total - first(block)); }

    /// Calls `body(first, size)` for each, on all cores.
    void forEach(const Task& task, const std::function<void(std::int64_t, std::int64_t)>& body) const
    {
        if (count() == 1)
            return body(0, m_total);
        parallelFor(count(), task, [&](std::int64_t block) { body(first(block), size(block)); });
    }

    static std::int64_t dividedUp(std::int64_t value, std::int64_t divisor)
    {
        return value <= 0 ? 0 : (value + divisor - 1) / divisor;
    }

private:
    std::int64_t m_total;
    std::int64_t m_size;
};

/// For light work on each value of `count` rows: blocks that are worth handing to another thread.
inline Blocks blocksOfRows(std::int64_t count, std::int64_t rowLength = 1)
{
    constexpr std::int64_t blockValues = 1 << 16;
    return {count, blockValues / std::max<std::int64_t>(rowLength, 1)};
}

/// Into how many parts that many multiplications are worth cutting.
inline std::int64_t waysFor(double multiplications)
{
    constexpr double leastEach = 1 << 20;
    return std::int64_t(std::clamp(multiplications / leastEach, 1., double(coreCount())));
}

} // namespace tensorscope::inference
