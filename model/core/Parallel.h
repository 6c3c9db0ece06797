#pragma once

#include "model/core/Task.h"

#include <cstdint>
#include <functional>

namespace tensorscope {

/// The cores that this process may use.
int coreCount();

/// Calls `body(0)` … `body(count - 1)` on all cores, handing out indexes in order, and reports progress.
/// The caller works too, so calls may nest. The first exception ends the loop and is thrown here.
void parallelFor(std::int64_t count, const Task& task, const std::function<void(std::int64_t)>& body);

/// The same, for work that may mostly wait, such as listing folders or reading headers. Once it is seen to
/// wait, as on a network mount, many more threads than cores join in; for a remote `path`, at once.
void parallelForIo(std::int64_t count, const Task& task, const std::function<void(std::int64_t)>& body,
                   const QString& path = {});

} // namespace tensorscope
