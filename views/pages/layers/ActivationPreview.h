#pragma once

#include "model/core/Feed.h"
#include "views/common/ViewContext.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/heatmap/TensorRecipe.h"

namespace tensorscope {

/// The chosen layer's output, under the layer table. A click on a channel or a head shows it alone, and
/// another all of them again. It is hidden until the model has an input.
class ActivationPreview : public QStackedWidget {
    Q_OBJECT

public:
    explicit ActivationPreview(ViewContext& context);

    /// None hides it.
    void display(const std::optional<TensorAddress>& part);
    void forget();
    void fit() { m_pane->setZoom(std::nullopt); }

    /// Nothing while no output is shown.
    std::optional<SettledChoice> settled() const;

signals:
    /// Null if there is none.
    void outputChanged(const tensorscope::Activation* output);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Shown {
        TensorChoice::Loaded loaded;
        HeatmapPointer heatmap;
    };

    void accept(const Result<std::shared_ptr<Shown>>& shown);
    void draw();
    void toggleChannel(const Cell& cell);

    ViewContext& m_context;
    HeatmapPane* m_pane = new HeatmapPane(m_context.activity);
    EmptyState* m_problem = new EmptyState;
    Feed<TensorChoice::Identity> m_runFeed{m_context.activity, tr("Running the model"),
                                           FeedPace::AfterDelivery};
    Feed<std::tuple<HeatmapPointer, HeatmapSpec, QSize>> m_sceneFeed{m_context.activity,
                                                                     tr("Drawing the heatmap")};
    std::shared_ptr<const Shown> m_shown;
};

/// The figure of that output: coloured as on the Tensor page, but whole.
std::vector<FigureRecipe> previewFigures(const Snapshot& snapshot, const Workspace& workspace,
                                         const TensorAddress& part,
                                         const std::optional<SettledChoice>& settled);

} // namespace tensorscope
