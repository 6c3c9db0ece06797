#pragma once

#include <QString>

#include <optional>

// When a row of a log was written, in seconds since 1970.
namespace tensorscope {

/// Whether a number in such a column is that time.
bool isWallTimeName(const QString& name);
/// Whether a date in such a column is.
bool isDateName(const QString& name);

/// From seconds, or from the milliseconds, microseconds or nanoseconds that other clocks count.
double secondsOfTimestamp(double timestamp);
/// From ISO 8601, also with a space for its `T` or slashes for its dashes. A time without a zone is local.
std::optional<double> secondsOfDate(QString text);
/// `01/02/2024`, whose day and month cannot be told apart.
bool isAmbiguousDate(const QString& text);

} // namespace tensorscope
