#include "views/pages/PageKinds.h"

#include "model/compare/CompareSpec.h"
#include "model/compare/PairLook.h"
#include "model/curves/CurveSpec.h"
#include "model/nerf/DensitySpec.h"
#include "views/pages/compare/ComparePage.h"
#include "views/pages/curves/CurvesPage.h"
#include "views/pages/density/DensityPage.h"
#include "views/pages/layers/LayersPage.h"
#include "views/pages/tensor/TensorPage.h"

namespace tensorscope {
namespace {

template <class PageClass>
Page* makePage(ViewContext& context)
{
    return new PageClass(context);
}

template <class... Specs>
void checkSpec(const Workspace& workspace)
{
    (workspace.spec<Specs>(), ...);
}

} // namespace

const std::vector<PageKind>& pageKinds()
{
    static const std::vector<PageKind> kinds{
        {Text::tr("Curves"), Text::tr("Scalars, images, histograms and text over steps"),
         makePage<CurvesPage>, curveFigures, checkSpec<CurveSpec>},
        {Text::tr("Tensor"), Text::tr("Any tensor as a heatmap"), makePage<TensorPage>, tensorFigures,
         checkSpec<TensorSpec>},
        {Text::tr("Layers"), Text::tr("The layer table and the graph"), makePage<LayersPage>, layerFigures,
         checkSpec<LayersSpec>},
        {Text::tr("Density"), Text::tr("A NeRF's density, in slices and in 3D"), makePage<DensityPage>,
         densityFigures, checkSpec<DensitySpec>},
        {Text::tr("Compare"), Text::tr("Two checkpoints side by side"), makePage<ComparePage>, compareFigures,
         checkSpec<CompareSpec, PairLook>},
    };
    return kinds;
}

} // namespace tensorscope
