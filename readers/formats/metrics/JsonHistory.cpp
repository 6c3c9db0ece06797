#include "model/core/Numbers.h"
#include "readers/containers/json/JsonItems.h"
#include "readers/containers/text/TableLayout.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/metrics/JsonRow.h"
#include "readers/formats/metrics/MetricFormats.h"
#include "readers/formats/metrics/PlainRows.h"
#include "readers/formats/metrics/WallTime.h"
#include "readers/formats/metrics/WholeFileTail.h"

#include <QRegularExpression>
#include <QSet>

namespace tensorscope {
namespace {

/// `{"loss": [0.9, 0.5]}`, or pandas's `{"loss": {"0": 0.9, "1": 0.5}}`; also in nested objects.
void addColumns(const Json& columns, const QString& prefix, std::map<Step, JsonRow>& rows)
{
    for (const auto& [key, values] : columns.items()) {
        const QString name = prefix + QString::fromStdString(key);
        for (std::size_t index = 0; values.is_array() && index < values.size(); ++index)
            rows[Step(index)].add(name, values[index]);
        if (!values.is_object() || values.empty())
            continue;
        if (!parseInteger(QString::fromStdString(values.begin().key()))) {
            addColumns(values, name + '/', rows);
            continue;
        }
        for (const auto& [number, value] : values.items()) {
            if (const std::optional<Step> row = parseInteger(QString::fromStdString(number)))
                rows[*row].add(name, value);
        }
    }
}

bool hasStep(const JsonRow& row)
{
    return std::ranges::any_of(row.numbers, [](const auto& cell) { return stepRank(cell.first) >= 0; });
}

LogContents historyOfRows(std::map<Step, JsonRow>& rows)
{
    const bool hasSteps = !rows.empty() && hasStep(rows.begin()->second);
    MetricRows metrics;
    for (auto& [number, row] : rows) {
        if (!hasSteps)
            row.numbers.emplace_back("step", double(number));
        row.addTo(metrics);
    }
    return metrics.contents();
}

/// A list that goes on past the steps, as that of each batch beside the epochs, does not count by them.
std::map<Step, JsonRow> takeLongerColumns(std::map<Step, JsonRow>& rows)
{
    QSet<QString> longer;
    if (rows.empty() || !hasStep(rows.begin()->second))
        return {};
    for (auto row = rows.rbegin(); !hasStep(row->second); ++row) {
        for (const auto& [name, value] : row->second.numbers)
            longer << name;
    }
    std::map<Step, JsonRow> taken;
    for (auto& [number, row] : rows) {
        const auto own = std::ranges::stable_partition(
            row.numbers, [&](const auto& cell) { return !longer.contains(cell.first); });
        if (!own.empty())
            taken[number].numbers.assign(own.begin(), own.end());
        row.numbers.erase(own.begin(), own.end());
    }
    return taken;
}

LogContents historyOfColumns(const Json& columns)
{
    std::map<Step, JsonRow> rows;
    addColumns(columns, {}, rows);
    std::map<Step, JsonRow> longer = takeLongerColumns(rows);
    LogContents contents = historyOfRows(rows);
    if (!longer.empty())
        contents.scalars.merge(historyOfRows(longer).scalars);
    return contents;
}

/// `times` are in UTC, and may be null.
void addCurve(const QString& tag, const Json& steps, const Json& values, const Json& times,
              LogContents& contents)
{
    const std::size_t count =
        steps.is_array() && values.is_array() ? std::min(steps.size(), values.size()) : 0;
    SeriesBuilder points;
    for (std::size_t index = 0; index < count; ++index) {
        const QString time = times.is_array() && index < times.size() ? textOf(times[index]) : QString();
        const std::optional<double> seconds = secondsOfDate(time.contains('+') ? time : time + 'Z');
        const std::optional<double> value = numberIn(values[index]);
        const double step = numberIn(steps[index]).value_or(std::nan(""));
        if (value && std::abs(step) < 0x1p53 && step == std::floor(step))
            points.append(Step(step), seconds.value_or(std::nan("")), *value);
    }
    const Series series = points.series();
    if (series.size() < values.size())
        contents.problems.emplace_back(
            Text::tr("%1 values of \"%2\" were left out, as they are no numbers or have no whole step")
                .arg(groupedText(std::ssize(values) - std::ssize(series)), tag));
    if (!series.isEmpty())
        contents.scalars.emplace(tag, series);
}

/// In Sacred's `metrics.json` each tag has its own `steps`; in PyMARL's `info.json` they are under `<tag>_T`.
LogContents curvesWithOwnSteps(const Json& document)
{
    LogContents contents;
    for (const auto& [key, metric] : document.items()) {
        const QString tag = QString::fromStdString(key);
        if (metric.contains("steps") && metric.contains("values"))
            addCurve(tag, metric["steps"], metric["values"], member(metric, "timestamps"), contents);
        else if (document.contains(key + "_T"))
            addCurve(tag, document[key + "_T"], metric, {}, contents);
    }
    return contents;
}

LogContents readJsonHistory(const ByteRange& file, const Task& task)
{
    MetricRows metrics;
    PlainRows plain;
    std::int64_t count = 0;
    const auto addRow = [&](std::string_view text) {
        ++count;
        if (const JsonRow* const row = plain.read(text))
            return row->addTo(metrics);
        const Result<Json> object = attempt([&] { return parseJson(text); });
        if (!object)
            throw Error(Text::tr("in row %1, %2").arg(groupedText(count), object.error().cause()));
        JsonRow::of(*object).addTo(metrics);
    };
    const Json document = parseJson(takeJsonItems(file, "log_history", task, addRow));
    const Json& rows = document.is_array() ? document : member(document, "log_history");
    if (!rows.is_array()) {
        const LogContents curves = curvesWithOwnSteps(document);
        return curves.scalars.empty() && curves.problems.empty() ? historyOfColumns(document) : curves;
    }
    LogContents contents = metrics.contents();
    for (const char* setting : {"train_batch_size", "num_train_epochs", "max_steps"}) {
        if (const Json& value = member(document, setting); value.is_number())
            contents.hparams[setting] = propertyFromJson(value);
    }
    return contents;
}

QString headText(const Probe& probe)
{
    return isText(probe.head) ? QString::fromUtf8(toUtf8(probe.head, encodingOf(probe.head))).trimmed()
                              : QString();
}

bool isJsonHistory(const Probe& probe)
{
    static const QRegularExpression rows(R"(^\[\s*\{)");
    static const QRegularExpression sacred(R"(^\{\s*"[^"]*"\s*:\s*\{\s*"steps"\s*:\s*\[)");
    static const QRegularExpression column(R"re("([^"]*)"\s*:\s*(\[|\{\s*"\d+"\s*:)\s*"?(-?\d|NaN|null))re");
    static const QRegularExpression key(R"re("([^"]*)"\s*:)re");
    static const QRegularExpression number(R"re("([^"]*)"\s*:\s*\d)re");

    const QString text = headText(probe);
    const auto namesOf = [&](const QRegularExpression& pattern) {
        QStringList names;
        for (const QRegularExpressionMatch& match : pattern.globalMatch(text))
            names << match.captured(1);
        return names;
    };
    if (text.contains(rows)) {
        const QStringList names = namesOf(key);
        return !probe.isFoundInFolder || !stepNameAmong(names).isEmpty()
            || (suggestsMetrics(probe.path(), {}) && suggestsMetrics({}, names));
    }
    if (!text.startsWith('{'))
        return false;
    if (text.contains(u"\"log_history\"") || text.contains(sacred))
        return true;
    const bool holdsLists = text.contains(u"py/object") || text.contains(column);
    if (holdsLists && probe.location.name() == u"info.json"
        && probe.location.parent().child("run.json").isFile())
        return true;
    // The first row of a log may hold lists too, beside its step.
    const QStringList columns = namesOf(column);
    if (columns.isEmpty() || sampleObjects(viewOf(textSample(probe.bytes, probe.head))).size() > 1
        || (!stepNameAmong(namesOf(number)).isEmpty() && columns.filter(u"loss").isEmpty()))
        return false;
    static const QRegularExpression loss("loss(es)?$", QRegularExpression::CaseInsensitiveOption);
    const bool holdsLosses = !columns.filter(loss).isEmpty();
    return !probe.isFoundInFolder || holdsLosses
        || (suggestsMetrics(probe.path(), {}) && suggestsMetrics({}, namesOf(key)));
}

/// Trainer sorts its keys, so its step comes before its history.
Properties trainerStateHeader(const Probe& probe)
{
    static const QRegularExpression pattern(R"("global_step"\s*:\s*(\d+))");
    const std::optional<Step> step = parseInteger(pattern.match(headText(probe)).captured(1));
    return step ? Properties{{"global_step", *step}} : Properties();
}

} // namespace

Format jsonHistoryFormat()
{
    return {
        .name = Text::tr("JSON training history"),
        .globs = {"*.json"},
        .recognises = isJsonHistory,
        .openLog = [](const Location& log) { return std::make_unique<WholeFileTail>(log, readJsonHistory); },
        .logKind = LogKind::Table,
        .readHeader = trainerStateHeader};
}

} // namespace tensorscope
