#pragma once

#include "model/heatmap/TensorStep.h"
#include "views/common/OptionsPanel.h"
#include "views/common/ViewContext.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

/// A way of showing a tensor other than as a heatmap. It adds its rows to the page's panel.
class StepView : public QStackedWidget {
    Q_OBJECT

public:
    StepView(ViewContext& context, OptionsPanel& panel);

    /// Follows the workspace too. The tensor has been loaded.
    virtual void display(const TensorStep& tensor) = 0;
    /// Stops its work, and forgets what it last asked for.
    virtual void forget() = 0;
    virtual void fit() { }
    /// As `workspace` would have it, with what this view has computed already.
    virtual FigureRecipe recipe(const TensorStep& tensor, const Workspace& workspace) const = 0;

    /// When another view takes its place.
    void hideRows() { m_panel.setRowsVisible(m_rows, false); }

protected:
    /// In place of the picture.
    void showProblem(const Error& error, const QString& heading);

    ViewContext& m_context;
    OptionsPanel& m_panel;
    QWidgetList m_rows;

private:
    EmptyState* m_problem = new EmptyState;
};

StepView* makeStepView(TensorView view, ViewContext& context, OptionsPanel& panel);
/// The same as such a view's, without a widget. The tensor has been loaded.
FigureRecipe stepViewRecipe(TensorView view, const TensorStep& tensor, const Workspace& workspace);

} // namespace tensorscope
