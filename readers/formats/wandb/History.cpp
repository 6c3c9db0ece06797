#include "readers/formats/wandb/History.h"

#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"
#include "readers/formats/metrics/JsonRow.h"
#include "readers/formats/picture/Picture.h"

namespace tensorscope::wandb {
namespace {

constexpr std::size_t mostTags = 200'000;

Error tooManyTags()
{
    return Error(Text::tr("it is past the limit of %1 tags").arg(groupedText(mostTags)));
}

/// Nothing for a truth value, a table, a plot and the like.
std::optional<SeriesKind> kindOfValue(const Json& value)
{
    const QString type = textOf(member(value, "_type"));
    if (type == u"histogram")
        return SeriesKind::Histogram;
    if (type == u"image-file" || type == u"images/separated")
        return SeriesKind::Image;
    if (value.is_string())
        return SeriesKind::Text;
    return value.is_array() && !value.empty() && listIn(value) ? std::optional(SeriesKind::Tensor)
                                                               : std::nullopt;
}

Tensor bucketsOfValue(const Json& histogram)
{
    const std::vector<double> counts = listIn(member(histogram, "values")).value_or(NumberList()).values;
    std::vector<double> edges = listIn(member(histogram, "bins")).value_or(NumberList()).values;
    if (const Json& packed = member(histogram, "packedBins"); edges.empty() && packed.is_object()) {
        for (std::size_t edge = 0; edge <= counts.size(); ++edge)
            edges.push_back(numberIn(member(packed, "min")).value_or(0)
                            + double(edge) * numberIn(member(packed, "size")).value_or(0));
    }
    if (edges.size() != counts.size() + 1)
        throw Error(Text::tr("a logged histogram is damaged: its counts do not match its edges"));
    std::vector<double> rows;
    for (std::size_t bucket = 0; bucket < counts.size(); ++bucket)
        rows.insert(rows.end(), {edges[bucket], edges[bucket + 1], counts[bucket]});
    return memoryTensor({std::ssize(counts), 3}, std::move(rows));
}

QStringList picturePaths(const Json& value, const std::string& key, Step step)
{
    QStringList paths;
    if (value.contains("path"))
        paths << textOf(value["path"]);
    for (const Json& name : member(value, "filenames"))
        paths << textOf(name);
    // Version 0.10 gives only their count, which its viewer keeps to 108.
    const std::int64_t count =
        paths.isEmpty() ? std::min<std::int64_t>(integerOf(member(value, "count")).value_or(0), 1000) : 0;
    for (std::int64_t index = 0; index < count; ++index) {
        paths << QString("media/images/%1_%2_%3.%4")
                     .arg(QString::fromStdString(key), QString::number(step), QString::number(index),
                          textOf(member(value, "format")));
    }
    return paths.replaceInStrings("\\", "/");
}

class HistoryValue : public LoggedValueSource {
public:
    HistoryValue(std::shared_ptr<const History::RowLoader> load, std::vector<std::string> path,
                 Location files)
        : m_load(std::move(load))
        , m_path(std::move(path))
        , m_files(std::move(files))
    {
    }

