#pragma once

#include "views/common/Page.h"

namespace tensorscope {

class CurvesPage : public Page {
    Q_OBJECT

public:
    explicit CurvesPage(ViewContext& context);

    std::vector<FigureRecipe> figures(const Workspace& workspace) const override;

protected:
    void refresh() override;
};

/// Every figure that the workspace has on this page, without a widget: for `tensorscope export`.
std::vector<FigureRecipe> curveFigures(const Snapshot& snapshot, const Workspace& workspace);

} // namespace tensorscope
