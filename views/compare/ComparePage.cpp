#include "views/compare/ComparePage.h"

namespace tensorscope {

ComparePage::ComparePage(ViewContext& context)
    : Page(context)
{
}

std::vector<FigureRecipe> ComparePage::figures(const Workspace& workspace) const
{
    return compareFigures(context().snapshot(), workspace);
}

void ComparePage::refresh() { }

std::vector<FigureRecipe> compareFigures(const Snapshot&, const Workspace&)
{
    return {};
}

void setCompareSide(Workspace&, CompareSide, const TensorAddress&, std::optional<Step>) { }

void explainChange(Workspace&, const Snapshot&, const RunAddress&, Step) { }

} // namespace tensorscope
