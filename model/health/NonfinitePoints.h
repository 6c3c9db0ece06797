#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

namespace tensorscope {

/// Where a curve's NaNs and infinities lie: before its first finite point, between finite ones, or at its
/// end.
struct NonfinitePoints {
    std::size_t count = 0;
    /// How many the curve begins with.
    std::size_t leading = 0;
    /// The position of the first that follows a finite point.
    std::optional<std::size_t> firstLater;
    /// The newest stretch of them, which is at the curve's end if `stretchEnd` is.
    std::size_t stretchStart = 0;
    std::size_t stretchEnd = 0;
    /// The longest stretch before that one, the leading one aside.
    std::size_t longestGap = 0;

    /// Positions must rise.
    void add(std::size_t position)
    {
        ++count;
        if (position == leading)
            ++leading;
        else if (!firstLater)
            firstLater = position;
        if (position != stretchEnd) {
            if (stretchStart > 0)
                longestGap = std::max(longestGap, stretchEnd - stretchStart);
            stretchStart = position;
        }
        stretchEnd = position + 1;
    }
};

} // namespace tensorscope