    std::vector<Tensor> load(const LoggedPoint& point, SeriesKind kind) const override
    {
        const Json row = (*m_load)();
        const Json* value = &row;
        for (const std::string& key : m_path)
            value = &member(*value, key);
        if (kindOfValue(*value) != kind)
            throw Error(Text::tr("the file was rewritten after it was read"), {}, Error::Kind::Changed);
        if (kind == SeriesKind::Histogram)
            return {bucketsOfValue(*value)};
        if (kind == SeriesKind::Text)
            return {stringTensor({}, {textOf(*value).toUtf8()})};
        if (kind == SeriesKind::Tensor)
            return pointOfList(0, 0, listIn(*value).value_or(NumberList())).source->load(point, kind);
        std::vector<Tensor> pictures;
        for (const QString& path : picturePaths(*value, m_path.back(), point.step)) {
            const Location file = m_files.checkedChild(path);
            pictures.push_back(withErrorPath(file.path(), [&] { return decodePicture(file.bytes()); }));
        }
        return pictures;
    }

private:
    std::shared_ptr<const History::RowLoader> m_load;
    std::vector<std::string> m_path;
    Location m_files;
};

/// A step metric's values by `_step`; none unless all are whole.
std::vector<std::pair<Step, Step>> wholeValues(const Series& metric)
{
    std::vector<std::pair<Step, Step>> values;
    for (const auto& chunk : metric.chunks()) {
        for (std::size_t index = 0; index < chunk->size(); ++index) {
            const double value = chunk->values->at(index);
            if (value != std::floor(value) || std::abs(value) >= 0x1p63)
                return {};
            values.emplace_back(chunk->steps->integerAt(index), Step(value));
        }
    }
    return values;
}

/// Each point gets the metric's value in its row, else the last one before, else 0.
Series againstMetric(const Series& curve, const std::vector<std::pair<Step, Step>>& metric)
{
    Series moved;
    auto next = metric.begin();
    Step step = 0;
    for (const auto& chunk : curve.chunks()) {
        std::vector<Step> steps;
        SeriesChunk own{nullptr, chunk->wallTimes, chunk->values};
        for (std::size_t index = 0; index < chunk->size(); ++index) {
            for (const Step row = chunk->steps->integerAt(index); next != metric.end() && next->first <= row;
                 ++next)
                step = next->second;
            if (index > 0 && step < steps.back())
                own.restarts.push_back(std::uint32_t(index));
            steps.push_back(step);
        }
        own.steps = std::make_shared<Column>(std::move(steps));
        moved.append(std::make_shared<SeriesChunk>(std::move(own)));
    }
    return moved;
}

} // namespace

History::History(Location files)
    : m_files(std::move(files))
{
}

SeriesBuilder& History::curve(const std::string& key)
{
    if (m_curves.size() >= mostTags && !m_curves.contains(key))
        throw tooManyTags();
    return m_curves[key];
}

void History::addNumber(const std::string& key, double value)
{
    if (!key.starts_with('_'))
        m_numbers.emplace_back(&curve(key), value);
    else if (key == "_step" && std::abs(value) < 0x1p62)
        m_step = Step(value);
    else if (key == "_timestamp")
        m_time = value;
}

void History::endRow()
{
    for (const auto& [points, value] : m_numbers)
        points->append(m_step, m_time, value);
    m_numbers.clear();
    // For a row that does not give its own.
    ++m_step;
}

void History::addRow(const Json& row, const RowLoader& load)
{
    for (const char* key : {"_step", "_timestamp"}) {
        if (const Json& value = member(row, key); value.is_number())
            addNumber(key, value.get<double>());
    }
    const auto loader = std::make_shared<const RowLoader>(load);
    const Result<void> added = attempt([&] {
        for (const auto& [key, value] : row.items()) {
            if (Path path{key}; row.is_object() && !key.starts_with('_'))
                addValue(path, value, loader);
        }
    });
    endRow();
    if (!added)
        throw Error(added.error());
}

void History::addValue(Path& path, const Json& value, const std::shared_ptr<const RowLoader>& load)
{
    std::string key;
    for (const std::string& part : path)
        key.append(&part == &path.front() ? "" : ".").append(part);
    constexpr std::size_t longestPrefix = 1000;
    if (value.is_object() && !value.contains("_type")) {
        if (key.size() > longestPrefix)
            throw Error(
                Text::tr("a nested key is past the limit of %1 characters").arg(groupedText(longestPrefix)));
        for (const auto& [name, inner] : value.items()) {
            path.push_back(name);
            addValue(path, inner, load);
            path.pop_back();
        }
    } else if (value.is_number()) {
        addNumber(key, value.get<double>());
    } else if (value == "NaN" || value == "Infinity" || value == "-Infinity") {
        // As some versions write them.
        addNumber(key, numberIn(value).value_or(std::nan("")));
    } else if (const std::optional<SeriesKind> kind = kindOfValue(value)) {
        if (m_logged.size() >= mostTags)
            throw tooManyTags();
        m_logged[{QString::fromStdString(key), *kind}].push_back(
            {m_step, m_time, std::make_shared<HistoryValue>(load, path, m_files)});
    }
}

void History::addSystemMetrics(const Json& values, double time)
{
    for (const auto& [key, value] : flatProperties(values)) {
        const auto* whole = std::get_if<std::int64_t>(&value);
        if ((!whole && !std::holds_alternative<double>(value)) || key.startsWith('_'))
            continue;
        if (m_system.size() >= mostTags)
            throw tooManyTags();
        auto& [count, points] = m_system["system/" + (key.startsWith(u"system.") ? key.mid(7) : key)];
        points.append(count++, time, whole ? double(*whole) : std::get<double>(value));
    }
}

void History::defineMetric(const std::string& name, const std::string& glob, const std::string& stepMetric)
{
    constexpr std::size_t mostGlobs = 1000;
    const std::string prefix = glob.substr(0, glob.find('*'));
    const auto known = std::ranges::find(m_globs, prefix, &decltype(m_globs)::value_type::first);
    if (!name.empty())
        m_stepMetrics[name] = stepMetric;
    else if (known != m_globs.end())
        known->second = stepMetric;
    else if (m_globs.size() < mostGlobs)
        m_globs.emplace_back(prefix, stepMetric);
    else
        throw Error(Text::tr("it is past the limit of %1 patterns of metrics").arg(groupedText(mostGlobs)));
}

std::string History::stepMetricOf(const std::string& key) const
{
    if (const auto named = m_stepMetrics.find(key); named != m_stepMetrics.end())
        return named->second;
    const auto glob =
        std::ranges::find_if(m_globs, [&](const auto& one) { return key.starts_with(one.first); });
    return glob == m_globs.end() ? std::string() : glob->second;
}

Log History::log() const
{
    std::map<std::string, std::vector<std::pair<Step, Step>>> axes;
    for (const auto& [key, points] : m_curves) {
        if (const auto metric = m_curves.find(stepMetricOf(key));
            metric != m_curves.end() && !axes.contains(metric->first))
            axes[metric->first] = wholeValues(metric->second.series());
    }
    Log log;
    for (const auto& [key, points] : m_curves) {
        Series series = points.series();
        if (const auto axis = axes.find(stepMetricOf(key));
            axis != axes.end() && !axis->second.empty() && !axes.contains(key)) {
            series = againstMetric(series, axis->second);
            series.setUnit(axis->first == "epoch" ? StepUnit::Epochs : StepUnit::Iterations);
        }
        if (!series.isEmpty())
            log.scalars.emplace(QString::fromStdString(key), std::move(series));
    }
    for (const auto& [tag, curve] : m_system)
        log.scalars.emplace(tag, curve.second.series());
    for (const auto& [name, points] : m_logged) {
        const auto& [tag, kind] = name;
        const bool isTaken = log.scalars.contains(tag) || log.logged.contains(tag);
        log.logged.emplace(isTaken ? tag + " (" + kindName(kind) + ')' : tag,
                           std::make_shared<LoggedSeries>(LoggedSeries{kind, StepUnit::Iterations, points}));
    }
    return log;
}

} // namespace tensorscope::wandb
