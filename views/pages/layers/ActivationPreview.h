#pragma once

#include "model/core/Feed.h"
#include "model/heatmap/ShownTensor.h"
#include "views/common/ViewContext.h"
#include "views/heatmap/HeatmapPane.h"

namespace tensorscope {

/// The chosen layer's output, under the layer table. It is hidden until the model has an input.
class ActivationPreview : public QStackedWidget {
    Q_OBJECT

public:
    explicit ActivationPreview(ViewContext& context);

    /// None hides it.
    void display(const std::optional<TensorAddress>& part);
    void forget() { m_feed.forget(); }

private:
    ViewContext& m_context;
    HeatmapPane* m_pane = new HeatmapPane(m_context.activity);
    EmptyState* m_problem = new EmptyState;
    Feed<std::pair<TensorChoice::Identity, HeatmapSpec>> m_feed{m_context.activity, tr("Running the model")};
};

} // namespace tensorscope
