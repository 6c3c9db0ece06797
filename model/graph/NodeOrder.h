#pragma once

#include <span>
#include <vector>

namespace tensorscope {

/// Indexes into a list of nodes, each after those that it lists in `producers`. A loop is cut somewhere.
std::vector<std::size_t> producersFirst(std::span<const std::vector<std::size_t>> producers);

} // namespace tensorscope
