#include "model/projection/ProjectionSpec.h"

namespace tensorscope {

Fields ProjectionSpec::fields()
{
    return {
        choice("method", method.kind, {"pca", "umap"}, Text::tr("How the rows become points")),
        within({2, 3}, field("dimensions", method.dimensions, "2|3", Text::tr("Of the points"))),
        flag("normalize", method.normalizes,
             Text::tr("Give each row the length 1 first, so that only its direction counts")),
        within({2, 200}, field("neighbors", method.neighbours, "N",
                               Text::tr("How many rows UMAP takes to be near each"))),
        field("seed", method.seed, "N", Text::tr("Of UMAP's random choices")),
        field("labels", choices.labelTensor, "NAME",
              Text::tr("Take the labels from this tensor of the same run")),
        field("label-by", choices.labelBy, "COLUMN", Text::tr("The metadata that names the points")),
        field("color-by", choices.colorBy, "COLUMN", Text::tr("The metadata that colours them, or none")),
        field("find", choices.search, "TEXT", Text::tr("Bring out the points whose label holds this")),
        field("near", choices.near, "ROW",
              Text::tr("List the nearest rows by cosine to this one, given by its number or label")),
        within({1, 10'000}, field("count", nearCount, "N", Text::tr("How many of them"))),
        field("x-range", choices.x, "LO,HI", Text::tr("Zoom to these places")),
        field("y-range", choices.y, "LO,HI", Text::tr("The same, upwards")),
        field("camera", camera, "TURN,TILT,ZOOM",
              Text::tr("In 3D, move the camera from its first place, in degrees")),
        windowOnly(field("tensor", chosenFor, {}, {})),
        windowOnly(flag("unaligned", isUnaligned, {})),
    };
}

ProjectionSpec ProjectionSpec::forTensor(const QString& name) const
{
    ProjectionSpec spec = *this;
    if (!chosenFor.isEmpty() && chosenFor != name)
        spec.choices = {};
    spec.chosenFor = name;
    return spec;
}

} // namespace tensorscope
