#pragma once

#include "views/common/Page.h"

namespace tensorscope {

class ComparePage : public Page {
    Q_OBJECT

public:
    explicit ComparePage(ViewContext& context);

    std::vector<FigureRecipe> figures(const Workspace& workspace) const override;

protected:
    void refresh() override;
};

/// Every figure that the workspace has on this page, without a widget: for `tensorscope export`.
std::vector<FigureRecipe> compareFigures(const Snapshot& snapshot, const Workspace& workspace);

enum class CompareSide { A, B };

/// Makes a run, a part or one tensor a side of the comparison, at a step or else at its newest.
void setCompareSide(Workspace& workspace, CompareSide side, const TensorAddress& address,
                    std::optional<Step> step);
/// Turns to the Compare page, on the checkpoints either side of a step of that run of curves. Throws an
/// Error that says why, if there are none.
void explainChange(Workspace& workspace, const Snapshot& snapshot, const RunAddress& curves, Step step);

} // namespace tensorscope
