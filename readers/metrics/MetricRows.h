#pragma once

#include "model/run/SeriesBuilder.h"
#include "readers/Format.h"

namespace tensorscope {

/// Turns rows of named numbers into series. A copy carries on by itself.
class MetricRows {
public:
    /// `stepName` is empty where rows have no step, and are counted from 0 instead.
    explicit MetricRows(const QString& stepName = {});

    /// A handle for add(). A column that is given no value makes no series.
    std::size_t column(const QString& name);
    bool hasValues(std::size_t column) const { return m_columns[column].hasValues; }

    /// A row that lacks its step has that of the row before. A time that is unknown is NaN.
    void startRow(std::optional<double> step, double wallTime);
    void add(std::size_t column, double value);
    /// Only the first few are kept.
    void note(const Error& problem);

    LogContents contents() const;

private:
    struct Metric {
        QString name;
        SeriesBuilder points;
        bool hasValues = false;
    };

    bool m_countsRows;
    StepUnit m_unit;
    std::vector<Metric> m_columns;
    QHash<QString, std::size_t> m_columnByName;
    std::vector<Error> m_problems;
    std::int64_t m_rowCount = 0;
    Step m_step = 0;
    double m_wallTime = 0;
    bool m_hasRoundedSteps = false;
};

/// The most telling of `names` that a step goes by; empty if there is none.
QString stepNameAmong(const QStringList& names);
/// Whether such a column holds seconds since 1970.
bool isWallTimeName(const QString& name);
/// Whether a table with no step, found in a folder, is a log rather than a data set.
bool suggestsMetrics(const QString& path, const QStringList& names);

} // namespace tensorscope
