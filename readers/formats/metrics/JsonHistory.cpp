#include "model/core/Numbers.h"
#include "readers/containers/text/TableLayout.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/metrics/JsonRow.h"
#include "readers/formats/metrics/MetricFormats.h"
#include "readers/formats/metrics/WallTime.h"
#include "readers/formats/metrics/WholeFileTail.h"

#include <QRegularExpression>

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

LogContents historyOfColumns(const Json& columns)
{
    std::map<Step, JsonRow> rows;
    addColumns(columns, {}, rows);
    const auto namesStep = [](const auto& cell) { return stepRank(cell.first) >= 0; };
    const bool hasSteps = !rows.empty() && std::ranges::any_of(rows.begin()->second.numbers, namesStep);
    MetricRows metrics;
    for (auto& [number, row] : rows) {
        if (!hasSteps)
            row.numbers.emplace_back("step", double(number));
        row.addTo(metrics);
    }
    return metrics.contents();
}

/// Sacred gives each tag its own `steps`, `values` and `timestamps`, which are in UTC.
LogContents sacredHistory(const Json& document)
{
    LogContents contents;
    for (const auto& [key, metric] : document.items()) {
        const QString tag = QString::fromStdString(key);
        const Json& steps = member(metric, "steps");
        const Json& values = member(metric, "values");
        const Json& times = member(metric, "timestamps");
        const std::size_t count =
            steps.is_array() && values.is_array() ? std::min(steps.size(), values.size()) : 0;
        SeriesBuilder points;
        for (std::size_t index = 0; index < count; ++index) {
            // jsonpickle boxes NumPy's scalars.
            const Json& value = values[index].is_object() ? member(values[index], "value") : values[index];
            const QString time = times.is_array() && index < times.size() ? textOf(times[index]) : QString();
            const std::optional<double> number = numberIn(value);
            if (const auto step = integerOf(steps[index]); step && number)
                points.append(*step,
                              secondsOfDate(time.contains('+') ? time : time + 'Z').value_or(std::nan("")),
                              *number);
        }
        const Series series = points.series();
        if (series.size() < values.size())
            contents.problems.emplace_back(
                Text::tr("%1 values of \"%2\" were left out, as they are no numbers or have no whole step")
                    .arg(groupedText(std::ssize(values) - std::ssize(series)), tag));
        if (!series.isEmpty())
            contents.scalars.emplace(tag, series);
    }
    return contents;
}

LogContents readJsonHistory(const ByteRange& file, const Task&)
{
    const Json document = parseJson(wholeText(file));
    const Json& rows = document.is_array() ? document : member(document, "log_history");
    if (!rows.is_array()) {
        const bool isSacred =
            !document.empty() && document.front().contains("steps") && document.front().contains("values");
        return isSacred ? sacredHistory(document) : historyOfColumns(document);
    }
    MetricRows metrics;
    for (const Json& row : rows)
        JsonRow::of(row).addTo(metrics);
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
    static const QRegularExpression column(R"re("([^"]*)"\s*:\s*(\[|\{\s*"\d+"\s*:)\s*(-?\d|NaN|null))re");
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
