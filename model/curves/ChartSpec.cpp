#include "model/curves/ChartSpec.h"

#include "model/curves/DerivedCurves.h"
#include "model/curves/RunCondition.h"

namespace tensorscope {
namespace {

constexpr QLatin1String xTagPrefix("tag:");

} // namespace

QStringList xAxisNames()
{
    return {"step", "relative", "wall"};
}

XKind CurveOptions::xKind() const
{
    const qsizetype position = xAxisNames().indexOf(x);
    return position < 0 ? XKind::Tag : XKind(position);
}

QString CurveOptions::xTag() const
{
    return x.startsWith(xTagPrefix) ? x.sliced(xTagPrefix.size()) : x;
}

void CurveOptions::setXTag(const QString& tag)
{
    x = tag;
    if (xKind() != XKind::Tag || xTag() != tag)
        x = xTagPrefix + tag;
}

Fields CurveOptions::fields()
{
    return {
        within({0, 0.9999}, field("smooth", smoothing, "WEIGHT",
                                  Text::tr("Smooth as TensorBoard does, from 0 to 0.9999"))),
        field("x", x, "step|relative|wall|TAG", Text::tr("What the x axis shows")),
        flag("log-x", isLogX, Text::tr("Use a logarithmic x axis")),
        flag("log-y", isLogY, Text::tr("Use a logarithmic y axis")),
        flag("ignore-outliers", ignoresOutliers,
             Text::tr("Fit the y axis to the bulk of each run, and mark the rest")),
        field("group", groups, "KEY",
              Text::tr("Average runs by a hyperparameter, a glob, or what a (regular expression) captures")),
        choice("band", band, {"std", "sem", "range"}, Text::tr("What the band around a group's mean spans")),
        choice("histograms", histograms, {"ridges", "bands"}, Text::tr("How histograms are drawn")),
    };
}

bool drawsCurves(SeriesKind kind, const CurveOptions& options)
{
    return kind == SeriesKind::Scalar || kind == SeriesKind::PrCurve
        || (kind == SeriesKind::Histogram && options.histograms == HistogramStyle::Bands);
}

Field whereField(QString& condition)
{
    Field where =
        field("where", condition, "CONDITION",
              Text::tr("Only runs whose hyperparameters pass: 'lr < 0.01 and optimizer == \"adam\"'"));
    where.set = [&condition](const QStringList& items) {
        const RunCondition checked(items.value(0));
        condition = items.value(0);
    };
    return where;
}

Field deriveField(QStringList& definitions)
{
    Field derive = field("derive", definitions, "NAME=EXPRESSION",
                         Text::tr("Add a curve, such as 'ppl=exp({loss})'; may be repeated"));
    derive.set = [&definitions](const QStringList& items) {
        const DerivedCurves checked(items);
        definitions = items;
    };
    return derive;
}

Fields ChartSpec::fields()
{
    const Fields subject{
        field("tag", tags, "P", Text::tr("The tags to draw")),
        field("right-tag", rightTags, "P", Text::tr("Tags to draw against a second y axis")),
        field("run", runs, "P", Text::tr("Only these runs")),
        whereField(where),
        deriveField(derived),
    };
    const Fields view{
        field("x-range", zoom.x, "LO,HI", Text::tr("The range of the x axis; times are in seconds")),
        field("y-range", zoom.y, "LO,HI", Text::tr("The range of the y axis")),
        field("right-range", zoom.right, "LO,HI", Text::tr("The range of the second y axis")),
        field("step", step, "N",
              Text::tr("The step of an image, a PR curve or the outlined histogram; the nearest is taken")),
        field("colors", colors, "N,N,...", Text::tr("Each run's place in the palette, or its #rrggbb")),
        field("label", labels, "RUN=TEXT", Text::tr("Call a run by another name; may be repeated")),
    };
    return subject + options.fields() + view;
}

} // namespace tensorscope
