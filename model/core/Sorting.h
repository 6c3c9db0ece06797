#pragma once

#include <algorithm>

namespace tensorscope {

/// Leaves each value once, in ascending order.
template <class Values>
void sortDistinct(Values& values)
{
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
}

} // namespace tensorscope
