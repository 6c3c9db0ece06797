#include "readers/metrics/MetricRows.h"

#include "model/core/Numbers.h"
#include "readers/folder/StepName.h"
#include "readers/io/InputFile.h"
#include "readers/text/TableLayout.h"

#include <QRegularExpression>

namespace tensorscope {

MetricRows::MetricRows(const QString& stepName)
    : m_countsRows(stepName.isEmpty())
    , m_unit(stepName.toLower() == u"epoch" ? StepUnit::Epochs : StepUnit::Iterations)
{
}

std::size_t MetricRows::column(const QString& name)
{
    constexpr std::size_t mostColumns = 200'000;
    if (const auto found = m_columnByName.constFind(name); found != m_columnByName.constEnd())
        return *found;
    if (m_columns.size() == mostColumns)
        throw Error(Text::tr("it is past the limit of %1 tags").arg(groupedText(mostColumns)));
    m_columns.push_back({name});
    m_columns.back().points.setUnit(m_unit);
    return *m_columnByName.insert(name, m_columns.size() - 1);
}

void MetricRows::startRow(std::optional<double> step, double wallTime)
{
    if (m_countsRows) {
        m_step = m_rowCount;
    } else if (step && std::abs(*step) < 0x1p63) {
        m_step = Step(std::floor(*step));
        if (double(m_step) != *step && !std::exchange(m_hasRoundedSteps, true))
            note(Error(Text::tr("steps such as %1 are rounded down to whole numbers").arg(exactText(*step))));
    }
    m_wallTime = wallTime;
    ++m_rowCount;
}

void MetricRows::add(std::size_t column, double value)
{
    m_columns[column].points.append(m_step, m_wallTime, value);
    m_columns[column].hasValues = true;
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
        if (metric.hasValues)
            contents.scalars.emplace(metric.name, metric.points.series());
    }
    contents.problems = m_problems;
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

bool isWallTimeName(const QString& name)
{
    static const QStringList names{"wall_time", "wall time", "walltime", "timestamp", "_timestamp"};
    return names.contains(name, Qt::CaseInsensitive);
}

bool suggestsMetrics(const QString& path, const QStringList& names)
{
    constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
    static const QRegularExpression file("metric|history|progress|loss|(?<![a-z])logs?(?![a-z])", anyCase);
    static const QRegularExpression tag("(?<![a-z])(loss|acc|accuracy|lr|reward|psnr)(?![a-z])", anyCase);
    return matchable(fileNameOf(path)).contains(file) || !names.filter(tag).isEmpty();
}

} // namespace tensorscope
