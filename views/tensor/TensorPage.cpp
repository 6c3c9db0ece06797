#include "views/tensor/TensorPage.h"

namespace tensorscope {

TensorPage::TensorPage(ViewContext& context)
    : Page(context)
{
}

std::vector<FigureRecipe> TensorPage::figures(const Workspace& workspace) const
{
    return tensorFigures(context().snapshot(), workspace);
}

void TensorPage::refresh() { }

std::vector<FigureRecipe> tensorFigures(const Snapshot&, const Workspace&)
{
    return {};
}

} // namespace tensorscope
