#include "views/pages/compare/tensors/PairPictures.h"

#include "model/core/Numbers.h"
#include "model/heatmap/ShownTensor.h"
#include "views/heatmap/HeatmapFigure.h"
#include "views/plot/Bars.h"

#include <numeric>

namespace tensorscope {
namespace {

constexpr int pairBuckets = 80;

HeatmapScenePointer differenceScene(const HeatmapPointer& heatmap, const HeatmapSpec& look, const Task& task)
{
    const HeatmapSpec centred{.colorMap = ColorMap::Diverging,
                              .scale = look.scale == ScaleKind::Linear ? ScaleKind::Linear
                                                                       : ScaleKind::SymmetricLog};
    const Interval values =
        look.percentile > 0 ? heatmap->percentileRange(look.percentile, task) : heatmap->statistics().range();
    const Statistics& statistics = heatmap->statistics();
    const QString note = statistics.zeros == statistics.count ? Text::tr("all 0") : QString();
    return makeHeatmapScene(heatmap, centred, "B − A", note, task,
                            scaleFor(values.isEmpty() ? Interval{0, 0} : values, centred));
}

/// Two steps of one run are told apart by the step alone, which leaves room in a narrow pane.
std::array<QString, 2> sideNotes(const Comparison& comparison)
{
    const QString& a = comparison.titleA;
    const QString& b = comparison.titleB;
    const bool areSteps =
        comparison.stepA != comparison.stepB && a.section(", ", 0, -2) == b.section(", ", 0, -2);
    if (areSteps)
        return {a.section(", ", -1), b.section(", ", -1)};
    return {a, b};
}

/// "mean 0.1, std 2, 3 NaN". `binned` of the values lie on the histogram's axis.
QString distributionText(const Statistics& statistics, std::int64_t binned)
{
    QStringList parts;
    if (statistics.finite() > 0) {
        parts << Text::tr("mean %1").arg(roundedText(double(statistics.mean), 3))
              << Text::tr("std %1").arg(roundedText(statistics.deviation(), 3));
    }
    if (statistics.nan > 0)
        parts << Text::tr("%1 NaN").arg(groupedText(statistics.nan));
    if (statistics.inf > 0)
        parts << Text::tr("%1 Inf").arg(groupedText(statistics.inf));
    if (binned < statistics.finite())
        parts << Text::tr("%1 off the axis").arg(groupedText(statistics.finite() - binned));
    return parts.join(", ");
}

} // namespace

HeatmapPointer sideHeatmap(const Tensor& tensor, const SideTensor& like,
                           const std::optional<Arrangement>& axes, const Task& task)
{
    const QString names = (like.name + like.aliases.join(' ')).toLower();
    TensorChoice::Loaded loaded;
    loaded.tensor = tensor;
    loaded.hints = {like.axisOrder, names.contains("weight") || names.contains("kernel"),
                    like.kind == SeriesKind::Image || like.tensor.dtype() == DType::UInt8};
    return std::make_shared<Heatmap>(arrange(loaded, {.axes = axes}, task), task);
}

ValueScale sharedScale(std::span<const HeatmapPointer> sides, const HeatmapSpec& look, const Task& task)
{
    Interval range;
    bool isOwn = look.range.has_value();
    for (const HeatmapPointer& side : sides) {
        if (!side)
            continue;
        isOwn |= side->arranged().channels() > 1;
        range.include(isOwn || look.percentile > 0 ? scaleFor(*side, look, task).range()
                                                   : side->statistics().range());
    }
    return isOwn ? ValueScale(range, look.scale) : scaleFor(range, look);
}

PairHeatmaps pairHeatmaps(const ComparedPair& pair, const std::optional<Arrangement>& axes, const Task& task)
{
    if (pair.error)
        throw Error(*pair.error);
    const bool hasOneShape = pair.a && pair.b && pair.status != PairStatus::Reshaped;
    PairHeatmaps heatmaps;
    const std::array sides{pair.a, pair.b};
    for (std::size_t index = 0; index < sides.size(); ++index) {
        const SideTensor* side = sides[index].get();
        if (side && !side->tensor.isNumeric())
            throw Error(Text::tr("%1 holds strings, which have no heatmap").arg(pair.name));
        if (!side || side->tensor.size() == 0)
            continue;
        const bool takesAxes = side->tensor.shape() == pair.either().tensor.shape();
        heatmaps[index] =
            sideHeatmap(side->tensor, hasOneShape ? *pair.a : *side, takesAxes ? axes : std::nullopt, task);
    }
    if (!heatmaps[0] && !heatmaps[1])
        throw Error(Text::tr("%1 has no values").arg(pair.name));
    if (hasOneShape)
        heatmaps[2] = sideHeatmap(differenceTensor(pair.a->tensor, pair.b->tensor), *pair.a, axes, task);
    return heatmaps;
}

PairScenes pairScenes(const PairHeatmaps& heatmaps, const Comparison& comparison, const CompareSpec& spec,
                      const HeatmapSpec& look, const Task& task)
{
    PairScenes scenes;
    if (spec.detail == CompareSpec::Detail::Histograms)
        return scenes;
    const ValueScale scale = sharedScale(std::span(heatmaps).first(2), look, task);
    // The lines of two vectors share their axis too.
    HeatmapSpec shared = look;
    if (look.scale == ScaleKind::Linear)
        shared.range = scale.range();
    const std::array<QString, 2> notes = sideNotes(comparison);
    for (const std::size_t side : {0, 1}) {
        if (!heatmaps[side])
            continue;
        HeatmapScene scene =
            *makeHeatmapScene(heatmaps[side], shared, side == 0 ? "A" : "B", notes[side], task, scale);
        scene.names = std::make_shared<NameSet>(QStringList{notes[0], notes[1]});
        scenes[side] = std::make_shared<HeatmapScene>(std::move(scene));
    }
    if (spec.detail == CompareSpec::Detail::Flip) {
        const std::size_t up = (spec.showsB && scenes[1]) || !scenes[0] ? 1 : 0;
        return {scenes[up]};
    }
    if (!heatmaps[2])
        return scenes;

    // The three share one row axis, and A has B's colour bar, unless it has NaNs of its own to explain, or
    // B has no bar.
    scenes[2] = differenceScene(heatmaps[2], look, task);
    const bool isAFinite = heatmaps[0]->statistics().finite() == heatmaps[0]->statistics().count;
    const bool hasBarOfB = heatmaps[1]->statistics().finite() > 0;
    for (std::size_t index = 0; index < scenes.size(); ++index) {
        auto trimmed = std::make_shared<HeatmapScene>(*scenes[index]);
        trimmed->showsColorBar = index > 0 || !isAFinite || !hasBarOfB;
        trimmed->showsLeftAxis =
            index == 0 || (heatmaps[index]->arranged().isLine() && (index == 2 || !shared.range));
        scenes[index] = std::move(trimmed);
    }
    return scenes;
}

std::array<QRectF, 3> pairAreas(const PairScenes& scenes, const QRectF& area)
{
    std::array<double, 3> margins{};
    double room = area.width();
    for (std::size_t index = 0; index < scenes.size(); ++index) {
        const QSizeF ample(1000, area.height());
        if (scenes[index])
            margins[index] =
                ample.width() - HeatmapFigure(scenes[index], ample, std::nullopt).geometry().room.width();
        room -= margins[index];
    }
    const auto shown = std::max<std::ptrdiff_t>(1, std::ssize(scenes) - std::ranges::count(scenes, nullptr));
    const double each = std::max(8.0, std::floor(room / double(shown)));

    std::array<QRectF, 3> areas;
    double left = area.left();
    for (std::size_t index = 0; index < scenes.size(); ++index) {
        if (scenes[index])
            areas[index] = {left, area.top(), margins[index] + each, area.height()};
        left += areas[index].width();
    }
    return areas;
}

QString pairNote(const ComparedPair& pair)
{
    QStringList notes{pair.shapesText()};
    if (pair.status != PairStatus::Changed || !pair.hasMeasures())
        notes << statusText(pair.status);
    else if (const std::optional<double> change = pair.difference->relativeL2())
        notes << Text::tr("relative change %1").arg(roundedText(*change, 3));
    if (pair.a && pair.b && pair.a->tensor.storedType() != pair.b->tensor.storedType())
        notes << pair.a->tensor.storedType() + " → " + pair.b->tensor.storedType();
    if (pair.isTransposed)
        notes << Text::tr("B transposed");
    return notes.join("  ·  ");
}

QString PairHistograms::describeAt(double fraction) const
{
    const double bucket = std::min(pairBuckets - 1.0, std::floor(fraction * pairBuckets));
    QString text = Text::tr("%1 to %2")
                       .arg(roundedText(range.at(bucket / pairBuckets)),
                            roundedText(range.at((bucket + 1) / pairBuckets)));
    for (const int side : {0, 1}) {
        if (!counts[side].empty())
            text += QString("   %1 %2")
                        .arg(side == 0 ? "A" : "B", groupedText(counts[side][std::size_t(bucket)]));
    }
    return text;
}

PairHistograms pairHistograms(const PairHeatmaps& heatmaps, const Comparison& comparison,
                              const HeatmapSpec& look, const Task& task)
{
    Interval values;
    for (const HeatmapPointer& side : {heatmaps[0], heatmaps[1]}) {
        if (side)
            values.include(look.percentile > 0 ? side->percentileRange(look.percentile, task)
                                               : side->statistics().range());
    }
    PairHistograms histograms{look.range.value_or(ValueScale(values).range())};
    const std::array<QString, 2> notes = sideNotes(comparison);
    for (const std::size_t side : {0, 1}) {
        if (!heatmaps[side])
            continue;
        histograms.counts[side] = heatmaps[side]->histogram(histograms.range, pairBuckets, task).counts;
        const std::int64_t binned =
            std::reduce(histograms.counts[side].begin(), histograms.counts[side].end());
        histograms.labels[side] = QString("%1  %2  ·  %3")
                                      .arg(side == 0 ? "A" : "B", notes[side],
                                           distributionText(heatmaps[side]->statistics(), binned));
    }
    return histograms;
}

void addHistograms(Figure& figure, const PairHistograms& histograms, const Theme& theme)
{
    std::int64_t tallest = 1;
    for (const int side : {0, 1}) {
        if (histograms.counts[side].empty())
            continue;
        tallest = std::max(tallest, std::ranges::max(histograms.counts[side]));
        figure.legend.push_back({histograms.labels[side], QPen(theme.runColor(side), 1.2),
                                 withAlpha(theme.runColor(side), 0.28)});
    }
    const ValueScale heights({0, double(tallest) * 1.05});
    const auto paint = [heights, sides = histograms.counts,
                        legend = figure.legend](QPainter& painter, const QRectF& area, const Theme&) {
        auto entry = legend.begin();
        for (const std::vector<std::int64_t>& counts : sides) {
            if (counts.empty())
                continue;
            painter.setPen(entry->pen);
            painter.setBrush(entry++->fill);
            painter.drawPolygon(barOutline(area, counts, heights.range().high));
        }
    };
    figure.panels.push_back({.x = {ValueScale(histograms.range), TickFormat::Number, Text::tr("value"), true},
                             .y = {heights, TickFormat::Steps, Text::tr("count"), true},
                             .paint = paint});
}

} // namespace tensorscope
