#include "readers/formats/metrics/MonitorLog.h"

#include "readers/containers/json/Json.h"
#include "readers/containers/text/TableLayout.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/metrics/LineTail.h"
#include "readers/formats/metrics/MetricRows.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

/// Its curves count the file's episodes, and `t` is the time at which each ended. mergeEpisodes() gives the
/// steps.
class MonitorParser : public LineParser {
public:
    explicit MonitorParser(char separator)
        : m_separator(separator)
    {
    }

    void addLine(std::string_view line, std::int64_t number, bool hasEnded) override
    {
        line = trimmed(line);
        if (line.starts_with("#{")) {
            const Json header = attempt([&] { return parseJson(line.substr(1)); }).value_or(Json());
            if (const Json& start = member(header, "t_start"); start.is_number())
                m_start = start.get<double>();
        }
        if (isCommentLine(line))
            return;
        splitCells(line, m_separator, m_cells);
        std::vector<CellValue> values;
        for (const std::string_view cell : m_cells)
            values.push_back(cellValue(cell, m_separator == ',' ? DecimalMark::Point : DecimalMark::Unknown));
        if (std::ranges::none_of(values, &CellValue::isNumeric))
            return takeHeader(headerNames(m_cells));
        if (std::ssize(values) == m_names.size() && isEpisode(values))
            addEpisode(values);
        else if (hasEnded)
            m_rows.note(Error(Text::tr("line %1 was left out: it is not one episode's %2")
                                  .arg(QString::number(number), m_names.join(", "))));
    }

    LogContents contents() const override { return m_rows.contents(); }
    std::unique_ptr<LineParser> copy() const override { return std::make_unique<MonitorParser>(*this); }

private:
    void takeHeader(QStringList names)
    {
        for (QString& name : names)
            name = name.size() == 1 ? name.toLower() : name;
        if (names.contains(u"l") && names.contains(u"t") && names.removeDuplicates() == 0)
            m_names = names;
    }

    bool isEpisode(const std::vector<CellValue>& values) const
    {
        const CellValue& length = values[m_names.indexOf(u"l")];
        const CellValue& time = values[m_names.indexOf(u"t")];
        return length.kind == CellValue::Kind::Number && length.number >= 0 && length.number < 0x1p32
            && time.kind == CellValue::Kind::Number && std::isfinite(time.number);
    }

    void addEpisode(std::vector<CellValue>& values)
    {
        values[m_names.indexOf(u"t")].number += m_start;
        for (qsizetype cell = 0; cell < m_names.size(); ++cell) {
            // The prefix keeps a column from being taken for a step.
            if (values[cell].kind == CellValue::Kind::Number)
                m_rows.add('/' + m_names[cell], values[cell].number);
        }
        m_rows.endRow();
    }

    char m_separator;
    QStringList m_names{"r", "l", "t"};
    double m_start = 0;
    MetricRows m_rows;
    Cells m_cells;
};

/// One that appends to a new file writes no header, and has only its name to go by.
bool isMonitor(const Probe& probe)
{
    const QByteArray text =
        isText(probe.head) ? toUtf8(probe.head, encodingOf(probe.head)).trimmed() : QByteArray();
    static const QRegularExpression start(R"(^"?#\{.*"t_start"|^r([,;\t])l\1t\b)",
                                          QRegularExpression::MultilineOption);
    const QString name = probe.location.name();
    const bool beginsAsRow = !text.isEmpty() && QByteArray("-0123456789").contains(text.front());
    return QString::fromUtf8(text.left(512)).contains(start)
        || (beginsAsRow && (name == u"monitor.csv" || name.endsWith(u".monitor.csv")));
}

std::unique_ptr<LineParser> makeMonitorParser(std::string_view sample)
{
    const std::size_t header = sample.rfind('}');
    const std::size_t other = sample.find_first_of(";\t", header == std::string_view::npos ? 0 : header);
    return std::make_unique<MonitorParser>(other == std::string_view::npos ? ',' : sample[other]);
}

} // namespace

Format monitorFormat()
{
    return {.name = Text::tr("Stable-Baselines3 monitor"),
            .globs = {"*monitor.csv"},
            .recognises = isMonitor,
            .openLog = [](const Location& log) { return lineTail(log, makeMonitorParser); },
            .logKind = LogKind::Episodes};
}

std::map<QString, Series, NaturalOrder> mergeEpisodes(const std::vector<const LogContents*>& monitors)
{
    struct Episode {
        double end;
        const LogContents* monitor;
        std::size_t row;
    };
    std::vector<Episode> episodes;
    for (const LogContents* monitor : monitors) {
        const auto times = monitor->scalars.find("/t");
        // A monitor's own episodes stay in its order, though its clock may start again.
        double end = 0;
        for (std::size_t row = 0; times != monitor->scalars.end() && row < times->second.size(); ++row)
            episodes.push_back({end = std::max(end, times->second.valueAt(row)), monitor, row});
    }
    std::ranges::stable_sort(episodes, {}, &Episode::end);

    // Without `t_start`, the seconds are no date.
    constexpr double earliestDate = 1e9;
    std::map<QString, SeriesBuilder> curves;
    Step step = 0;
    for (const auto& [end, monitor, row] : episodes) {
        step += Step(monitor->scalars.at("/l").valueAt(row));
        for (const auto& [name, series] : monitor->scalars) {
            const bool isInEveryRow = row < series.size() && series.stepAt(row) == Step(row);
            const std::size_t position = isInEveryRow ? row : series.nearestPosition(Step(row));
            if (name != u"/t" && series.stepAt(position) == Step(row))
                curves[name].append(step, end < earliestDate ? std::nan("") : end, series.valueAt(position));
        }
    }
    std::map<QString, Series, NaturalOrder> merged;
    for (const auto& [name, points] : curves)
        merged.emplace(name.mid(1), points.series());
    return merged;
}

} // namespace tensorscope
