#include "model/run/SeriesBuilder.h"
#include "readers/containers/sqlite/Database.h"
#include "readers/containers/sqlite/DatabaseFile.h"
#include "readers/formats/mlflow/MlflowFormats.h"
#include "readers/formats/mlflow/Names.h"

#include <numeric>

namespace tensorscope {
namespace {

/// A metric's points, in the order of their times and then their steps.
class StoredCurve {
public:
    void add(std::int64_t milliseconds, Step step, double value)
    {
        m_isSorted &= m_last <= std::pair(milliseconds, step);
        m_last = std::max(m_last, std::pair(milliseconds, step));
        m_points.append(step, double(milliseconds) / 1000, value);
    }

    Series series()
    {
        m_points.rest();
        Series added = m_points.series();
        if (std::exchange(m_isSorted, true))
            return added;
        std::vector<std::size_t> order(added.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t point) {
            return std::pair(added.wallTimeAt(point), added.stepAt(point));
        });
        m_points = {};
        for (const std::size_t point : order)
            m_points.append(added.stepAt(point), added.wallTimeAt(point), added.valueAt(point));
        return m_points.series();
    }

private:
    SeriesBuilder m_points;
    std::pair<std::int64_t, Step> m_last{std::numeric_limits<std::int64_t>::min(), 0};
    bool m_isSorted = true;
};

/// A NaN is stored as 0 with a mark, and an infinity as the largest number.
double storedValue(double value, bool isNan)
{
    constexpr double largest = std::numeric_limits<double>::max();
    return isNan ? std::nan("") : std::abs(value) == largest ? value * 2 : value;
}

bool hasTable(const Location& database, const char* name)
{
    return sqlite::select(database,
                          QByteArray("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = '") + name
                              + '\'')
               .size()
         > 0;
}

class MlflowDatabaseTail : public LogTail {
public:
    explicit MlflowDatabaseTail(Location location)
        : m_location(std::move(location))
    {
    }

    bool readMore(std::int64_t budget, const Task& task) override
    {
        const QByteArray version = sqlite::versionOf(m_location);
        // About this many bytes of the file go with a row, its indexes counted.
        constexpr std::int64_t rowBytes = 250;
        constexpr std::int64_t batchRows = 8192;
        bool hasMore = true;
        for (std::int64_t rows = 0; hasMore && rows * rowBytes < budget; rows += batchRows)
            hasMore = readMetrics(batchRows, task);
        if (!hasMore || m_runs.empty())
            readRuns(task);
        m_version = version;
        return hasMore;
    }

    LogContents contents() const override { return {.runs = m_runs}; }

    /// A commit may go to the write-ahead log alone.
    bool hasNewsElsewhere() override { return sqlite::versionOf(m_location) != m_version; }

private:
    struct Metrics {
        std::map<std::string, StoredCurve> curves;
        /// Null once a point has been added.
        std::shared_ptr<const Log> published;
    };

    /// Rows are only ever added, until `mlflow gc` removes some. So each batch begins with the last row of
    /// the one before, and all is read again if that has changed.
    bool readMetrics(std::int64_t count, const Task& task)
    {
        enum { RowId, RunId, Key, Time, StepColumn, ValueColumn, IsNan };
        const std::int64_t first = m_lastRow.empty() ? std::numeric_limits<std::int64_t>::min() + 1
                                                     : std::get<std::int64_t>(m_lastRow[RowId]);
        const sqlite::Table rows =
            sqlite::select(m_location,
                           "SELECT CAST(rowid AS INTEGER), run_uuid, key, timestamp, step, value, is_nan "
                           "FROM metrics WHERE rowid >= "
                               + QByteArray::number(qlonglong(first)) + " ORDER BY rowid LIMIT "
                               + QByteArray::number(qlonglong(count)),
                           task);
        if (!m_lastRow.empty()
            && (rows.size() == 0 || !std::equal(m_lastRow.begin(), m_lastRow.end(), rows.cells.begin()))) {
            m_metrics.clear();
            m_lastRow.clear();
            return true;
        }
        Metrics* run = nullptr;
        for (std::size_t row = m_lastRow.empty() ? 0 : 1; row < rows.size(); ++row) {
            if (!run || rows.at(row, RunId) != rows.at(row - 1, RunId))
                run = &m_metrics[rows.text(row, RunId)];
            const auto* key = std::get_if<std::string>(&rows.at(row, Key));
            run->published.reset();
            run->curves[key ? *key : std::string()].add(
                rows.integer(row, Time), rows.integer(row, StepColumn),
                storedValue(rows.number(row, ValueColumn), rows.integer(row, IsNan) != 0));
        }
        if (rows.size() == 0)
            return false;
        const std::int64_t last = rows.integer(rows.size() - 1, RowId);
        if (std::int64_t(rows.size()) == count && last <= first)
            throw Error(Text::tr("the database cannot be read: its metrics are out of order"));
        m_lastRow.assign(rows.cells.end() - std::ptrdiff_t(rows.columns), rows.cells.end());
        m_lastRow[RowId] = last;
        return std::int64_t(rows.size()) == count;
    }

