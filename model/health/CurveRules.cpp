#include "model/health/CurveRules.h"

#include "model/core/Numbers.h"
#include "model/core/Parallel.h"

#include <algorithm>
#include <cmath>

namespace tensorscope {
namespace {

/// A curve with more spikes or restarts than this gets one finding for all of them.
constexpr std::size_t mostOfOneKind = 8;

struct ScannedCurve {
    const QString* tag;
    const Series* series;
    CurveRank rank;
    CurveRole role;
    const CurveFacts* facts;

    QString stepTextAt(std::size_t position) const
    {
        return stepText(series->stepAt(position), series->unit());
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

/// Folds it into an earlier one of another curve that it overlaps, or else appends it.
void foldIn(std::vector<Incident>& incidents, Incident incident)
{
    const auto host = std::ranges::find_if(incidents, [&](const Incident& other) {
        return other.first <= incident.last && incident.first <= other.last
            && other.finding.unit == incident.finding.unit && other.finding.kind == incident.finding.kind
            && other.finding.name != incident.finding.name;
    });
    if (host == incidents.end())
        return incidents.push_back(std::move(incident));
    host->finding.severity = std::min(host->finding.severity, incident.finding.severity);
    if (!host->finding.related.endsWith(incident.finding.name))
        host->finding.related << incident.finding.name;
}

void addNonfinite(std::vector<Incident>& incidents, const ScannedCurve& curve)
{
    if (!curve.facts->firstNonfinite)
        return;
    const Series& series = *curve.series;
    const std::size_t first = *curve.facts->firstNonfinite;
    const QString what = std::isnan(series.valueAt(first)) ? Text::tr("NaN") : Text::tr("infinite");
    const bool lasts = curve.facts->nonfinite == series.size() - first;

    Incident incident = incidentOn(curve, Finding::Kind::Nonfinite, first);
    Finding& finding = incident.finding;
    // Mixed precision overflows a gradient now and then, and a metric may be undefined for a batch.
    const bool isLoss = curve.role == CurveRole::Loss && !curve.tag->contains("grad", Qt::CaseInsensitive);
    // So may a validation loss before any training.
    finding.severity = (isLoss && first > 0) || lasts ? Finding::Severity::Error : Finding::Severity::Warning;
    finding.title = Text::tr("%1 is %2").arg(*curve.tag, what);
    const bool staysAlike =
        std::isnan(series.valueAt(first)) == std::isnan(series.valueAt(series.size() - 1));
    const QString lasting =
        staysAlike ? Text::tr("%1 is %2 from %3 on") : Text::tr("%1 is %2 at %3, and never finite again");
    finding.message = lasts ? lasting.arg(*curve.tag, what, curve.stepTextAt(first))
                            : Text::tr("%1 is %2 at %3, and not finite at %4 of its %5 points")
                                  .arg(*curve.tag, what, curve.stepTextAt(first),
                                       groupedText(std::int64_t(curve.facts->nonfinite)),
                                       groupedText(std::int64_t(series.size())));
    foldIn(incidents, std::move(incident));
}

Incident spikeIncident(const ScannedCurve& curve, const Spike& spike)
{
    const bool falls = curve.role == CurveRole::Score;
    Incident incident = incidentOn(curve, Finding::Kind::Spike, spike.start);
    // It began at some time after the point before, which on a sparse curve is long ago.
    incident.first = std::min(incident.first, curve.series->stepAt(spike.start - 1) + 1);
    incident.last = curve.series->stepAt(spike.end ? *spike.end - 1 : spike.peak);

    Finding& finding = incident.finding;
    finding.severity = curve.role == CurveRole::Loss ? Finding::Severity::Warning : Finding::Severity::Note;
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

void addSpikes(std::vector<Incident>& incidents, const ScannedCurve& curve)
{
    const SpikeDetector& detector = curve.facts->detector;
    if (detector.count() <= mostOfOneKind) {
        for (const Spike& spike : detector.spikes())
            foldIn(incidents, spikeIncident(curve, spike));
        return;
    }
    Incident incident = spikeIncident(curve, std::ranges::max(detector.spikes(), {}, &Spike::rise));
    const QString count = groupedText(std::int64_t(detector.count()));
    incident.finding.title = Text::tr("%1 spikes %2 times").arg(*curve.tag, count);
    incident.finding.message += Text::tr("; it is one of %1 spikes, the first at %2")
                                    .arg(count, curve.stepTextAt(detector.spikes().front().start));
    foldIn(incidents, std::move(incident));
}

void addRestarts(std::vector<Incident>& incidents, const ScannedCurve& curve)
{
    if (curve.role == CurveRole::Setting)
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
        scans.try_emplace(tag);
        const CurveRank rank = curveRank(tag, series);
        curves.push_back({&tag, &series, rank, std::get<CurveRole>(rank), nullptr});
    }
    parallelFor(std::ssize(curves), task, [&](std::int64_t index) {
        ScannedCurve& curve = curves[index];
        curve.facts = &scans.at(*curve.tag).update(*curve.series, curve.role, task);
    });
    // The curve that says most comes first, and so gives its name to what is folded together.
    std::ranges::stable_sort(curves, {}, &ScannedCurve::rank);

    std::vector<Incident> incidents;
    for (const ScannedCurve& curve : curves) {
        task.throwIfStopped();
        addNonfinite(incidents, curve);
        addSpikes(incidents, curve);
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
