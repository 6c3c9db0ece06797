#include "model/curves/chart/ChartPicture.h"

#include "model/core/Parallel.h"

#include <algorithm>
#include <array>
#include <set>

namespace tensorscope {
namespace {

/// `fraction` of the way from one value to another, as an axis spreads them.
double interpolated(double from, double to, double fraction, bool isLog)
{
    return isLog ? std::exp(std::lerp(std::log(from), std::log(to), fraction))
                 : from + fraction * (to - from);
}

ValueScale fixedScale(Interval range, bool isLog)
{
    if (isLog && range.low <= 0)
        throw Error(Text::tr("the range of a logarithmic axis must lie above 0"));
    if (!(range.size() > 1e-200 && range.size() < 1e200))
        throw Error(Text::tr("an axis cannot show a range that is so wide or so narrow"));
    return ValueScale(range, logIf(isLog));
}

ValueScale fittedX(const ChartCurves& chart, bool isLog)
{
    Interval data;
    for (const ChartCurve& entry : chart.curves)
        data.include(placeable(entry.curve->x.extent(), isLog));
    // A lone step or moment is no measure of how much to show around it.
    if (data.size() == 0 && !isLog && std::abs(data.low) < 1e15)
        return ValueScale({data.low - 1, data.high + 1});
    return ValueScale::around(data, isLog, 0.015);
}

/// Each piece that was left behind, from the point at which it branched off.
std::vector<Segment> supersededBranches(const Lineage& lineage)
{
    std::vector<Segment> branches = lineage.superseded;
    for (Segment& branch : branches) {
        const bool isResumption =
            std::ranges::binary_search(lineage.resumptions, branch.first, {}, &Lineage::Resumption::position);
        if (branch.first > 0 && !isResumption)
            --branch.first;
    }
    return branches;
}

void placeDropouts(DrawnCurve& drawn, const TraceRequest& request)
{
    const Curve& curve = *drawn.curve;
    int lastColumn = -1;
    for (const std::size_t position : curve.dropouts) {
        const double x = curve.x.at(position);
        if (!request.x.range().contains(x))
            continue;
        const int column = int(request.x.fractionOf(x) * request.columns);
        if (std::exchange(lastColumn, column) == column)
            drawn.dropouts.pop_back();
        const Curve::Band& band = curve.bands.front();
        drawn.dropouts.push_back(
            {x, {band.low.at(position), band.high.at(position)}, int(curve.counts.at(position + 1))});
    }
}

/// Gives whether some points have no x.
bool traceCurve(DrawnCurve& drawn, TraceRequest request, XKind xKind, const Task& task)
{
    const Curve& curve = *drawn.curve;
    bool hasUnplaced = false;
    const auto marked = [&](Trace trace) {
        drawn.marks.insert(drawn.marks.end(), trace.marks.begin(), trace.marks.end());
        hasUnplaced |= trace.hasUnplaced;
        return std::move(trace.path);
    };
    drawn.superseded =
        marked(traceOf(curve.x, curve.values, supersededBranches(curve.lineage), request, task));

    // In time, the pieces of a resumed run do not meet.
    request.joinsPieces = xKind == XKind::Steps || xKind == XKind::Tag;
    const std::vector<Segment>& pieces = curve.lineage.current;
    drawn.line = marked(traceOf(curve.x, curve.values, pieces, request, task));
    if (!curve.smoothed.isEmpty())
        drawn.raw = std::exchange(drawn.line, traceOf(curve.x, curve.smoothed, pieces, request, task).path);
    // A mean passes over what is not finite, but the chart must not.
    for (const CurvePointer& member : curve.members) {
        const Extent extent = member->values.extent();
        if (extent.hasNan || extent.hasPositiveInf || extent.hasNegativeInf)
            marked(traceOf(member->x, member->values, member->lineage.current, request, task));
    }

    placeDropouts(drawn, request);
    request.isLogY = false;
    for (const Curve::Band& band : curve.bands) {
        request.keep = TraceRequest::Keep::Lowest;
        Path low = traceOf(curve.x, band.low, pieces, request, task).path;
        request.keep = TraceRequest::Keep::Highest;
        drawn.bands.push_back({std::move(low), traceOf(curve.x, band.high, pieces, request, task).path});
    }
    return hasUnplaced;
}

template <class Visit>
void forEachPath(const DrawnCurve& drawn, Visit visit)
{
    for (const Path* path : {&drawn.line, &drawn.raw, &drawn.superseded})
        visit(*path);
    for (const DrawnCurve::Band& band : drawn.bands) {
        visit(band.low);
        visit(band.high);
    }
}

/// The heights that the path reaches in view, also where a line only passes through.
Interval reachOf(const Path& path, const ValueScale& x, bool isLog)
{
    Interval reach;
    const auto include = [&](double y) {
        if (!isLog || y > 0)
            reach.include(y);
    };
    const Interval view = x.range();
    bool wasWithin = false;
    for (std::size_t index = 0; index < path.vertices.size(); ++index) {
        const Vertex& to = path.vertices[index];
        const bool isWithin = view.contains(to.x);
        if (isWithin)
            include(to.y);
        if ((std::exchange(wasWithin, isWithin) && isWithin) || index == 0 || to.startsLine)
            continue;
        const Vertex& from = path.vertices[index - 1];
        for (const double edge : {view.low, view.high}) {
            if ((from.x < edge) == (to.x < edge))
                continue;
            const Interval ends =
                x.isLog() ? Interval{std::log(from.x), std::log(to.x)} : Interval{from.x, to.x};
            const double way = ends.fractionOf(x.isLog() ? std::log(edge) : edge);
            include(interpolated(from.y, to.y, way, isLog && from.y > 0 && to.y > 0));
        }
    }
    return reach;
}

/// The positions from the first point in view to the last.
Segment stretchInView(const ColumnChain& x, Interval view)
{
    const auto end = [&](bool isFront) {
        Segment segment{0, x.size()};
        while (segment.last - segment.first > 1) {
            const auto [front, back] = halvesOf(segment);
            const Interval near = x.extent(isFront ? front : back).finite;
            const bool isInView = near.low <= view.high && near.high >= view.low;
            segment = isInView == isFront ? front : back;
        }
        return segment.first;
    };
    const auto [first, last] = std::minmax({end(true), end(false)});
    return {first, last + 1};
}

/// The middle nine tenths of the values in view, and half as much again on each side.
Interval bulkOf(const Curve& curve, const ValueScale& x, bool isLog)
{
    constexpr std::size_t mostLookedAt = 1001;
    const Segment stretch = stretchInView(curve.x, x.range());
    const std::size_t length = stretch.last - stretch.first;
    const std::size_t count = std::min(length, mostLookedAt);
    std::vector<double> values;
    for (std::size_t index = 0; index < count; ++index) {
        // The squared term keeps the picks from falling in with a period of the data.
        const std::size_t position =
            stretch.first + index * length / count + index * index % (length / count);
        const double value = curve.values.at(position);
        if (std::isfinite(value) && (!isLog || value > 0))
            values.push_back(value);
    }
    if (values.empty())
        return {};
    std::ranges::sort(values);
    const std::size_t skipped = values.size() < 8 ? 0 : std::max<std::size_t>(1, values.size() / 20);
    const double low = values[skipped];
    const double high = values[values.size() - 1 - skipped];
    return {std::min(interpolated(low, high, -0.5, isLog), low),
            std::max(interpolated(low, high, 1.5, isLog), high)};
}

void markCutOff(DrawnCurve& drawn, const ValueScale& x, const ValueScale& y)
{
    forEachPath(drawn, [&](const Path& path) {
        for (const Vertex& vertex : path.vertices) {
            if (!y.range().contains(vertex.y) && y.canPlace(vertex.y) && x.range().contains(vertex.x)
                && !path.isCloud)
                drawn.marks.push_back(
                    {vertex.y > y.range().high ? Mark::Kind::Above : Mark::Kind::Below, vertex.x});
        }
    });
}

/// Each run has its say, so that a short run far from a long one is not taken for outliers.
Interval heightsToShow(const DrawnCurve& drawn, const ValueScale& x, const CurveOptions& options)
{
    Interval reach;
    forEachPath(drawn, [&](const Path& path) { reach.include(reachOf(path, x, options.isLogY)); });
    if (options.ignoresOutliers) {
        const Interval bulk = bulkOf(*drawn.curve, x, options.isLogY);
        const Interval both{std::max(reach.low, bulk.low), std::min(reach.high, bulk.high)};
        reach = both.isEmpty() ? reach : both;
    }
    return reach;
}

ValueScale fittedY(ChartPicture& picture, bool isOnRight, const CurveOptions& options)
{
    Interval data;
    for (const DrawnCurve& drawn : picture.curves) {
        if (drawn.isOnRight != isOnRight)
            continue;
        data.include(drawn.reach);
    }
    const ValueScale scale = ValueScale::around(data, options.isLogY, 0.06);
    for (DrawnCurve& drawn : picture.curves) {
        if (drawn.isOnRight == isOnRight
            && (options.ignoresOutliers || scale.range().low > data.low || scale.range().high < data.high))
            markCutOff(drawn, picture.x, scale);
    }
    return scale;
}

QString xLabelOf(const ChartCurves& chart, const CurveOptions& options)
{
    const auto countsEpochs = [](const ChartCurve& entry) {
        return entry.curve->series.unit() == StepUnit::Epochs;
    };
    switch (options.xKind()) {
    case XKind::RelativeTime:
        return Text::tr("time since the run began");
    case XKind::WallTime:
        return Text::tr("wall time");
    case XKind::Tag:
        return options.xTag();
    case XKind::Steps:
        break;
    }
    if (std::ranges::none_of(chart.curves, countsEpochs))
        return Text::tr("step");
    return std::ranges::all_of(chart.curves, countsEpochs) ? Text::tr("epoch") : Text::tr("step or epoch");
}

QString markKey(Mark::Kind kind)
{
    const QStringList keys{Text::tr("× NaN"),
                           Text::tr("▲ +Inf"),
                           Text::tr("▼ −Inf"),
                           Text::tr("○ zero or negative"),
                           Text::tr("△ above the range"),
                           Text::tr("▽ below the range"),
                           Text::tr("◁ x is zero or negative")};
    return keys[int(kind)];
}

QStringList keyOf(const ChartPicture& picture)
{
    std::set<Mark::Kind> kinds;
    bool hasSuperseded = false;
    bool hasCloud = false;
    for (const DrawnCurve& drawn : picture.curves) {
        for (const Mark& mark : drawn.marks)
            kinds.insert(mark.kind);
        hasSuperseded |= !reachOf(drawn.superseded, picture.x, picture.y.isLog()).isEmpty();
        hasCloud |= drawn.line.isCloud;
    }
    QStringList key;
    std::ranges::transform(kinds, std::back_inserter(key), markKey);
    if (hasSuperseded)
        key << Text::tr("faint branch: superseded by a restart");
    if (std::ranges::any_of(picture.curves, [](const DrawnCurve& drawn) { return !drawn.dropouts.empty(); }))
        key << Text::tr("bar across a band: a run drops out, and n remain");
    if (hasCloud)
        key << Text::tr("points are not joined, as x goes to and fro");
    return key;
}

bool standsForNonFinite(Mark::Kind kind)
{
    return kind == Mark::Kind::Nan || kind == Mark::Kind::PositiveInf || kind == Mark::Kind::NegativeInf;
}

/// Each curve takes the first row in which its marks meet no others. The last row takes all the rest.
void assignMarkRows(ChartPicture& picture)
{
    // In fractions of the chart's width.
    constexpr double clearance = 0.03;
    std::array<Interval, 4> taken;
    for (DrawnCurve& drawn : picture.curves) {
        Interval reach;
        for (const Mark& mark : drawn.marks) {
            if (standsForNonFinite(mark.kind))
                reach.include(picture.x.fractionOf(mark.place));
        }
        const auto isClear = [&](const Interval& row) {
            return reach.low > row.high + clearance || reach.high < row.low - clearance;
        };
        if (reach.isEmpty())
            continue;
        drawn.markRow = int(std::find_if(taken.begin(), taken.end() - 1, isClear) - taken.begin());
        taken[drawn.markRow].include(reach);
    }
}

} // namespace

double DrawnCurve::markOffset(Mark::Kind kind) const
{
    constexpr double rowPitch = 10;
    return standsForNonFinite(kind) ? markRow * rowPitch : 0;
}

int ChartPicture::trendOf(const QString& tag) const
{
    int trend = 0;
    for (const DrawnCurve& drawn : curves)
        trend += drawn.tag == tag ? drawn.curve->trend : 0;
    return trend;
}

ChartPicture chartPicture(const ChartCurves& curves, const ChartSpec& spec, int columns, const Task& task)
{
    const bool isPrCurve = curves.kind == SeriesKind::PrCurve;
    const CurveOptions& options = spec.options;
    ChartPicture picture{.kind = curves.kind,
                         .xKind = isPrCurve ? XKind::Tag : options.xKind(),
                         .xLabel = isPrCurve ? Text::tr("recall") : xLabelOf(curves, options),
                         .yLabel = isPrCurve ? Text::tr("precision") : spec.tags.join(", "),
                         .rightLabel = spec.rightTags.join(", "),
                         .names = curves.names};
    Zoom zoom = spec.zoom;
    if (isPrCurve && !options.isLogX && !options.isLogY) {
        zoom.x = zoom.x.value_or(Interval{-0.02, 1.02});
        zoom.y = zoom.y.value_or(Interval{-0.03, 1.03});
    }
    picture.x = zoom.x ? fixedScale(*zoom.x, options.isLogX) : fittedX(curves, options.isLogX);
    if (zoom.y)
        picture.y = fixedScale(*zoom.y, options.isLogY);
    if (zoom.right && !spec.rightTags.isEmpty())
        picture.right = fixedScale(*zoom.right, options.isLogY);

    picture.curves.reserve(curves.curves.size());
    for (const ChartCurve& entry : curves.curves)
        picture.curves.push_back({entry});
    std::atomic<int> unplacedCurves = 0;
    parallelFor(std::ssize(picture.curves), task, [&](std::int64_t index) {
        DrawnCurve& drawn = picture.curves[index];
        const TraceRequest request{picture.x, std::max(columns, 1), options.isLogY,
                                   drawn.isOnRight ? zoom.right : zoom.y};
        if (traceCurve(drawn, request, picture.xKind, task))
            ++unplacedCurves;
        // Here, its vertices are still in the cache.
        if (!request.y)
            drawn.reach = heightsToShow(drawn, picture.x, options);
    });

    if (!zoom.y)
        picture.y = fittedY(picture, false, options);
    if (!zoom.right && !spec.rightTags.isEmpty())
        picture.right = fittedY(picture, true, options);

    assignMarkRows(picture);
    picture.notes = keyOf(picture) + curves.notes;
    if (unplacedCurves > 0) {
        const QString lacking = picture.xKind == XKind::Tag ? picture.xLabel : Text::tr("time");
        picture.notes << Text::tr("points with no %1 are not drawn").arg(lacking);
    }
    return picture;
}

} // namespace tensorscope
