#include "views/layers/LayersPage.h"

namespace tensorscope {

LayersPage::LayersPage(ViewContext& context)
    : Page(context)
{
}

std::vector<FigureRecipe> LayersPage::figures(const Workspace& workspace) const
{
    return layerFigures(context().snapshot(), workspace);
}

void LayersPage::refresh() { }

std::vector<FigureRecipe> layerFigures(const Snapshot&, const Workspace&)
{
    return {};
}

} // namespace tensorscope
