#pragma once

#include "model/core/Feed.h"
#include "views/common/Banner.h"
#include "views/pages/Page.h"
#include "views/pages/curves/CardGrid.h"
#include "views/pages/curves/CurveControls.h"
#include "views/pages/curves/CurveRecipes.h"
#include "views/pages/curves/PageState.h"
#include "views/pages/curves/sweep/SweepPane.h"

namespace tensorscope {

/// All that the runs have logged: a card for each tag, and the table of runs.
class CurvesPage : public Page {
    Q_OBJECT

public:
    explicit CurvesPage(ViewContext& context);
    ~CurvesPage() override;

    std::vector<FigureRecipe> figures(const Workspace& workspace) const override;
    void fit() override;
    bool copySelection() override;
    std::vector<Step> steps() const override;
    std::optional<TensorAddress> shownAddress() const override;
    void forget() override;

protected:
    void refresh() override;
    void pause() override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLayout* makeBar();
    void refreshHparams();
    void refreshIndex();
    void refreshBar();
    void refreshSections();
    void refreshEmptyState();
    void revealSelection();
    /// The card that the keys and the export are for: the one last touched, or else the first in view.
    const Card* currentCard() const;

    PageState m_state;
    QTabBar* m_tabs = nullptr;
    QLineEdit* m_tagFilter = nullptr;
    QLineEdit* m_runFilter = nullptr;
    Banner* m_problem = new Banner;
    SweepPane* m_sweep = new SweepPane(m_state);
    CardGrid* m_grid = new CardGrid(m_state);
    EmptyState* m_empty = new EmptyState;
    CurveControls* m_controls = new CurveControls(m_state, *options());

    using RunsAndWords = std::pair<std::shared_ptr<const ShownRuns>, QStringList>;
    Feed<RunsAndWords> m_indexFeed{context().activity, tr("Listing tags"), FeedPace::AfterDelivery};
    Feed<RunsAndWords> m_hparamFeed{context().activity, tr("Listing hyperparameters"),
                                    FeedPace::AfterDelivery};
    /// What the grid's sections were made from.
    std::shared_ptr<const CardIndex> m_sectionsIndex;
    CurveSpec m_sectionsSpec;
    std::optional<TensorAddress> m_shownAddress;
};

PageKind curvesPage();

} // namespace tensorscope
