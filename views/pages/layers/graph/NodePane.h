#pragma once

#include "model/core/Feed.h"
#include "model/heatmap/ShownTensor.h"
#include "views/common/ViewContext.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/pages/layers/graph/NodeFacts.h"

class QTreeWidget;

namespace tensorscope {

/// Beside the graph, the chosen node: its weights with a picture of one, its inputs and consumers to walk
/// along, its attributes, and the name or the Python that fetches it. It is hidden while none is chosen.
class NodePane : public QWidget {
    Q_OBJECT

public:
    explicit NodePane(ViewContext& context);

    /// `describe` runs on a worker. Without `showsWeight`, a weight's picture waits for a click on its row.
    void display(std::function<NodeFacts(const Task&)> describe, bool showsWeight);
    void clear();

    const NodeFacts& facts() const { return m_facts; }
    void copyName();
    void copyScript();
    /// Turns to the Tensor page.
    void openWeight(const TensorAddress& weight);

signals:
    void walked(std::size_t node);

private:
    void setFacts(NodeFacts facts, bool showsWeight);
    void showWeight(const std::optional<TensorAddress>& weight);

    ViewContext& m_context;
    NodeFacts m_facts;
    QLabel* m_name = elidedHeading();
    QLabel* m_summary = elidedNote();
    QPushButton* m_copyScript = nullptr;
    QTreeWidget* m_rows;
    HeatmapPane* m_picture = new HeatmapPane(m_context.activity);
    std::optional<TensorAddress> m_weight;
    LatestJob m_factsJob{m_context.activity, tr("Searching the graph")};
    Feed<TensorChoice::Identity> m_weightFeed{m_context.activity, tr("Reading the weight")};
};

} // namespace tensorscope
