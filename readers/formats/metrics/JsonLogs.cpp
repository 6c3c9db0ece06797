#include "model/core/Numbers.h"
#include "readers/containers/json/Json.h"
#include "readers/containers/text/TableLayout.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/metrics/LineTail.h"
#include "readers/formats/metrics/MetricFormats.h"
#include "readers/formats/metrics/MetricRows.h"
#include "readers/formats/metrics/WallTime.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

struct JsonRow {
    std::vector<std::pair<QString, double>> numbers;
    QStringList dates;
};

/// Strict writers quote what JSON cannot spell, such as "NaN".
std::optional<double> numberIn(const Json& value)
{
    if (value.is_number())
        return value.get<double>();
    return value.is_string() ? parseNumber(QString::fromUtf8(withoutColorCodes(textOf(value).toUtf8())))
                             : std::nullopt;
}

/// The keys of nested objects are joined with `/`.
void collectNumbers(const Json& object, const QString& prefix, JsonRow& row)
{
    // Every name inside repeats it.
    constexpr qsizetype longestPrefix = 1000;
    if (prefix.size() > longestPrefix)
        throw Error(
            Text::tr("a nested key is past the limit of %1 characters").arg(groupedText(longestPrefix)));
    for (const auto& [key, value] : object.items()) {
        const QString name = prefix + QString::fromStdString(key).trimmed();
        if (value.is_object())
            collectNumbers(value, name + '/', row);
        else if (const auto number = numberIn(value))
            row.numbers.emplace_back(name, *number);
        else if (value.is_string() && isDateName(name))
            row.dates << textOf(value);
    }
}

JsonRow rowOfObject(const Json& object)
{
    JsonRow row;
    if (object.is_object())
        collectNumbers(object, {}, row);
    return row;
}

QStringList namesOfRows(const std::vector<JsonRow>& rows)
{
    QStringList names;
    for (const JsonRow& row : rows) {
        for (const auto& [name, number] : row.numbers)
            names << name;
    }
    names.removeDuplicates();
    return names;
}

void addJsonRow(MetricRows& rows, const JsonRow& row)
{
    if (row.numbers.empty())
        return;
    for (const auto& [name, number] : row.numbers)
        rows.add(rows.column(name), number);
    for (const QString& date : row.dates)
        rows.addDate(date);
    rows.endRow();
}

Result<JsonRow> rowOfLine(std::string_view line)
{
    line = trimmed(line);
    line.remove_suffix(line.ends_with(',') ? 1 : 0);
    return attempt([&] { return rowOfObject(parseJson(line)); });
}

/// None unless about as many of the first lines are objects as are not.
std::vector<JsonRow> sampleRows(std::string_view sample)
{
    constexpr std::size_t mostRows = 100;
    std::vector<JsonRow> rows;
    std::size_t others = 0;
    while (!sample.empty() && rows.size() + others < mostRows) {
        const std::string_view line = trimmed(takeLine(sample));
        if (!line.starts_with('{'))
            others += isCommentLine(line) ? 0 : 1;
        else if (const Result<JsonRow> row = rowOfLine(line))
            rows.push_back(*row);
        else
            ++others;
    }
    return rows.size() >= others ? rows : std::vector<JsonRow>();
}

class JsonLinesParser : public LineParser {
public:
    void addLine(std::string_view line, std::int64_t number, bool hasEnded) override
    {
        if (isCommentLine(line))
            return;
        const Result<JsonRow> row = rowOfLine(line);
        if (row)
            addJsonRow(m_rows, *row);
        else if (hasEnded)
            m_rows.note(Error(
                Text::tr("line %1 was left out: %2").arg(QString::number(number), row.error().cause())));
    }

    LogContents contents() const override { return m_rows.contents(); }
    std::unique_ptr<LineParser> copy() const override { return std::make_unique<JsonLinesParser>(*this); }

private:
    MetricRows m_rows;
};

