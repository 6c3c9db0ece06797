#pragma once

#include <cstdint>

/// Bounds on what a file may ask of us, each well above real use. docs/limits.md states them to users.
namespace tensorscope::limits {

inline constexpr std::int64_t mebibyte = std::int64_t(1) << 20;

inline constexpr int rank = 32;
inline constexpr std::int64_t elements = std::int64_t(1) << 48;
/// An index, header or description that is parsed in memory.
inline constexpr std::int64_t headerBytes = 256 * mebibyte;
inline constexpr int nesting = 200;
/// Values that one pickle or message may expand to, shared references counted each time.
inline constexpr std::int64_t expandedValues = 10'000'000;
/// A listed tensor takes as much memory as this many of those values, and counts as that.
inline constexpr std::int64_t valuesPerTensor = 16;
/// Data that can only be decompressed or parsed whole.
inline constexpr std::int64_t inflatedBytes = 1024 * mebibyte;
inline constexpr std::int64_t imagePixels = std::int64_t(1) << 27;
/// One read of a tensor into memory. Streaming has no limit.
inline constexpr std::int64_t regionBytes = 4096 * mebibyte;

} // namespace tensorscope::limits
