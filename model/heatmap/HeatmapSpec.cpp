#include "model/heatmap/HeatmapSpec.h"

#include "model/core/Numbers.h"

namespace tensorscope {

template <>
QString Spelling<QRectF>::write(const QRectF& value)
{
    return QStringList{exactText(value.x()), exactText(value.y()), exactText(value.width()),
                       exactText(value.height())}
        .join(',');
}

template <>
QRectF Spelling<QRectF>::read(const QString& text)
{
    const std::vector<double> numbers = readNumberList(text);
    if (numbers.size() != 4 || numbers[2] <= 0 || numbers[3] <= 0)
        throw Error(Text::tr("\"%1\" is no box: write X,Y,W,H with a positive width and height").arg(text));
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

Fields HeatmapSpec::fields()
{
    return {
        choice("colormap", colorMap, colorMapNames(),
               Text::tr("auto is diverging for signed data, else viridis")),
        choice("scale", scale, scaleKindNames(), Text::tr("The colour scale")),
        field("range", range, "LO,HI", Text::tr("The values at the ends of the colour bar")),
        within({0, 49}, field("percentile", percentile, "P",
                              Text::tr("Take the range from the Pth to the (100-P)th percentile"))),
        flag("per-tile", isPerTile, Text::tr("Give each tile a range of its own")),
        choice("sort", order, {"index", "mean", "max", "std", "norm", "zeros", "nonfinite"},
               Text::tr("The order of the tiles")),
    };
}

ValueScale scaleFor(Interval values, const HeatmapSpec& spec)
{
    const bool diverges = resolvedMap(spec.colorMap, values) == ColorMap::Diverging;
    if (!diverges || spec.scale == ScaleKind::Log || values.isEmpty())
        return ValueScale(values, spec.scale);
    const double reach = std::max(-values.low, values.high);
    return ValueScale(reach > 0 ? Interval{-reach, reach} : Interval{-1, 1}, spec.scale);
}

ValueScale scaleFor(const Heatmap& heatmap, const HeatmapSpec& spec, const Task& task)
{
    if (spec.range)
        return ValueScale(*spec.range, spec.scale);
    const Interval values =
        spec.percentile > 0 ? heatmap.percentileRange(spec.percentile, task) : heatmap.statistics().range();
    if (heatmap.arranged().channels() == 1)
        return scaleFor(values, spec);

    // A picture keeps its own brightness.
    const bool isBytes = heatmap.arranged().tensor().dtype() == DType::UInt8;
    if (spec.percentile == 0 && values.low >= 0 && (isBytes || values.high <= 1))
        return ValueScale({0, isBytes ? 255.0 : 1.0}, spec.scale);
    return ValueScale(values, spec.scale);
}

} // namespace tensorscope
