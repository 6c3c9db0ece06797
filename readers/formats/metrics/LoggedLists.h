#pragma once

#include "model/run/LoggedSeries.h"
#include "model/run/Series.h"

// The lists of numbers in a log that make no curves, and so are kept as a series of tensors.
namespace tensorscope {

struct NumberList {
    std::vector<double> values;
    /// Empty for a flat one.
    Shape shape;
};

LoggedPoint pointOfList(Step step, double wallTime, NumberList list);
/// Puts lists together again from the curves of their items, which are all as long.
std::vector<LoggedPoint> pointsOfItems(const std::vector<Series>& items);

} // namespace tensorscope
