#include "readers/formats/metrics/MetricRows.h"

#include "model/core/Numbers.h"
#include "model/core/Paths.h"
#include "readers/FileNames.h"
#include "readers/containers/text/TableLayout.h"
#include "readers/formats/metrics/WallTime.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

bool fitsStep(double value)
{
    return std::abs(value) < 0x1p63;
}

/// What Ray Tune adds to each result, and keeps out of its own events too.
bool isRayBookkeeping(const QString& name)
{
    static const QStringList names{"pid", "timestamp", "time_total_s", "training_iteration",
                                   "timesteps_total"};
    return name.startsWith(u"config/") || names.contains(name);
}

} // namespace

std::size_t MetricRows::column(const QString& name)
{
    constexpr std::size_t mostColumns = 200'000;
    if (const auto found = m_columnByName.constFind(name); found != m_columnByName.constEnd())
        return *found;
    if (m_columns.size() == mostColumns)
        throw Error(Text::tr("it is past the limit of %1 tags").arg(groupedText(mostColumns)));
    m_columns.push_back({.name = name,
                         .rank = stepRank(name),
                         .isEpoch = name.compare(u"epoch", Qt::CaseInsensitive) == 0,
                         .isWallTime = isWallTimeName(name),
                         .takesDates = isDateName(name),
                         .isRayBookkeeping = isRayBookkeeping(name)});
    m_isRay |= name == u"training_iteration";
    return *m_columnByName.insert(name, m_columns.size() - 1);
}

void MetricRows::add(std::size_t column, double value)
{
    m_row.push_back({column, value});
    m_columns[column].hasNumbers = true;
    if (m_columns[column].isEpoch && fitsStep(value))
        m_epoch = value;
}

void MetricRows::addList(std::size_t column, NumberList list)
{
    constexpr std::size_t mostItems = 100;
    const std::size_t length = list.values.size();
    const QString name = m_columns[column].name;
    // RLlib's are those of the latest episodes, in no order.
    const bool mayBeCurves = length > 0 && length <= mostItems && (list.shape.empty() || length == 1)
                          && !name.contains(u"hist_stats/") && !m_columns[column].lists;
    if (mayBeCurves && m_columns[column].items.empty()) {
        std::vector<std::size_t> items;
        items.reserve(length);
        for (std::size_t index = 0; index < length; ++index)
            items.push_back(length == 1 ? column : this->column(name + '/' + QString::number(index)));
        m_columns[column].items = std::move(items);
    }
    if (mayBeCurves && m_columns[column].items.size() == length) {
        for (std::size_t index = 0; index < length; ++index)
            add(m_columns[column].items[index], list.values[index]);
        return;
    }
    keepListsWhole(column);
    if (length > 0)
        m_lists.emplace_back(column, std::move(list));
}

void MetricRows::keepListsWhole(std::size_t column)
{
    if (m_columns[column].lists)
        return;
    std::vector<Series> curves;
    for (const std::size_t item : std::exchange(m_columns[column].items, {})) {
        curves.push_back(std::exchange(m_columns[item].points, {}).series());
        m_columns[item].axis.reset();
    }
    m_columns[column].lists = pointsOfItems(curves);
}

void MetricRows::addDate(const QString& text)
{
    m_dates << text;
}

void MetricRows::endRow()
{
    const double wallTime = rowTime();
    if (m_isRay)
        leaveOutRayBookkeeping();
    // A row that lacks its step has that of the row before.
    const Cell* step = stepCell();
    if (step)
        m_step = countedStep(*step);
    else if (m_epoch && m_axis != Axis::Iterations)
        m_step = wholeStep(*m_epoch, Axis::Epochs);
    else if (m_axis == Axis::Rows)
        m_step = m_rowCount;

    for (auto& [column, list] : m_lists)
        m_columns[column].lists->push_back(pointOfList(m_step, wallTime, std::move(list)));
    for (const Cell& cell : m_row) {
        Metric& metric = m_columns[cell.column];
        if (&cell == step || (metric.rank >= 0 && !metric.isEpoch && !fitsStep(cell.value)))
            continue;
        metric.countsOther |= metric.rank >= 0 && step && cell.value != double(m_step);
        append(metric, wallTime, cell.value);
    }
    m_row.clear();
    m_lists.clear();
    m_dates.clear();
    ++m_rowCount;
}

/// All but the step: `timesteps_total` unless that is 0, as it is where nothing counts them.
void MetricRows::leaveOutRayBookkeeping()
{
    std::erase_if(m_row, [this](const Cell& cell) {
        return m_columns[cell.column].isRayBookkeeping && m_columns[cell.column].rank >= 0 && cell.value == 0;
    });
    const Cell* step = stepCell();
    const std::size_t stepColumn = step ? step->column : m_columns.size();
    std::erase_if(m_row, [&](const Cell& cell) {
        return m_columns[cell.column].isRayBookkeeping && cell.column != stepColumn;
    });
    std::erase_if(m_lists, [this](const auto& list) { return m_columns[list.first].isRayBookkeeping; });
}

const MetricRows::Cell* MetricRows::stepCell() const
{
    const Cell* best = nullptr;
    for (const Cell& cell : m_row) {
        const Metric& metric = m_columns[cell.column];
        const bool counts =
            metric.rank >= 0 && !metric.isEpoch && !metric.countsOther && fitsStep(cell.value);
        if (counts && (!best || metric.rank < m_columns[best->column].rank))
            best = &cell;
    }
    return best;
}

