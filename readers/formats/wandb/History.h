#pragma once

#include "model/run/SeriesBuilder.h"
#include "readers/Format.h"
#include "readers/containers/json/Json.h"

#include <unordered_map>

namespace tensorscope::wandb {

/// Turns the rows of a run's history, and its system metrics, into series. A copy carries on by itself.
class History {
public:
    /// Gives a row again, when one of its bulky values is to be shown.
    using RowLoader = std::function<Json()>;

    /// The paths of pictures count from `files`.
    explicit History(Location files);

    /// These add one row: its numbers under their joined keys, and then its end.
    void addNumber(const std::string& key, double value);
    void endRow();
    /// Or all of a row at once.
    void addRow(const Json& row, const RowLoader& load);

    /// They have a time but no step, so each curve counts its own points.
    void addSystemMetrics(const Json& values, double time);
    /// An empty `stepMetric` takes the key out of a glob.
    void defineMetric(const std::string& name, const std::string& glob, const std::string& stepMetric);

    Log log() const;

private:
    using Path = std::vector<std::string>;

    SeriesBuilder& curve(const std::string& key);
    void addValue(Path& path, const Json& value, const std::shared_ptr<const RowLoader>& load);
    std::string stepMetricOf(const std::string& key) const;

    Location m_files;
    /// By `_step`.
    std::unordered_map<std::string, SeriesBuilder> m_curves;
    std::map<std::pair<QString, SeriesKind>, std::vector<LoggedPoint>> m_logged;
    std::map<QString, std::pair<Step, SeriesBuilder>> m_system;
    std::map<std::string, std::string> m_stepMetrics;
    std::vector<std::pair<std::string, std::string>> m_globs;

    /// Of the row that is being added.
    std::vector<std::pair<SeriesBuilder*, double>> m_numbers;
    Step m_step = 0;
    double m_time = std::numeric_limits<double>::quiet_NaN();
};

} // namespace tensorscope::wandb
