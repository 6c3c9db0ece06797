#pragma once

#include "model/core/Limits.h"
#include "model/tensor/Tensor.h"

#include <functional>

// Values that are dear to fetch in small pieces. All tensors share one cache of the pages that were read
// last.
namespace tensorscope {

inline constexpr std::int64_t cachedPageBytes = 64 * limits::mebibyte;

/// A number under which to keep pages, which nobody else has.
std::uint64_t newPageOwner();
QByteArray cachedPage(std::uint64_t owner, std::int64_t number, const std::function<QByteArray()>& read);

/// What paged() fetches at a time.
inline constexpr std::int64_t viewPageBytes = 4 * limits::mebibyte;

/// The same values, for a view that goes against the stored order, so that a short run of it is spread over
/// all of its storage.
Tensor paged(const Tensor& view);

} // namespace tensorscope
