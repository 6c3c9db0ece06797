#include "views/density/DensityPage.h"

namespace tensorscope {

DensityPage::DensityPage(ViewContext& context)
    : Page(context)
{
}

std::vector<FigureRecipe> DensityPage::figures(const Workspace& workspace) const
{
    return densityFigures(context().snapshot(), workspace);
}

void DensityPage::refresh() { }

std::vector<FigureRecipe> densityFigures(const Snapshot&, const Workspace&)
{
    return {};
}

} // namespace tensorscope
