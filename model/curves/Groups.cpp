#include "model/curves/Groups.h"

#include "model/run/SeriesBuilder.h"

#include <QRegularExpression>

#include <cmath>

namespace tensorscope {
namespace {

/// What the key says of each run; an empty text where it does not apply.
QStringList labelsUnder(const ShownRuns& runs, const QString& key)
{
    const bool isHparam =
        std::ranges::any_of(runs, [&](const ShownRun& run) { return run.run->hparams.contains(key); });
    const QRegularExpression expression(!isHparam && key.contains('(') ? key : QString());
    if (!expression.isValid())
        throw Error(Text::tr("\"%1\" is no regular expression: %2").arg(key, expression.errorString()));

    QStringList labels;
    for (const ShownRun& run : runs) {
        QString& label = labels.emplace_back();
        if (isHparam) {
            if (const auto found = run.run->hparams.find(key); found != run.run->hparams.end())
                label = key + '=' + propertyText(found->second);
        } else if (matchesPattern(run.label, key) || matchesPattern(run.name, key)) {
            label = key;
        } else if (expression.captureCount() > 0) {
            label = expression.match(run.label).capturedTexts().mid(1).join(' ').trimmed();
        }
    }
    return labels;
}

Error unknownGroupKey(const ShownRuns& runs, const QString& key)
{
    QStringList known;
    for (const ShownRun& run : runs) {
        known << run.label;
        for (const auto& [name, value] : run.run->hparams)
            known << name;
    }
    return unknownName(Text::tr("hyperparameter or run that fits"), key, known);
}

std::vector<Step> stepsOfAll(const std::vector<CurvePointer>& members, const Task& task)
{
    std::vector<Step> all;
    std::vector<Step> own;
    std::vector<Step> merged;
    for (const CurvePointer& member : members) {
        own.clear();
        for (const Segment& piece : member->lineage.current) {
            for (std::size_t position = piece.first; position < piece.last; ++position) {
                task.throwIfStopped();
                own.push_back(member->series.stepAt(position));
            }
        }
        own.erase(std::unique(own.begin(), own.end()), own.end());
        merged.clear();
        std::ranges::set_union(all, own, std::back_inserter(merged));
        std::swap(all, merged);
    }
    return all;
}

/// Welford's running mean and variance, of the finite values.
struct Tally {
    double count = 0;
    double runningMean = 0;
    double squares = 0;
    Interval range;

    void add(double value)
    {
        if (!std::isfinite(value))
            return;
        const double change = value - runningMean;
        runningMean += change / ++count;
        squares += change * (value - runningMean);
        range.include(value);
    }

    double mean() const { return count > 0 ? runningMean : std::numeric_limits<double>::quiet_NaN(); }

    Interval band(BandKind kind) const
    {
        if (kind == BandKind::Range && count > 0)
            return range;
        const double variance = count > 1 ? squares / (count - 1) : 0;
        const double reach = std::sqrt(kind == BandKind::StandardError ? variance / count : variance);
        return {mean() - reach, mean() + reach};
    }
};

struct StepTallies {
    Tally x;
    Tally raw;
    Tally shown;
};

StepTallies talliesAt(Step step, const std::vector<CurvePointer>& members, std::vector<StepWalker>& walkers)
{
    StepTallies tallies;
    for (std::size_t index = 0; index < members.size(); ++index) {
        const auto place = walkers[index].placeOf(step);
        if (!place)
            continue;
        const auto valueOf = [&](const ColumnChain& chain) {
            return place->blend([&](std::size_t position) { return chain.at(position); });
        };
        tallies.x.add(valueOf(members[index]->x));
        tallies.raw.add(valueOf(members[index]->values));
        tallies.shown.add(valueOf(members[index]->shown()));
    }
    return tallies;
}

} // namespace

std::vector<RunGroup> groupRuns(const ShownRuns& runs, const QStringList& keys)
{
    std::vector<QStringList> labels(runs.size());
    for (const QString& key : keys) {
        const QStringList underKey = labelsUnder(runs, key);
        for (qsizetype run = 0; run < underKey.size(); ++run) {
            if (!underKey[run].isEmpty())
                labels[run] << underKey[run];
        }
    }

    std::vector<RunGroup> groups;
    std::map<QString, std::size_t> places;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        if (labels[run].isEmpty()) {
            groups.push_back({runs[run].label, {run}});
            continue;
        }
        const auto [place, isNew] = places.try_emplace(labels[run].join(", "), groups.size());
        if (isNew)
            groups.push_back({place->first, {}});
        groups[place->second].members.push_back(run);
    }
    return groups;
}

bool groupsAny(const ShownRuns& runs, const QString& key)
{
    const QStringList labels = attempt([&] { return labelsUnder(runs, key); }).value_or(QStringList());
    return labels.count(QString()) < labels.size();
}

void requireGroupKeys(const ShownRuns& runs, const QStringList& keys)
{
    for (const QString& key : keys) {
        const QStringList labels = labelsUnder(runs, key);
        if (labels.count(QString()) == labels.size())
            throw unknownGroupKey(runs, key);
    }
}

CurvePointer meanCurve(std::vector<CurvePointer> members, BandKind band, const Task& task)
{
    std::vector<StepWalker> walkers;
    walkers.reserve(members.size());
    for (const CurvePointer& member : members)
        walkers.emplace_back(member->series, member->lineage);

    SeriesBuilder means;
    means.setUnit(members.front()->series.unit());
    std::vector<double> x;
    std::vector<double> shown;
    std::vector<double> low;
    std::vector<double> high;
    for (const Step step : stepsOfAll(members, task)) {
        task.throwIfStopped();
        const StepTallies tallies = talliesAt(step, members, walkers);
        means.append(step, std::numeric_limits<double>::quiet_NaN(), tallies.raw.mean());
        x.push_back(tallies.x.mean());
        shown.push_back(tallies.shown.mean());
        const Interval edges = tallies.shown.band(band);
        low.push_back(edges.low);
        high.push_back(edges.high);
    }

    auto curve = std::make_shared<Curve>(means.series());
    curve->x = ColumnChain(std::move(x));
    if (!members.front()->smoothed.isEmpty())
        curve->smoothed = ColumnChain(std::move(shown));
    curve->bands.push_back({ColumnChain(std::move(low)), ColumnChain(std::move(high)), "low", "high"});
    curve->members = std::move(members);
    return curve;
}

} // namespace tensorscope
