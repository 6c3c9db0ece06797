#pragma once

#include "model/run/SeriesBuilder.h"
#include "readers/Format.h"
#include "readers/formats/metrics/EpochOffsets.h"
#include "readers/formats/metrics/LoggedLists.h"

namespace tensorscope {

/// Turns rows of named numbers into series. Each row finds its own step and time among its columns, so a
/// name may first appear late, and rows may differ in theirs. A copy carries on by itself.
class MetricRows {
public:
    /// A handle for the calls below. A column that is given no value makes no series.
    std::size_t column(const QString& name);
    /// Whether it has been given a number, as a step or as a value.
    bool hasNumbers(std::size_t column) const { return m_columns[column].hasNumbers; }
    bool takesDates(std::size_t column) const { return m_columns[column].takesDates; }

    /// These fill a row, and endRow() adds it.
    void add(std::size_t column, double value);
    void add(const QString& name, double value) { add(column(name), value); }
    /// A list of one number is that number, and a short one that keeps its length is a curve for each index.
    /// Any other makes its column a series of tensors.
    void addList(std::size_t column, NumberList list);
    void addDate(const QString& text);
    void endRow();
    /// Only the first few are kept.
    void note(const Error& problem);

    LogContents contents() const;

private:
    /// What steps count: the most telling thing that any row has had so far.
    enum class Axis { Rows, Epochs, Iterations };

    struct Metric {
        QString name;
        /// As stepRank() gives it.
        qsizetype rank = -1;
        bool isEpoch = false;
        bool isWallTime = false;
        bool takesDates = false;
        bool hasNumbers = false;
        /// It has a step's name, but has been seen beside the step with another value.
        bool countsOther = false;
        bool isRayBookkeeping = false;

        /// While its lists are all as long, the columns that their items go to.
        std::vector<std::size_t> items;
        /// Once they are not.
        std::optional<std::vector<LoggedPoint>> lists;

        SeriesBuilder points;
        /// That of its points; none while it has none.
        std::optional<Axis> axis;
        /// The epoch and the step of its last point, as they were written.
        std::optional<std::pair<Step, Step>> lastWritten;
    };

    struct Cell {
        std::size_t column;
        double value;
    };

    void keepListsWhole(std::size_t column);
    void leaveOutRayBookkeeping();
    const Cell* stepCell() const;
    Step wholeStep(double step, Axis axis);
    Step countedStep(const Cell& step);
    double rowTime();
    void append(Metric& metric, double wallTime, double value);

    std::vector<Metric> m_columns;
    QHash<QString, std::size_t> m_columnByName;
    std::vector<Error> m_problems;
    std::vector<Cell> m_row;
    std::vector<std::pair<std::size_t, NumberList>> m_lists;
    QStringList m_dates;

    bool m_isRay = false;
    Axis m_axis = Axis::Rows;
    std::int64_t m_rowCount = 0;
    Step m_step = 0;
    std::optional<double> m_epoch;
    EpochOffsets m_offsets;
    std::optional<double> m_roundedStep;
    std::optional<QString> m_ambiguousDate;
};

/// The most telling of `names` that a step goes by; empty if there is none.
QString stepNameAmong(const QStringList& names);
/// Whether a table with no step, found in a folder, is a log rather than a data set.
bool suggestsMetrics(const QString& path, const QStringList& names);

} // namespace tensorscope