bool isJsonLines(const Probe& probe)
{
    if (!probe.head.contains('{'))
        return false;
    const std::vector<JsonRow> rows = sampleRows(viewOf(textSample(probe.bytes, probe.head)));
    const QStringList names = namesOfRows(rows);
    // One line of JSON in a folder is a configuration or a summary, unless it is named as a log's first row.
    const bool isLog = (rows.size() > 1 || probe.path().endsWith(u".jsonl"))
                    && (!stepNameAmong(names).isEmpty() || suggestsMetrics(probe.path(), names));
    return !names.isEmpty() && (isLog || !probe.isFoundInFolder);
}

std::unique_ptr<LineParser> makeJsonLinesParser(std::string_view)
{
    return std::make_unique<JsonLinesParser>();
}

/// `{"loss": [0.9, 0.5], "accuracy": […]}`
std::vector<JsonRow> rowsOfColumns(const Json& columns)
{
    std::vector<JsonRow> rows;
    for (const auto& [key, values] : columns.items()) {
        const QString name = QString::fromStdString(key);
        for (std::size_t index = 0; values.is_array() && index < values.size(); ++index) {
            rows.resize(std::max(rows.size(), index + 1));
            if (const auto number = numberIn(values[index]))
                rows[index].numbers.emplace_back(name, *number);
            else if (values[index].is_string() && isDateName(name))
                rows[index].dates << textOf(values[index]);
        }
    }
    return rows;
}

LogContents historyOf(const Json& document)
{
    const Json& trainerRows = member(document, "log_history");
    std::vector<JsonRow> rows;
    if (document.is_array() || trainerRows.is_array())
        std::ranges::transform(document.is_array() ? document : trainerRows, std::back_inserter(rows),
                               rowOfObject);
    else
        rows = rowsOfColumns(document);

    MetricRows metrics;
    for (const JsonRow& row : rows)
        addJsonRow(metrics, row);
    LogContents contents = metrics.contents();
    for (const char* setting : {"train_batch_size", "num_train_epochs", "max_steps"}) {
        if (const Json& value = member(document, setting); value.is_number())
            contents.hparams[setting] = propertyFromJson(value);
    }
    return contents;
}

/// The file is rewritten whole, and so is read whole. What it held stays while it is half written.
class JsonHistoryTail : public LogTail {
public:
    explicit JsonHistoryTail(Location location)
        : m_location(std::move(location))
    {
    }

    bool readMore(std::int64_t, const Task&) override
    {
        m_contents = historyOf(parseJson(wholeText(m_location.bytes())));
        return false;
    }

    LogContents contents() const override { return m_contents; }

private:
    Location m_location;
    LogContents m_contents;
};

bool isJsonHistory(const Probe& probe)
{
    static const QRegularExpression rows(R"(^\s*\[\s*\{)");
    static const QRegularExpression columns(R"(^\s*\{\s*"[^"]*"\s*:\s*\[\s*(-?\d|NaN))");
    static const QRegularExpression key(R"re("([^"]*)"\s*:)re");

    if (!isText(probe.head))
        return false;
    const QString text = QString::fromUtf8(toUtf8(probe.head, encodingOf(probe.head)));
    if (text.trimmed().startsWith('{') && text.contains(u"\"log_history\""))
        return true;
    const bool hasRows = text.contains(rows);
    if (!hasRows
        && (!text.contains(columns) || sampleRows(viewOf(textSample(probe.bytes, probe.head))).size() > 1))
        return false;
    QStringList names;
    for (const QRegularExpressionMatch& match : key.globalMatch(text))
        names << match.captured(1);
    return !probe.isFoundInFolder || (hasRows && !stepNameAmong(names).isEmpty())
        || (suggestsMetrics(probe.path(), {}) && suggestsMetrics({}, names));
}

} // namespace

Format jsonLinesFormat()
{
    return {.name = Text::tr("JSON Lines metric log"),
            .globs = {"*.jsonl"},
            .recognises = isJsonLines,
            .openLog = [](const Location& log) { return lineTail(log, makeJsonLinesParser); },
            .continuesAcrossFiles = false};
}

Format jsonHistoryFormat()
{
    return {.name = Text::tr("JSON training history"),
            .globs = {"*.json"},
            .recognises = isJsonHistory,
            .openLog = [](const Location& log) { return std::make_unique<JsonHistoryTail>(log); },
            .continuesAcrossFiles = false};
}

} // namespace tensorscope
