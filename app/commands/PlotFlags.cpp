#include "app/commands/PlotFlags.h"

#include "model/curves/DerivedCurves.h"
#include "model/curves/Groups.h"

namespace tensorscope {

void checkChartFlags(Console& console, const ChartSpec& spec, SeriesKind kind, const QString& output)
{
    const CurveOptions& options = spec.options;
    const bool isRidges = kind == SeriesKind::Histogram && options.histograms == HistogramStyle::Ridges;
    const QString onKind = isRidges ? Text::tr("on a histogram's ridges")
                                    : Text::tr("on a tag of the kind %1").arg(kindName(kind));
    if (kind != SeriesKind::Scalar)
        console.refuseFlags({"smooth", "group", "band", "right-range"}, onKind);
    if (kind != SeriesKind::Histogram)
        console.refuseFlags({"histograms"}, onKind);
    if (!drawsCurves(kind, options))
        console.refuseFlags({"x", "log-x", "log-y", "ignore-outliers", "y-range"}, onKind);
    else
        console.refuseFlags({kind == SeriesKind::PrCurve ? "x" : "step"}, onKind);
    if (!drawsCurves(kind, options) && !isRidges)
        console.refuseFlags({"x-range"}, onKind);

    if (options.groups.isEmpty())
        console.warnOfFlags({"band"}, Text::tr("without --group"));
    if (spec.rightTags.isEmpty())
        console.warnOfFlags({"right-range"}, Text::tr("without --right-tag"));
    if (spec.zoom.y && (spec.rightTags.isEmpty() || spec.zoom.right))
        console.warnOfFlags({"ignore-outliers"}, Text::tr("with --y-range"));
    console.requireFigureFor(
        {"log-x", "log-y", "ignore-outliers", "x-range", "y-range", "right-range", "colors"}, output);
    if (isRidges || kind == SeriesKind::Text)
        console.requireFigureFor({"step"}, output);
}

void checkSubjectFlags(Console& console, const ChartSpec& spec, const ShownRuns& runs)
{
    QStringList tags = spec.tags + spec.rightTags;
    if (spec.options.xKind() == XKind::Tag)
        tags << spec.options.xTag();
    const QStringList needed = DerivedCurves(spec.derived).definitionsFor(tags);
    for (const QString& definition : spec.derived) {
        if (!needed.contains(definition))
            console.warnOfFlags({"derive"},
                                Text::tr("for %1, which --tag leaves out").arg(Derivation(definition).name));
    }

    const auto showsLabel = [&](const RunGroup& group) {
        return !group.isKeyed && runs[group.members.front()].isRenamed();
    };
    if (!spec.labels.isEmpty()
        && std::ranges::count_if(groupRuns(runs, spec.options.groups), showsLabel) < spec.labels.size())
        console.warnOfFlags({"label"}, Text::tr("on a run that is left out, or is in a group"));
}

} // namespace tensorscope
