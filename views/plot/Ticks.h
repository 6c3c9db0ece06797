#pragma once

#include "model/plot/ValueScale.h"

#include <QString>

#include <map>
#include <vector>

namespace tensorscope {

enum class TickFormat { Number, Steps, Seconds, Date };

/// Labels by their values.
using Ticks = std::map<double, QString>;

/// About `count` multiples of 1, 2 or 5 times a power of ten, no closer than `smallestStep`.
std::vector<double> roundTicks(Interval range, int count, double smallestStep = 0);

/// Round values of an axis that is `length` pixels long, with labels that do not run into each other.
Ticks axisTicks(const ValueScale& scale, TickFormat format, double length, Qt::Orientation direction);

/// `1h 30m`, `45s`
QString durationText(double seconds);
/// In local time. Empty for NaN, and for what is no plausible date.
QString dateText(double secondsSince1970, const QString& format = "yyyy-MM-dd hh:mm:ss");

} // namespace tensorscope
