#pragma once

#include "model/compare/CompareSpec.h"
#include "views/activations/ActivationOptions.h"
#include "views/common/Banner.h"
#include "views/common/Widgets.h"
#include "views/pages/Page.h"
#include "views/pages/compare/CompareOptions.h"
#include "views/pages/compare/PartingView.h"
#include "views/pages/compare/SidePicker.h"
#include "views/pages/compare/density/DensityPairView.h"
#include "views/pages/compare/drift/DriftView.h"
#include "views/pages/compare/tensors/ComparisonView.h"

namespace tensorscope {

/// Two checkpoints side by side, or all of a run's in the drift map.
class ComparePage : public Page {
    Q_OBJECT

public:
    explicit ComparePage(ViewContext& context);

    std::vector<FigureRecipe> figures(const Workspace& workspace) const override;
    void fit() override;
    bool copySelection() override;
    bool takeDroppedFile(const QString& path) override;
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

    SidePicker* m_pickerA = new SidePicker(context(), "A", &CompareSpec::a);
    SidePicker* m_pickerB = new SidePicker(context(), "B", &CompareSpec::b);
    QTabBar* m_views = nullptr;
    Banner* m_banner = new Banner;
    EmptyState* m_empty = new EmptyState;
    ComparisonView* m_comparison = new ComparisonView(context());
    DriftView* m_drift = new DriftView(context());
    DensityPairView* m_density = new DensityPairView(context());
    PartingView* m_parting = new PartingView(context());
    QStackedWidget* m_stack = stackOf({m_empty, m_comparison, m_drift, m_density, m_parting});
    ActivationOptions* m_activationOptions = new ActivationOptions(context(), *options(), m_parting->input());
    CompareOptions* m_options =
        new CompareOptions(context(), *options(), m_comparison->pairView(), *m_density);
    std::vector<Step> m_steps;
};

PageKind comparePage();

} // namespace tensorscope
