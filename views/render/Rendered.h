#pragma once

#include "model/core/Feed.h"
#include "model/nerf/DataSetReader.h"
#include "model/nerf/Viewpoint.h"
#include "views/plot/Figure.h"

// A field's picture, and how it differs from a photograph. All that loops over pixels is for workers.
namespace tensorscope::nerf {

struct RenderRequest {
    FieldPointer field;
    /// With a photograph, the picture takes that one's size in place of the camera's.
    Exposure exposure;
    /// Its path; empty for none.
    QString photograph;
    std::shared_ptr<const DataSetReader> dataSets;

    bool operator==(const RenderRequest&) const = default;
};

/// A render, held against a photograph of its size.
struct Likeness {
    QImage photograph;
    /// In differenceColors().
    QImage difference;
    double psnr = 0;
};

struct Rendered {
    QImage image;
    /// What the image will have once it is sharp.
    QSize size;
    /// False for the stages that lead up to the last.
    bool isSharp = true;
    std::optional<Likeness> likeness;
    /// Why there is no likeness, though a photograph was asked for.
    std::optional<Error> photographProblem;

    /// Such as `PSNR 31.2 dB at 800×800`; empty without a likeness.
    QString psnrText() const;
};

/// For the root mean square of a pixel's three errors. It is fixed, so that steps can be compared.
ColorScale differenceColors();

Rendered renderExactly(const RenderRequest& request, const Task& task);
/// The first picture that is worth a look: rough, unless the exact one is quick.
Rendered renderQuickly(const RenderRequest& request, const Task& task);

using RenderFeed = Feed<RenderRequest, Rendered>;
/// Shows a rough picture at once, and then ever sharper ones. It keeps the last few that it finished.
RenderFeed::Work renderRefinement();

/// Of the render alone.
Panel renderPanel(const Rendered& rendered);
/// Gives the figure a panel for the render; with a likeness, also for the photograph and the difference.
Figure renderedFigure(Figure figure, const Rendered& rendered);

} // namespace tensorscope::nerf
