#include "readers/folders/runs/LogJoining.h"

#include "model/core/SystemMetrics.h"
#include "model/run/SeriesBuilder.h"
#include "readers/folders/runs/LogNames.h"
#include "readers/formats/metrics/MonitorLog.h"

namespace tensorscope {
namespace {

using Logs = std::vector<const LogFile*>;

double startTimeOf(const LogFile* log)
{
    double start = std::numeric_limits<double>::infinity();
    for (const auto& [tag, series] : log->contents()->scalars)
        start = std::min(start, series.wallTimeAt(0));
    for (const auto& [tag, series] : log->contents()->logged)
        start = std::min(start, series->points.front().wallTime);
    return start;
}

/// Within a folder the names give the order, but the folders' own need not.
void sortByStart(Logs& events)
{
    const auto isElsewhere = [&](const LogFile* log) {
        return folderOf(log->path()) != folderOf(events.front()->path());
    };
    if (events.size() > 1 && std::ranges::any_of(events, isElsewhere))
        std::ranges::stable_sort(events, {}, startTimeOf);
}

std::vector<const Log*> contentsOf(const Logs& logs)
{
    std::vector<const Log*> contents;
    for (const LogFile* log : logs)
        contents.push_back(log->contents().get());
    return contents;
}

Log appended(const std::vector<const Log*>& logs)
{
    Log all;
    std::map<QString, std::shared_ptr<LoggedSeries>> joined;
    for (const Log* log : logs) {
        for (const auto& [tag, series] : log->scalars) {
            const std::size_t before = all.scalars.size();
            Series& whole = all.scalars.try_emplace(all.scalars.end(), tag, series)->second;
            if (all.scalars.size() == before)
                whole.append(series);
        }
        for (const auto& [tag, series] : log->logged) {
            // Points are loaded by their series' kind, so a tag that changes its kind becomes two.
            QString name = tag;
            if (const auto found = all.logged.find(tag);
                found != all.logged.end() && found->second->kind != series->kind)
                name += " (" + kindName(series->kind) + ')';
            const auto [place, isFirst] = all.logged.try_emplace(name, series);
            if (isFirst)
                continue;
            std::shared_ptr<LoggedSeries>& whole = joined[name];
            if (!whole)
                place->second = whole = std::make_shared<LoggedSeries>(*place->second);
            whole->points.insert(whole->points.end(), series->points.begin(), series->points.end());
        }
    }
    return all;
}

/// Weights & Biases numbers the points of a system metric from 0 at each start.
Series countedOn(const Series& series)
{
    SeriesBuilder points;
    for (std::size_t position = 0; position < series.size(); ++position)
        points.append(Step(position), series.wallTimeAt(position), series.valueAt(position));
    return points.series();
}

/// A tracker adds the tags that the events lack.
void addTracked(const RunPlan& plan, Run& run)
{
    std::vector<const Log*> starts;
    starts.reserve(plan.tracked.size());
    for (const auto& log : plan.tracked)
        starts.push_back(log.get());
    Log tracked = appended(starts);
    std::erase_if(tracked.scalars, [&](const auto& curve) {
        return plan.spelling.tagOf && run.scalars.contains(plan.spelling.tagOf(curve.first, run));
    });
    for (auto& [tag, series] : tracked.scalars) {
        if (starts.size() > 1 && isSystemMetric(tag) && series.segments().size() > 1)
            series = countedOn(series);
    }
    run.scalars.merge(tracked.scalars);
    run.logged.merge(tracked.logged);
}

bool holdsNan(const Series& series)
{
    return std::ranges::any_of(
        series.chunks(), [](const auto& chunk) { return chunk->values->extent(0, chunk->size()).hasNan; });
}

/// Joins the tables of one run, and its console logs, by the tags that its events lack.
class TableJoiner {
public:
    TableJoiner(const RunPlan& plan, Run& run)
        : m_plan(plan)
        , m_run(run)
        , m_hasEvents(!run.scalars.empty())
    {
    }

    void add(const LogFile& log)
    {
        const auto name = std::make_shared<LogName>(log);
        for (const auto& [tag, series] : log.contents()->scalars) {
            const QString spelled = eventTag(tag);
            if (m_hasEvents && m_plan.spelling.lacksOnlyNan) {
                if (tag.contains(u"loss", Qt::CaseInsensitive) && holdsNan(series))
                    m_run.scalars[spelled] = series;
            } else if (!m_run.scalars.contains(spelled) && !m_run.scalars.contains(tag)) {
                m_curves[tag].push_back({&log, name, series});
            }
        }
        if (m_hasEvents && m_plan.spelling.lacksOnlyNan)
            return;
        for (const auto& [tag, series] : log.contents()->logged) {
            const auto [place, isFirst] = m_run.logged.try_emplace(tag, series);
            if (!isFirst && !m_hasEvents && !holdSameLists(*place->second, *series))
                m_run.logged.emplace(name->stem + '/' + tag, series);
        }
    }

