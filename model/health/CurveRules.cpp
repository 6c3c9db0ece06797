#include "model/health/CurveRules.h"

#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "model/core/SystemMetrics.h"

#include <algorithm>
#include <cmath>

namespace tensorscope {
namespace {

/// A curve with more spikes or restarts than this gets one finding for all of them.
constexpr std::size_t mostOfOneKind = 8;

struct ScannedCurve {
    const QString* tag;
    const Series* series;
    TagMeaning meaning;
    CurveRank rank;
    const CurveFacts* facts;

    QString stepTextAt(std::size_t position) const
    {
        return stepText(series->stepAt(position), series->unit());
    }
};

/// What a run's curves say together, by which each one is judged.
struct Training {
    /// It is reinforcement learning, or a GAN.
    bool hasMovingTarget = false;
    bool hasLearningLoss = false;
    bool hasFiniteScore = false;

    void include(const ScannedCurve& curve)
    {
        hasMovingTarget |= curve.meaning.showsMovingTarget;
        hasLearningLoss |= curve.facts->explosions.isLearning() && !curve.facts->explosions.explosion();
        hasFiniteScore |=
            curve.meaning.role == CurveRole::Score && curve.facts->nonfinite.count < curve.series->size();
    }
    bool movesTargetOf(const ScannedCurve& curve) const
    {
        return hasMovingTarget && curve.meaning.followsMovingTarget;
    }
};

/// A finding, and the steps over which another curve's belongs with it.
struct Incident {
    Finding finding;
    Step first;
    Step last;
};

Incident incidentOn(const ScannedCurve& curve, Finding::Kind kind, std::size_t position)
{
    const Step step = curve.series->stepAt(position);
    return {{.kind = kind, .name = *curve.tag, .step = step, .unit = curve.series->unit(), .isOnCurve = true},
            step,
            step};
}

/// Makes it a note, which says why.
void excuse(Finding& finding, const QString& reason)
{
    finding.severity = Finding::Severity::Note;
    finding.isByDesign = true;
    finding.message += "; " + reason;
}

QString movingTargetText()
{
    return Text::tr("that is common where a loss chases a moving target");
}

/// Folds it into an earlier one of another curve that it overlaps, or else appends it.
void foldIn(std::vector<Incident>& incidents, Incident incident)
{
    const Finding& finding = incident.finding;
    const auto host = std::ranges::find_if(incidents, [&](const Incident& other) {
        const bool isEffect =
            other.finding.kind == Finding::Kind::Exploded && finding.kind == Finding::Kind::Spike;
        // An explosion lasts to the end, and is the cause of what begins after it.
        const bool overlaps = other.first <= incident.last
                           && (incident.first <= other.last || other.finding.kind == Finding::Kind::Exploded);
        return overlaps && (other.finding.kind == finding.kind || isEffect)
            && other.finding.unit == finding.unit && other.finding.isByDesign == finding.isByDesign
            && other.finding.name != finding.name;
    });
    if (host == incidents.end())
        return incidents.push_back(std::move(incident));
    host->finding.severity = std::min(host->finding.severity, finding.severity);
    if (!host->finding.related.endsWith(finding.name))
        host->finding.related << finding.name;
}

/// The position from which it is never finite again. A curve that often has gaps may just end in one.
std::optional<std::size_t> lastingFailure(const ScannedCurve& curve)
{
    const NonfinitePoints& points = curve.facts->nonfinite;
    const bool lasts = points.stretchEnd == curve.series->size()
                    && points.stretchEnd - points.stretchStart > 2 * points.longestGap;
    return lasts ? std::optional(points.stretchStart) : std::nullopt;
}

/// Why a sound run would have the curve's NaNs too; empty if it would not.
QString reasonForNonfinite(const ScannedCurve& curve, const Training& training)
{
    const NonfinitePoints& points = curve.facts->nonfinite;
    const bool isNeverFinite = points.count == curve.series->size();
    using enum TagMeaning::Undefined;
    const TagMeaning::Undefined undefined = curve.meaning.undefined;
    if (undefined == WithoutVariance)
        return Text::tr("it has no value while its targets do not vary");
    if (undefined == WithoutEpisodes && (isNeverFinite || !lastingFailure(curve)))
        return Text::tr("it has no value until an episode ends");
    if (undefined == WithoutSamples
        || (isNeverFinite && curve.meaning.role == CurveRole::Score && training.hasFiniteScore))
        return Text::tr("a score has no value where there are no samples for it");
    if (!points.firstLater && (undefined == AtFirst || (training.hasMovingTarget && !isNeverFinite)))
        return Text::tr("it has no value until it is first measured");
    return {};
}

void addNonfinite(std::vector<Incident>& incidents, const ScannedCurve& curve, const Training& training)
{
    const NonfinitePoints& points = curve.facts->nonfinite;
    if (points.count == 0)
        return;
    const Series& series = *curve.series;
    // Mixed precision overflows a gradient now and then, and a metric may be undefined for a batch.
    // So may a validation loss before any training. None of that may hide a later failure.
    const bool isCost = curve.meaning.role == CurveRole::Loss && !curve.meaning.isGradient;
    const std::optional<std::size_t> lasting = lastingFailure(curve);
    const std::optional<std::size_t> failure = isCost && points.firstLater ? points.firstLater : lasting;
    const std::size_t first = failure.value_or(points.firstLater.value_or(0));
    const QString what = std::isnan(series.valueAt(first)) ? Text::tr("NaN") : Text::tr("infinite");

    Incident incident = incidentOn(curve, Finding::Kind::Nonfinite, first);
    Finding& finding = incident.finding;
    finding.severity = failure ? Finding::Severity::Error : Finding::Severity::Warning;
    finding.title = Text::tr("%1 is %2").arg(*curve.tag, what);
    const bool staysAlike =
        std::isnan(series.valueAt(first)) == std::isnan(series.valueAt(series.size() - 1));
    const QString toTheEnd =
        staysAlike ? Text::tr("%1 is %2 from %3 on") : Text::tr("%1 is %2 at %3, and never finite again");
    finding.message = first == lasting ? toTheEnd.arg(*curve.tag, what, curve.stepTextAt(first))
                                       : Text::tr("%1 is %2 at %3, and not finite at %4 of its %5 points")
                                             .arg(*curve.tag, what, curve.stepTextAt(first),
                                                  groupedText(std::int64_t(points.count)),
                                                  groupedText(std::int64_t(series.size())));
    if (const QString reason = reasonForNonfinite(curve, training); !reason.isEmpty())
        excuse(finding, reason);
    foldIn(incidents, std::move(incident));
}

/// Whether the spike is the explosion, the jump that led straight to it, or a part of what followed.
bool isPartOf(const Spike& spike, const Explosion& explosion)
{
    return spike.end.value_or(spike.start + SpikeDetector::longestSpike) >= explosion.start;
}

void addExplosion(std::vector<Incident>& incidents, const ScannedCurve& curve, const Training& training)
{
    const ExplosionDetector& detector = curve.facts->explosions;
    const std::optional<Explosion> explosion = detector.explosion();
    if (!explosion)
        return;
    const Series& series = *curve.series;
    const bool isZero = explosion->form == Explosion::Form::Zero;
    Incident incident = incidentOn(curve, Finding::Kind::Exploded, explosion->start);
    Finding& finding = incident.finding;
    finding.severity = Finding::Severity::Error;
    finding.title = (isZero ? Text::tr("%1 falls to exactly 0") : Text::tr("%1 explodes")).arg(*curve.tag);

    const std::vector<Spike>& spikes = curve.facts->spikes.spikes();
    const auto jump =
        std::ranges::find_if(spikes, [&](const Spike& spike) { return isPartOf(spike, *explosion); });
    const std::size_t onset =
        std::min(jump == spikes.end() ? explosion->start : jump->start, explosion->start);
    const QString when = curve.stepTextAt(explosion->start);
    if (!isZero) {
        finding.message =
            Text::tr("%1 rises at %2 and stays high: it ends at about %3, and its best was %4")
                .arg(*curve.tag, when, roundedText(detector.level(), 3), roundedText(explosion->before, 3));
    } else if (onset < explosion->start) {
        finding.message = Text::tr("%1 jumps from about %2 to %3 at %4, and is exactly 0 from %5 on")
                              .arg(*curve.tag, roundedText(jump->level, 3),
                                   roundedText(series.valueAt(onset), 3), curve.stepTextAt(onset), when);
    } else {
        finding.message = Text::tr("%1 is about %2, and then exactly 0 from %3 on")
                              .arg(*curve.tag, roundedText(explosion->before, 3), when);
    }
    finding.onset = series.stepAt(onset);
    incident.first = std::min(*finding.onset, series.stepAt(onset - 1) + 1);

    // A term may be switched off, or grow from nothing as the others fall, as a detector's box loss does.
    const bool isFreeTerm =
        !curve.meaning.isWholeLoss && (isZero || curve.meaning.isPenalty || !detector.hasFallen());
    if (training.movesTargetOf(curve))
        excuse(finding, movingTargetText());
    else if (isFreeTerm && training.hasLearningLoss)
        excuse(finding, Text::tr("it is one term, and another loss has fallen"));
    else if (isZero)
        finding.message += Text::tr("; a trainer that hides NaN logs that when every step fails");
    foldIn(incidents, std::move(incident));
}

Incident spikeIncident(const ScannedCurve& curve, const Spike& spike)
{
    const bool falls = curve.meaning.role == CurveRole::Score;
    Incident incident = incidentOn(curve, Finding::Kind::Spike, spike.start);
    // It began at some time after the point before, which on a sparse curve is long ago.
    incident.first = std::min(incident.first, curve.series->stepAt(spike.start - 1) + 1);
    incident.last = curve.series->stepAt(spike.end ? *spike.end - 1 : spike.peak);

    Finding& finding = incident.finding;
    finding.severity =
        curve.meaning.role == CurveRole::Loss ? Finding::Severity::Warning : Finding::Severity::Note;
    finding.title = (falls ? Text::tr("%1 drops") : Text::tr("%1 spikes")).arg(*curve.tag);
    const QString sentence = falls ? Text::tr("%1 drops from about %2 to %3 at %4")
                                   : Text::tr("%1 jumps from about %2 to %3 at %4");
    finding.message =
        sentence.arg(*curve.tag, roundedText(falls ? -spike.level : spike.level, 3),
                     roundedText(curve.series->valueAt(spike.start), 3), curve.stepTextAt(spike.start));
    if (spike.peak != spike.start) {
        finding.message +=
            Text::tr(", reaches %1 at %2")
                .arg(roundedText(curve.series->valueAt(spike.peak), 3), curve.stepTextAt(spike.peak));
    }
    if (spike.end)
        finding.message += Text::tr(", and is back by %1").arg(curve.stepTextAt(*spike.end));
    return incident;
}

void addSpikes(std::vector<Incident>& incidents, const ScannedCurve& curve, const Training& training)
{
    std::vector<Spike> spikes = curve.facts->spikes.spikes();
    std::size_t count = curve.facts->spikes.count();
    if (const std::optional<Explosion> explosion = curve.facts->explosions.explosion())
        count -= std::erase_if(spikes, [&](const Spike& spike) { return isPartOf(spike, *explosion); });
    const auto add = [&](Incident incident) {
        if (training.movesTargetOf(curve))
            excuse(incident.finding, movingTargetText());
        foldIn(incidents, std::move(incident));
    };
    if (count <= mostOfOneKind || spikes.empty()) {
        for (const Spike& spike : spikes)
            add(spikeIncident(curve, spike));
        return;
    }
    Incident incident = spikeIncident(curve, std::ranges::max(spikes, {}, &Spike::rise));
    const QString times = groupedText(std::int64_t(count));
    incident.finding.title = Text::tr("%1 spikes %2 times").arg(*curve.tag, times);
    incident.finding.message += Text::tr("; it is one of %1 spikes, the first at %2")
                                    .arg(times, curve.stepTextAt(spikes.front().start));
    add(std::move(incident));
}

void addRestarts(std::vector<Incident>& incidents, const ScannedCurve& curve)
{
    if (curve.meaning.role == CurveRole::Setting)
        return;
    const std::vector<Segment> segments = curve.series->segments();
    const std::size_t restarts = segments.size() - 1;
    for (std::size_t segment = 1; segment <= (restarts > mostOfOneKind ? 1 : restarts); ++segment) {
        const std::size_t position = segments[segment].first;
        Incident incident = incidentOn(curve, Finding::Kind::Restart, position);
        incident.last = curve.series->stepAt(position - 1);
        incident.finding.title = Text::tr("The run restarts");
        incident.finding.message =
            Text::tr("%1 goes back from %2 to %3")
                .arg(*curve.tag, curve.stepTextAt(position - 1), curve.stepTextAt(position));
        if (restarts > mostOfOneKind)
            incident.finding.message +=
                Text::tr(", the first of %1 times").arg(groupedText(std::int64_t(restarts)));
        foldIn(incidents, std::move(incident));
    }
}

} // namespace

std::vector<Finding> curveFindings(const RunEntry& run, CurveScans& scans, const Task& task)
{
    std::erase_if(scans, [&](const auto& scan) { return !run.run->scalars.contains(scan.first); });
    std::vector<ScannedCurve> curves;
    for (const auto& [tag, series] : run.run->scalars) {
        task.throwIfStopped();
        if (isSystemMetric(tag))
            continue;
        const TagMeaning& meaning = scans.try_emplace(tag, tag).first->second.meaning();
        curves.push_back({&tag, &series, meaning, curveRank(tag, meaning, series), nullptr});
    }
    parallelFor(std::ssize(curves), task, [&](std::int64_t index) {
        ScannedCurve& curve = curves[index];
        curve.facts = &scans.at(*curve.tag).update(*curve.series, task);
    });
    Training training;
    for (const ScannedCurve& curve : curves)
        training.include(curve);
    // The curve that says most comes first, and so gives its name to what is folded together.
    std::ranges::stable_sort(curves, {}, &ScannedCurve::rank);

    std::vector<Incident> incidents;
    for (const ScannedCurve& curve : curves)
        addExplosion(incidents, curve, training);
    for (const ScannedCurve& curve : curves) {
        task.throwIfStopped();
        addNonfinite(incidents, curve, training);
        addSpikes(incidents, curve, training);
        addRestarts(incidents, curve);
    }

    std::vector<Finding> findings;
    for (Incident& incident : incidents) {
        incident.finding.run = run.address;
        incident.finding.message += alsoText(incident.finding.related);
        findings.push_back(std::move(incident.finding));
    }
    return findings;
}

} // namespace tensorscope
