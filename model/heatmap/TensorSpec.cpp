#include "model/heatmap/TensorSpec.h"

#include "model/heatmap/StepTrace.h"

namespace tensorscope {

Fields ActivationSpec::fields()
{
    return {
        field("input", input, "FILE", Text::tr("The model's input: an array, or a PNG or JPEG picture")),
        field("text", text, "WORDS", Text::tr("A language model's input, in place of --input")),
        field("layer", layer, "NAME", Text::tr("The layer or graph node whose output is wanted")),
        choice(
            "scaling", scaling, {"auto", "unit", "signed", "raw"},
            Text::tr(
                "A picture's values become what the model says (else 0 to 1), 0 to 1, -1 to 1, or 0 to 255")),
        field("feed", feeds, "NAME=VALUE",
              Text::tr("A further input: a number, numbers between commas, or a file")),
        choice("architecture", architecture, {"none", "resnet"},
               Text::tr("Run a bare state dict as torchvision's ResNet, ResNeXt or wide ResNet")),
    };
}

Fields TensorSpec::pictureFields()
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
    };
    return heatmap.fields() + own;
}

Fields TensorSpec::fields()
{
    return pictureFields() + activation.fields();
}

Framing TensorSpec::framingFor(const Shape& shape) const
{
    return !framedShape || *framedShape == shape ? framing : Framing();
}

} // namespace tensorscope
