#pragma once

#include "views/common/Page.h"

namespace tensorscope {

class DensityPage : public Page {
    Q_OBJECT

public:
    explicit DensityPage(ViewContext& context);

    std::vector<FigureRecipe> figures(const Workspace& workspace) const override;

protected:
    void refresh() override;
};

/// Every figure that the workspace has on this page, without a widget: for `tensorscope export`.
std::vector<FigureRecipe> densityFigures(const Snapshot& snapshot, const Workspace& workspace);

} // namespace tensorscope
