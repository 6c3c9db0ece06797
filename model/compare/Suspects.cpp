#include "model/compare/Suspects.h"

#include "model/core/Numbers.h"
#include "model/run/Timeline.h"

#include <QElapsedTimer>
#include <QHash>

#include <algorithm>
#include <cmath>

namespace tensorscope {
namespace {

/// How many intervals on either side say what is usual.
constexpr std::ptrdiff_t usualReach = 2;
/// A tensor that hardly moves is not suspect for moving a little: its usual change counts as at least
/// this share of the median tensor's.
constexpr double leastUsualShare = 0.1;
constexpr int unnoticedMilliseconds = 40;
constexpr std::int64_t unnoticedElements = 1 << 23;

std::optional<double> medianOf(std::vector<double> values)
{
    if (values.empty())
        return std::nullopt;
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Updates add up much as a random walk does, so this makes long and short intervals alike.
std::optional<double> paceOf(const Drift& drift, const DriftRow& row, std::ptrdiff_t column)
{
    if (!row.cells[column].value)
        return std::nullopt;
    const DriftCell cell = row.cells[column];
    return *cell.value / std::sqrt(double(stepDistance(cell.from, drift.steps[column + 1])));
}

std::optional<double> usualPace(const Drift& drift, const DriftRow& row, std::ptrdiff_t column)
{
    std::vector<double> paces;
    const auto isOwnInterval = [&](std::ptrdiff_t other) { return row.cells[other].toMeasured == 0; };
    for (const std::ptrdiff_t direction : {-1, 1}) {
        std::ptrdiff_t intervals = 0;
        for (std::ptrdiff_t other = column + direction;
             other >= 0 && other < std::ssize(row.cells) && intervals < usualReach; other += direction) {
            intervals += isOwnInterval(other);
            if (const auto pace = paceOf(drift, row, other))
                paces.push_back(*pace);
        }
    }
    return medianOf(std::move(paces));
}

std::vector<const DriftRow*> candidateRows(const Drift& drift)
{
    const auto isTrained = [](const DriftRow& row) {
        return row.role == Role::Trainable && !isInteger(row.dtype);
    };
    const bool anyIsTrained = std::ranges::any_of(drift.rows, isTrained);
    std::vector<const DriftRow*> rows;
    for (const DriftRow& row : drift.rows) {
        if (!anyIsTrained || isTrained(row))
            rows.push_back(&row);
    }
    return rows;
}

void rankByUnusualness(Comparison& comparison, const Snapshot& snapshot, const RunAddress& run,
                       const Task& task)
{
    const std::vector<Step> steps =
        stepsOf(snapshot, {{run.source, run.run, snapshot.entry(run).run->mainPart()->name}});
    const auto positionOf = [&](Step step) { return std::ranges::lower_bound(steps, step) - steps.begin(); };
    const Step first = steps[std::max<std::ptrdiff_t>(positionOf(*comparison.stepA) - usualReach, 0)];
    const Step last = steps[std::min(positionOf(*comparison.stepB) + usualReach, std::ssize(steps) - 1)];
    DriftCache cache;
    const Drift drift = measureDrift(snapshot, {.run = run, .steps = std::pair(first, last)}, cache, task);

    const std::vector<Suspect> suspects = suspectsAt(drift, *comparison.stepB);
    const auto wasBroken = [](const ComparedPair& pair) {
        return pair.either().isWeight() && pair.difference && pair.difference->nonfiniteA > 0;
    };
    if (areAllBroken(suspects) && std::ranges::none_of(comparison.pairs, wasBroken))
        comparison.notices << Text::tr(
            "Every weight that trains gained NaN or Inf, so these checkpoints do not show where it began.");
    QHash<QString, double> scores;
    for (const Suspect& suspect : suspects)
        scores.insert(commandLineName(suspect.address), suspect.unusualness);
    for (ComparedPair& pair : comparison.pairs) {
        const auto score = scores.constFind(commandLineName(pair.either().address));
        if (score != scores.constEnd())
            pair.unusualness = *score;
    }
}

} // namespace

QString unusualnessText(double unusualness)
{
    return std::isinf(unusualness) ? QStringLiteral("∞")
                                   : roundedText(unusualness, unusualness < 100 ? 2 : 4) + u'×';
}

std::vector<Suspect> suspectsAt(const Drift& drift, Step to)
{
    const std::ptrdiff_t column = std::ranges::find(drift.steps, to) - drift.steps.begin() - 1;
    if (column < 0 || column + 1 >= std::ssize(drift.steps))
        return {};

    const std::vector<const DriftRow*> rows = candidateRows(drift);
    std::vector<double> paces;
    for (const DriftRow* row : rows) {
        if (const double pace = paceOf(drift, *row, column).value_or(0); pace > 0)
            paces.push_back(pace);
    }
    const double commonPace = medianOf(std::move(paces)).value_or(0);

    std::vector<Suspect> suspects;
    for (const DriftRow* row : rows) {
        const DriftCell cell = row->cells[column];
        const double pace = paceOf(drift, *row, column).value_or(0);
        if (cell.nonfiniteAfter > cell.nonfiniteBefore) {
            suspects.push_back(
                {row->name, row->label, row->address, std::numeric_limits<double>::infinity()});
        } else if (pace > 0) {
            const double usual = usualPace(drift, *row, column).value_or(commonPace);
            suspects.push_back(
                {row->name, row->label, row->address, pace / std::max(usual, leastUsualShare * commonPace)});
        }
    }
    std::ranges::stable_sort(suspects, std::greater(), &Suspect::unusualness);
    return suspects;
}

bool areAllBroken(const std::vector<Suspect>& suspects)
{
    return suspects.size() > 1 && std::isinf(suspects.back().unusualness);
}

bool areNeighbours(const Snapshot& snapshot, const Side& a, const Side& b)
{
    const RunPointer run = snapshot.findRun(a.address.runAddress());
    if (!run || a.address != b.address || a.address.isLoggedTag() || !a.step || !b.step)
        return false;
    return stepsAround(*run, *b.step) == std::pair(*a.step, *b.step);
}

Comparison compareSides(const Snapshot& snapshot, const Sides& sides, const CompareRules& rules,
                        bool ranksUnusual, const Task& task,
                        const std::function<void(const Comparison&)>& progressed)
{
    QElapsedTimer timer;
    timer.start();
    const SideContents a = loadSide(snapshot, sides.a, task);
    Comparison comparison = planComparison(a, loadSide(snapshot, sides.b, task), rules, task);
    const auto report = [&] {
        if (progressed)
            progressed(comparison);
    };
    const auto isLarge = [](const ComparedPair& pair) {
        return pair.either().tensor.size() > unnoticedElements;
    };
    if (std::ranges::any_of(comparison.pairs, isLarge))
        report();
    measureComparison(comparison, rules.tolerance, task, report);
    if (ranksUnusual && areNeighbours(snapshot, sides.a, sides.b)) {
        // Small checkpoints are ranked at once, and their table should not be shown in another order first.
        if (timer.hasExpired(unnoticedMilliseconds))
            report();
        rankByUnusualness(comparison, snapshot, sides.a.address.runAddress(), task);
    }
    return comparison;
}

} // namespace tensorscope
