#pragma once

#include "model/catalog/Catalog.h"
#include "model/run/LoggedSeries.h"
#include "readers/containers/io/Location.h"

// Goes back to an event file for what was left there.
namespace tensorscope::tf {

std::shared_ptr<const LoggedValueSource> eventValueSource(const Location& location);

/// The graph in the event at `offset`: its own, or that of the trace which is its value `item`.
Catalog loggedGraph(const Location& location, std::int64_t offset, std::uint32_t item, const Task& task);

} // namespace tensorscope::tf
