#pragma once

#include "model/core/Feed.h"
#include "model/heatmap/ShownTensor.h"
#include "views/common/ViewContext.h"

#include <QStackedWidget>

namespace tensorscope {

class EmptyState;
class HeatmapPane;

/// The chosen layer's output, under the layer table. It is hidden until the model has an input.
class ActivationPreview : public QStackedWidget {
    Q_OBJECT

public:
    explicit ActivationPreview(ViewContext& context, QWidget* parent = nullptr);

    /// None hides it.
    void display(const std::optional<TensorAddress>& part);
    void forget();

private:
    ViewContext& m_context;
    HeatmapPane* m_pane;
    EmptyState* m_problem;
    Feed<std::pair<TensorChoice::Identity, HeatmapSpec>> m_feed;
};

} // namespace tensorscope