    void finish()
    {
        for (auto& [tag, curves] : m_curves) {
            removeCopies(curves);
            joinResumed(curves);
            QHash<QString, int> uses;
            for (const Curve& curve : curves)
                ++uses[prefixOf(curve)];
            // `train.csv` and `val.csv` use the same tag for different things.
            for (const Curve& curve : curves) {
                const QString prefix =
                    uses[prefixOf(curve)] == 1 ? prefixOf(curve) : fileNameOf(curve.log->path());
                m_run.scalars.emplace(curves.size() == 1 ? tag : prefix + '/' + tag, curve.series);
            }
        }
    }

private:
    struct Curve {
        const LogFile* log;
        std::shared_ptr<const LogName> name;
        Series series;
    };

    static bool holdSameLists(const LoggedSeries& one, const LoggedSeries& other)
    {
        return std::ranges::equal(
            one.points, other.points, [&](const LoggedPoint& left, const LoggedPoint& right) {
                return left.step == right.step
                    && left.source->load(left, one.kind).front().readAll<double>()
                           == right.source->load(right, other.kind).front().readAll<double>();
            });
    }

    QString eventTag(const QString& tag) const
    {
        return m_hasEvents && m_plan.spelling.tagOf ? m_plan.spelling.tagOf(tag, m_run) : tag;
    }

    /// Runs that are named by their logs must still share their tags.
    QString prefixOf(const Curve& curve) const
    {
        return m_plan.isNamedByLogs && !curve.name->part.isEmpty() ? curve.name->part : curve.name->stem;
    }

    static void removeCopies(std::vector<Curve>& curves)
    {
        // No program writes more copies, and to compare all with all would cost their square.
        constexpr std::ptrdiff_t mostCompared = 8;
        std::vector<Curve> distinct;
        for (Curve& curve : curves) {
            const auto end = distinct.begin() + std::min(mostCompared, std::ssize(distinct));
            const auto copy = std::find_if(distinct.begin(), end, [&](const Curve& earlier) {
                // A test's one point says nothing by being the first of a training's.
                return (earlier.name->part == curve.name->part
                        || earlier.series.size() == curve.series.size())
                    && holdSamePoints(earlier.series, curve.series);
            });
            if (copy == end)
                distinct.push_back(std::move(curve));
            else if (curve.series.size() > copy->series.size())
                *copy = std::move(curve);
        }
        curves = std::move(distinct);
    }

    static void joinResumed(std::vector<Curve>& curves)
    {
        std::vector<Curve> inOrder = curves;
        std::ranges::stable_sort(inOrder, {}, [](const Curve& curve) { return curve.series.stepAt(0); });
        const auto breaks = [](const Curve& earlier, const Curve& later) {
            return earlier.name->part != later.name->part || later.name->namesTrial
                || !carriesOn(later.series, earlier.series);
        };
        if (std::ranges::adjacent_find(inOrder, breaks) != inOrder.end())
            return;
        curves = {inOrder.front()};
        for (std::size_t later = 1; later < inOrder.size(); ++later)
            curves.front().series.append(inOrder[later].series);
    }

    const RunPlan& m_plan;
    Run& m_run;
    bool m_hasEvents;
    std::map<QString, std::vector<Curve>> m_curves;
};

} // namespace

void joinLogs(const RunPlan& plan, Run& run)
{
    Logs events;
    Logs summaries;
    Logs tables;
    std::vector<const LogContents*> monitors;
    for (const LogPointer& log : plan.logs) {
        if (log->format().logKind == LogKind::Events)
            (std::ranges::count(plan.summaries, log) > 0 ? summaries : events).push_back(log.get());
        else if (log->format().logKind == LogKind::Episodes)
            monitors.push_back(log->contents().get());
        else
            tables.push_back(log.get());
    }
    sortByStart(events);
    static_cast<Log&>(run) = appended(contentsOf(events));
    const bool hasEvents = !run.scalars.empty();
    for (const LogPointer& log : plan.logs) {
        const bool givesCurves = !hasEvents || std::ranges::count(events, log.get()) > 0;
        if (givesCurves && !log->contents()->scalars.empty() && std::ranges::count(summaries, log.get()) == 0)
            run.curveFolders << folderOf(log->path());
    }
    run.curveFolders.removeDuplicates();

    addTracked(plan, run);
    TableJoiner joiner(plan, run);
    for (const LogFile* table : tables)
        joiner.add(*table);
    joiner.finish();
    run.scalars.merge(mergeEpisodes(monitors));
    Log summed = appended(contentsOf(summaries));
    // A metric that the run has already would be a false point at step 0.
    run.scalars.merge(summed.scalars);
    run.logged.merge(summed.logged);
}

bool holdSamePoints(const Series& one, const Series& other)
{
    for (std::size_t position = 0; position < std::min(one.size(), other.size()); ++position) {
        const double left = one.valueAt(position);
        const double right = other.valueAt(position);
        // One may be a float32 as printed, and pandas keeps ten decimals.
        const bool isSame =
            left == right || (std::isnan(left) && std::isnan(right))
            || std::abs(left - right) <= 2e-7 * std::min(std::abs(left), std::abs(right)) + 1e-10;
        if (!isSame || one.stepAt(position) != other.stepAt(position))
            return false;
    }
    return true;
}

bool carriesOn(const Series& later, const Series& earlier)
{
    const auto end = [](const Series& series) { return double(series.stepAt(series.size() - 1)); };
    return later.unit() == earlier.unit() && end(later) > end(earlier)
        && double(later.stepAt(0)) > (double(earlier.stepAt(0)) + end(earlier)) / 2;
}

} // namespace tensorscope
