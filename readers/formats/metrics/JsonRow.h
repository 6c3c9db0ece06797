#pragma once

#include "readers/containers/json/Json.h"
#include "readers/formats/metrics/MetricRows.h"

namespace tensorscope {

/// What one JSON object of a log holds. The keys of nested objects are joined with `/`.
struct JsonRow {
    std::vector<std::pair<QString, double>> numbers;
    std::vector<std::pair<QString, NumberList>> lists;
    QStringList dates;

    static JsonRow of(const Json& object);

    /// Text, truth values and lists of anything but numbers add nothing.
    void add(const QString& name, const Json& value);
    std::optional<double> number(QStringView name) const;
    void remove(QStringView name);
    void addTo(MetricRows& rows) const;
};

/// Also one that is quoted, as strict writers do with "NaN", or printed in its box: "tensor(0.5)".
std::optional<double> numberIn(const Json& value);
/// A list or a rectangular nest of numbers, or one that is printed in a string.
std::optional<NumberList> listIn(const Json& value);
/// Null for a comment or an empty line.
Result<Json> jsonOfLine(std::string_view line);
/// The objects on a file's first lines; none unless about as many of those are objects as are not.
std::vector<Json> sampleObjects(std::string_view sample);

} // namespace tensorscope
