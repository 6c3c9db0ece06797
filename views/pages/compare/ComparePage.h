#pragma once

#include "model/compare/CompareSpec.h"
#include "views/activations/ActivationOptions.h"
#include "views/common/Banner.h"
#include "views/common/Widgets.h"
#include "views/pages/Page.h"
#include "views/pages/compare/CompareOptions.h"
#include "views/pages/compare/CopiesOffer.h"
#include "views/pages/compare/PartingView.h"
#include "views/pages/compare/SidePicker.h"
#include "views/pages/compare/density/DensityPairView.h"
#include "views/pages/compare/distances/DistancesView.h"
#include "views/pages/compare/drift/DriftView.h"
#include "views/pages/compare/tensors/ComparisonView.h"

namespace tensorscope {

/// Two or more checkpoints side by side, or all of a run's in the drift map.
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
    QWidget* makeHeader();
    void swapSides();
    void addSide();
    void showView(CompareSpec::View view, const std::vector<Side>& all,
                  const std::vector<SideChoice>& choices);
    void showEmpty(const QString& heading, const QString& hint);
    void showDriftProblems();

    SidePicker* m_pickerA = new SidePicker(context(), 0);
    SidePicker* m_pickerB = new SidePicker(context(), 1);
    QTabBar* m_views = nullptr;
    Banner* m_banner = new Banner;
    CopiesOffer* m_copies = new CopiesOffer(context());
    EmptyState* m_empty = new EmptyState;
    ComparisonView* m_comparison = new ComparisonView(context());
    DriftView* m_drift = new DriftView(context());
    DensityPairView* m_density = new DensityPairView(context());
    PartingView* m_parting = new PartingView(context());
    DistancesView* m_distances = new DistancesView(context());
    QStackedWidget* m_stack = stackOf({m_empty, m_comparison, m_drift, m_density, m_parting, m_distances});
    ActivationOptions* m_activationOptions = new ActivationOptions(context(), *options(), m_parting->input());
    CompareOptions* m_options = new CompareOptions(context(), *options(), m_comparison->pairView(),
                                                   *m_density, m_distances->heatmaps());
    std::vector<Step> m_steps;
};

PageKind comparePage();

} // namespace tensorscope
