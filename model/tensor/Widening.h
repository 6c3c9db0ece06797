#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorscope {

/// Most large models are bfloat16, so it has a vector loop of its own.
/// Gives how many it has done: all but the last few.
std::int64_t widenBFloat16(const std::byte* elements, std::int64_t count, float* out);

} // namespace tensorscope
