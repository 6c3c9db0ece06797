#pragma once

#include "model/curves/chart/AxisScale.h"

#include <QString>

#include <map>

namespace tensorscope {

enum class TickFormat { Number, Steps, Seconds, Date };

/// Round values of an axis that is `length` pixels long, with labels that do not run into each other.
std::map<double, QString> axisTicks(const AxisScale& scale, TickFormat format, double length,
                                    Qt::Orientation direction);

/// `1h 30m`, `45s`
QString durationText(double seconds);
/// In local time. Empty for NaN, and for what is no plausible date.
QString dateText(double secondsSince1970, const QString& format = "yyyy-MM-dd hh:mm:ss");

} // namespace tensorscope
