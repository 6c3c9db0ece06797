#pragma once

#include "model/core/Feed.h"
#include "model/heatmap/Extremum.h"
#include "model/heatmap/ShownTensor.h"
#include "views/activations/ActivationOptions.h"
#include "views/common/Banner.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/heatmap/TracePane.h"
#include "views/pages/Page.h"
#include "views/pages/tensor/StepView.h"
#include "views/pages/tensor/TensorOptions.h"
#include "views/pages/tensor/ValueTable.h"

namespace tensorscope {

/// One tensor at the cursor's step. Its work is a chain of jobs, each redone only when what it reads
/// changes: load and summarise the tensor, then colour it; statistics and the trace follow behind.
/// Shown as anything but a heatmap or a table, it is only loaded, and handed to a StepView.
class TensorPage : public Page {
    Q_OBJECT

public:
    explicit TensorPage(ViewContext& context);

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
    struct Shown {
        TensorChoice::Identity identity;
        std::shared_ptr<const TensorChoice::Loaded> loaded;
        TensorView view = TensorView::Heatmap;

        Framing framing;
        /// Null if `problem` says why, and for a StepView.
        std::shared_ptr<const ArrangedTensor> arranged;
        /// Null for strings too.
        HeatmapPointer heatmap;
        std::optional<Error> problem;
    };
    using LoadKey = std::tuple<TensorChoice::Identity, QString, std::optional<Arrangement>,
                               std::optional<Shape>, std::optional<TensorView>>;
    using TraceKey = std::tuple<TensorChoice::Identity, std::size_t, QString, QString, std::optional<Shape>>;

    void load(const TensorChoice& choice, const TensorSpec& spec);
    void accept(Result<Shown> shown);
    void followModel(const std::optional<TensorChoice>& choice);
    void display(const TensorSpec& spec);
    void showStepView(TensorView view);
    std::optional<TensorStep> shownStep(const Workspace& workspace) const;
    void measure();
    void trace(const TensorChoice& choice, const TensorSpec& spec);
    void goTo(Extremum extremum);
    void editFraming(const std::function<void(Framing&)>& change);
    void fillMenu(QMenu& menu, QPoint position);

    Banner* m_banner = new Banner;
    EmptyState* m_empty = new EmptyState;
    HeatmapPane* m_pane = new HeatmapPane(context().activity);
    ValueTable* m_table = new ValueTable(context().activity);
    QStackedWidget* m_stack = stackOf({m_empty, m_pane, m_table});
    TracePane* m_tracePane = new TracePane(context().activity);
    InputBar* m_input = new InputBar(context());
    ActivationOptions* m_activationOptions = new ActivationOptions(context(), *options(), *m_input);
    TensorOptions* m_options = new TensorOptions(context(), *options());
    /// Each is made when it is first shown.
    std::map<TensorView, StepView*> m_stepViews;
    StepView* m_stepView = nullptr;

    Feed<LoadKey> m_loadFeed{context().activity, tr("Reading the tensor")};
    Feed<std::pair<HeatmapPointer, HeatmapSpec>> m_sceneFeed{context().activity,
                                                             tr("Finding the colour range")};
    LatestJob m_measureJob{context().activity, tr("Working out statistics")};
    Feed<TraceKey> m_traceFeed{context().activity, tr("Reading every step")};
    LatestJob m_extremumJob{context().activity, tr("Searching the tensor")};
    std::optional<Shown> m_shown;
    std::optional<std::pair<std::shared_ptr<const TensorChoice::Loaded>, Statistics>> m_statistics;
    std::vector<Step> m_steps;
};

PageKind tensorPage();

} // namespace tensorscope
