#include "model/heatmap/TensorSpec.h"

#include "model/heatmap/StepTrace.h"

#include <algorithm>

namespace tensorscope {
namespace {

QStringList viewNames()
{
    return {"heatmap", "spectrum", "projection", "mesh"};
}

} // namespace

template <>
QString Spelling<TensorView>::write(const TensorView& value)
{
    return viewNames()[int(value)];
}

template <>
TensorView Spelling<TensorView>::read(const QString& text)
{
    return TensorView(readChoice(text, viewNames()));
}

Fields TensorSpec::fields()
{
    const Fields own{
        field("slice", framing.slice, "S", Text::tr("A NumPy index, such as 0,:,:,3")),
        field("axes", framing.axes, "ROLES",
              Text::tr("For each axis: rows, cols, tiles, rgb, mean, max, norm, or an index")),
        field("zoom", framing.zoom, "X,Y,W,H", Text::tr("Show this box, measured in cells")),
        field("mark", framing.mark, "INDEX", Text::tr("Outline this element")),
        field("over-steps", trace, traceNames().join('|'),
              Text::tr("Plot that statistic, or the marked cell, over steps")),
        windowOnly(field("shape", framedShape, {}, {})),
        windowOnly(flag("table", showsTable, {})),
        windowOnly(field("view", view, {}, {})),
    };
    return heatmap.fields() + own;
}

void Framing::toggleMark(const Shape& index)
{
    mark = mark == index ? std::nullopt : std::optional(index);
}

void Framing::rearrange(const Arrangement& before, const Arrangement& after)
{
    if (!std::ranges::equal(before, after, {}, &AxisUse::role, &AxisUse::role))
        zoom.reset();
    axes = after;
}

Framing TensorSpec::framingFor(const Shape& shape) const
{
    return !framedShape || *framedShape == shape ? framing : Framing();
}

} // namespace tensorscope