    void readRuns(const Task& task)
    {
        const auto select = [&](const QByteArray& query) {
            return sqlite::select(m_location, query + " ORDER BY rowid", task);
        };
        const sqlite::Table runs = select("SELECT run_uuid, name, experiment_id, lifecycle_stage FROM runs");
        const sqlite::Table experiments =
            select("SELECT experiment_id, name, lifecycle_stage FROM experiments");
        const sqlite::Table names =
            select("SELECT run_uuid, value FROM tags WHERE key = '" + mlflow::runNameTag.toUtf8() + '\'');
        const sqlite::Table params = select("SELECT run_uuid, key, value FROM params");
        const sqlite::Table models = hasTable(m_location, "logged_models")
                                       ? select("SELECT source_run_id, model_id, name FROM logged_models")
                                       : sqlite::Table();

        const auto rowsByKey = [](const sqlite::Table& table) {
            QHash<QString, std::vector<std::size_t>> rows;
            for (std::size_t row = 0; row < table.size(); ++row)
                rows[table.text(row, 0)].push_back(row);
            return rows;
        };
        const auto experimentRows = rowsByKey(experiments);
        const auto nameRows = rowsByKey(names);
        const auto paramRows = rowsByKey(params);
        const auto modelRows = rowsByKey(models);
        m_runs.clear();
        for (std::size_t row = 0; row < runs.size(); ++row) {
            const QString id = runs.text(row, 0);
            const auto cell = [](const sqlite::Table& table, const std::vector<std::size_t>& rows,
                                 std::size_t column) {
                return rows.empty() ? QString() : table.text(rows.back(), column);
            };
            const std::vector<std::size_t> experiment = experimentRows.value(runs.text(row, 2));
            Properties hparams;
            for (const std::size_t param : paramRows.value(id))
                hparams[params.text(param, 1)] = mlflow::parameterValue(params.text(param, 2));
            TrackedRun& run = m_runs.emplace_back(
                TrackedRun{id,
                           mlflow::runName(cell(experiments, experiment, 1),
                                           cell(names, nameRows.value(id), 1), runs.text(row, 1), id),
                           logOf(m_metrics[id], std::move(hparams))});
            run.isDeleted = runs.text(row, 3) == u"deleted" || cell(experiments, experiment, 2) == u"deleted";
            for (const std::size_t model : modelRows.value(id))
                run.models.emplace(models.text(model, 1), models.text(model, 2));
        }
    }

    static std::shared_ptr<const Log> logOf(Metrics& metrics, Properties hparams)
    {
        if (!metrics.published || metrics.published->hparams != hparams) {
            Log log{.hparams = std::move(hparams)};
            for (auto& [key, curve] : metrics.curves)
                log.scalars.emplace(QString::fromStdString(key), curve.series());
            metrics.published = std::make_shared<Log>(std::move(log));
        }
        return metrics.published;
    }

    Location m_location;
    QByteArray m_version;
    std::vector<sqlite::Value> m_lastRow;
    std::map<QString, Metrics> m_metrics;
    std::vector<TrackedRun> m_runs;
};

} // namespace

Format mlflowDatabaseFormat()
{
    const auto recognises = [](const Probe& probe) {
        // One that is too damaged to tell must still get its message.
        return sqlite::isDatabase(probe.head)
            && (probe.location.name().startsWith(u"mlflow")
                || (hasTable(probe.location, "metrics") && hasTable(probe.location, "experiments")
                    && hasTable(probe.location, "runs") && hasTable(probe.location, "params")));
    };
    return {
        .name = Text::tr("MLflow database"),
        .globs = {"*.db", "*.sqlite"},
        .recognises = recognises,
        .openLog = [](const Location& database) { return std::make_unique<MlflowDatabaseTail>(database); },
        .logKind = LogKind::Database};
}

} // namespace tensorscope
