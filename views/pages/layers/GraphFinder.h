#pragma once

#include "model/core/Feed.h"
#include "model/graph/Graph.h"
#include "model/graph/GraphSearch.h"
#include "views/common/Tables.h"
#include "views/common/ViewContext.h"
#include "views/common/Widgets.h"

#include <QWidget>

class QListWidget;

namespace tensorscope {

/// For the user who never named a tensor: the nodes that pass the filter, and for the chosen one its
/// inputs and consumers to walk along, and the name or the Python that fetches it.
class GraphFinder : public QWidget {
    Q_OBJECT

public:
    explicit GraphFinder(ViewContext& context);

    void display(std::shared_ptr<const Graph> graph, const NodeFilter& filter);
    /// The chosen node's fetch name. False if none is chosen.
    bool copyName();

signals:
    void nodeClicked(const QString& name);
    void nodeActivated(const QString& name);
    void upToAsked(const QString& name);
    /// "12 of 340 nodes"
    void counted(const QString& text);

private:
    QWidget* makeDetails();
    void choose(std::optional<std::size_t> node);
    void walkTo(std::size_t node);
    void copyScript();
    void fillMenu(QMenu& menu, QPoint position);
    const Node& nodeAt(int row) const { return m_graph->nodes[m_listed[row]]; }

    ViewContext& m_context;
    std::shared_ptr<const Graph> m_graph;
    /// The rows' nodes, ascending.
    std::vector<std::size_t> m_listed;
    TextTable* m_view =
        new TextTable(tr("Graph nodes"), {tr("Fetch as"), tr("Op"), tr("Output"), tr("Inputs")});
    QWidget* m_details = nullptr;
    QLabel* m_chosenName = elidedHeading();
    QPushButton* m_copyScript = nullptr;
    QListWidget* m_inputs = nullptr;
    QListWidget* m_consumers = nullptr;
    Feed<std::tuple<std::shared_ptr<const Graph>, QString, QString, bool>> m_findFeed{
        m_context.activity, tr("Searching the graph")};
    LatestJob m_walkJob{m_context.activity, tr("Searching the graph")};
    std::optional<std::size_t> m_chosen;
};

} // namespace tensorscope
