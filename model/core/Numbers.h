#pragma once

#include <QString>

#include <cstdint>
#include <optional>
#include <string>

// Numbers as text, the same in every locale.
namespace tensorscope {

/// The fewest digits that read back to the same value; `nan`, `inf` and `-inf` for the rest.
QString exactText(double value);
QString exactText(float value);
void appendExact(std::string& text, double value);
void appendExact(std::string& text, float value);
void appendExact(std::string& text, std::int64_t value);

/// For labels, where space is short: `0.01234`, `1.2e-7`.
QString roundedText(double value, int digits = 4);
/// `595,844`
QString groupedText(std::int64_t value);
/// `2.3 MiB`
QString byteSizeText(std::int64_t bytes);

/// Nothing unless all of the text, spaces aside, is one number.
std::optional<double> parseNumber(QStringView text);
std::optional<std::int64_t> parseInteger(QStringView text);

} // namespace tensorscope
