#pragma once

#include "model/compare/CompareSpec.h"
#include "views/pages/Page.h"

class QStackedWidget;
class QTabBar;

namespace tensorscope {

class Banner;
class CompareOptions;
class ComparisonView;
class DensityPairView;
class DriftView;
class EmptyState;
class SidePicker;

/// Two checkpoints side by side, or all of a run's in the drift map.
class ComparePage : public Page {
    Q_OBJECT

public:
    explicit ComparePage(ViewContext& context);

    std::vector<FigureRecipe> figures(const Workspace& workspace) const override;
    void fit() override;
    bool copySelection() override;
    std::vector<Step> steps() const override { return m_steps; }
    std::optional<TensorAddress> shownAddress() const override;
    void forget() override;

protected:
    void refresh() override;
    void pause() override;

private:
    QLayout* makeHeader();
    void swapSides();
    void showView(CompareSpec::View view, const Sides& sides);
    void showEmpty(const QString& heading, const QString& hint);
    void showDriftProblems();

    SidePicker* m_pickerA;
    SidePicker* m_pickerB;
    QTabBar* m_views;
    Banner* m_banner;
    QStackedWidget* m_stack;
    EmptyState* m_empty;
    ComparisonView* m_comparison;
    DriftView* m_drift;
    DensityPairView* m_density;
    CompareOptions* m_options;
    std::vector<Step> m_steps;
};

/// Every figure that the workspace has on this page, without a widget: for `tensorscope export`.
std::vector<FigureRecipe> compareFigures(const Snapshot& snapshot, const Workspace& workspace);

PageKind comparePage();

} // namespace tensorscope