Step MetricRows::wholeStep(double step, Axis axis)
{
    if (std::exchange(m_axis, axis) != axis)
        m_roundedStep.reset();
    if (std::floor(step) != step && !m_roundedStep)
        m_roundedStep = step;
    return Step(std::floor(step));
}

Step MetricRows::countedStep(const Cell& step)
{
    const Step written = wholeStep(step.value, Axis::Iterations);
    if (!m_epoch)
        return written;

    // A metric is held against its own last point, as training and validation rows may each count their own
    // steps.
    const auto epoch = Step(std::floor(*m_epoch));
    bool startsAgain = false;
    std::optional<Step> total;
    for (const Cell& cell : m_row) {
        Metric& metric = m_columns[cell.column];
        if (&cell != &step && metric.rank >= 0 && !metric.isEpoch && fitsStep(cell.value))
            total = Step(cell.value);
        if (metric.rank >= 0 || metric.isWallTime)
            continue;
        const auto before = std::exchange(metric.lastWritten, std::pair(epoch, written));
        // A log with one row for each epoch may give the same step in each.
        const bool repeats = before && before->second == written && written > 0 && !m_offsets.hasStride();
        startsAgain |= before && before->first < epoch && (written < before->second || repeats);
    }
    if (startsAgain)
        m_offsets.beginEpoch(epoch, written, total);
    return m_offsets.count(epoch, written);
}

double MetricRows::rowTime()
{
    for (const Cell& cell : m_row) {
        if (m_columns[cell.column].isWallTime)
            return secondsOfTimestamp(cell.value);
    }
    // The date and the time of day may have a column each.
    std::ranges::sort(m_dates, std::greater(), &QString::size);
    if (m_dates.size() == 2)
        m_dates = QStringList{m_dates[0] + ' ' + m_dates[1], m_dates[1] + ' ' + m_dates[0]} + m_dates;
    for (const QString& text : std::as_const(m_dates)) {
        if (const std::optional<double> seconds = secondsOfDate(text))
            return *seconds;
        if (!m_ambiguousDate && isAmbiguousDate(text))
            m_ambiguousDate = text;
    }
    return std::numeric_limits<double>::quiet_NaN();
}

void MetricRows::append(Metric& metric, double wallTime, double value)
{
    // Its points from before the log had steps lie at the start.
    if (metric.axis && metric.axis != m_axis) {
        const Series early = std::exchange(metric.points, {}).series();
        for (std::size_t position = 0; position < early.size(); ++position)
            metric.points.append(0, early.wallTimeAt(position), early.valueAt(position));
    }
    if (std::exchange(metric.axis, m_axis) != m_axis)
        metric.points.setUnit(m_axis == Axis::Epochs ? StepUnit::Epochs : StepUnit::Iterations);
    metric.points.append(m_step, wallTime, value);
}

void MetricRows::note(const Error& problem)
{
    constexpr std::size_t mostProblems = 5;
    if (m_problems.size() < mostProblems)
        m_problems.push_back(problem);
    else if (m_problems.size() == mostProblems)
        m_problems.emplace_back(Text::tr("more of its lines cannot be read either"));
}

LogContents MetricRows::contents() const
{
    LogContents contents;
    for (const Metric& metric : m_columns) {
        if (metric.axis && !(metric.isEpoch && metric.axis != Axis::Iterations))
            contents.scalars.emplace(metric.name, metric.points.series());
        if (metric.lists && !metric.lists->empty()) {
            const StepUnit unit = m_axis == Axis::Epochs ? StepUnit::Epochs : StepUnit::Iterations;
            contents.logged.emplace(
                metric.axis ? metric.name + " (" + kindName(SeriesKind::Tensor) + ')' : metric.name,
                std::make_shared<LoggedSeries>(LoggedSeries{SeriesKind::Tensor, unit, *metric.lists}));
        }
    }
    contents.problems = m_problems;
    if (m_roundedStep)
        contents.problems.emplace_back(
            Text::tr("steps such as %1 are rounded down to whole numbers").arg(exactText(*m_roundedStep)));
    if (m_ambiguousDate) {
        const QString cause = Text::tr("its points have no times, as dates such as \"%1\" do not say whether "
                                       "the day or the month comes first; write them as 2024-03-01 10:00:00");
        contents.problems.emplace_back(cause.arg(m_ambiguousDate->left(60)));
    }
    return contents;
}

QString stepNameAmong(const QStringList& names)
{
    QString best;
    for (const QString& name : names) {
        if (stepRank(name) >= 0 && (best.isEmpty() || stepRank(name) < stepRank(best)))
            best = name;
    }
    return best;
}

bool suggestsMetrics(const QString& path, const QStringList& names)
{
    constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
    static const QRegularExpression file("metric|history|progress|loss|(?<![a-z])logs?(?![a-z])", anyCase);
    static const QRegularExpression tag("(?<![a-z])(loss|acc|accuracy|lr|reward|psnr)(?![a-z])", anyCase);
    return matchable(fileNameOf(path)).contains(file) || !names.filter(tag).isEmpty();
}

} // namespace tensorscope
