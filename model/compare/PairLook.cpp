#include "model/compare/PairLook.h"

namespace tensorscope {

Fields PairLook::fields()
{
    // These two would colour and order the tiles differently in each heatmap.
    Fields colors = heatmap.fields();
    std::erase_if(colors, [](const Field& one) { return one.name == "per-tile" || one.name == "sort"; });
    const Fields own{
        field("axes", framing.axes, "ROLES", Text::tr("A role or an index for each axis: 0,rows,cols,tiles")),
        field("zoom", framing.zoom, "X,Y,W,H", Text::tr("The cells in view")),
        field("mark", framing.mark, "INDEX", Text::tr("Outline this element")),
        windowOnly(field("framed-shape", framedShape, {}, {})),
    };
    return colors + own;
}

Framing PairLook::framingFor(const Shape& shape) const
{
    return !framedShape || framedShape == shape ? framing : Framing();
}

Framing& PairLook::framingToEdit(const Shape& shape)
{
    framing = framingFor(shape);
    framedShape = shape;
    return framing;
}

} // namespace tensorscope
