#include "views/curves/CurvesPage.h"

namespace tensorscope {

CurvesPage::CurvesPage(ViewContext& context)
    : Page(context)
{
}

std::vector<FigureRecipe> CurvesPage::figures(const Workspace& workspace) const
{
    return curveFigures(context().snapshot(), workspace);
}

void CurvesPage::refresh() { }

std::vector<FigureRecipe> curveFigures(const Snapshot&, const Workspace&)
{
    return {};
}

} // namespace tensorscope
