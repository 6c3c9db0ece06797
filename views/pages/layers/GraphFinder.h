#pragma once

#include "model/catalog/Graph.h"
#include "model/core/Feed.h"
#include "views/common/ViewContext.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QPushButton;
class QTreeView;

namespace tensorscope {

/// For the user who never named a tensor: the nodes that pass the filter, and for the chosen one its
/// inputs and consumers to walk along, and the name or the Python that fetches it.
class GraphFinder : public QWidget {
    Q_OBJECT

public:
    explicit GraphFinder(ViewContext& context, QWidget* parent = nullptr);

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
    class Model;

    QWidget* makeDetails();
    void choose(std::optional<std::size_t> node);
    void walkTo(std::size_t node);
    void copyScript();
    void showMenu(const QPoint& position);

    ViewContext& m_context;
    Model* m_model;
    QTreeView* m_view;
    QWidget* m_details = nullptr;
    QLabel* m_chosenName = nullptr;
    QPushButton* m_copyScript = nullptr;
    QListWidget* m_inputs = nullptr;
    QListWidget* m_consumers = nullptr;
    Feed<std::tuple<std::shared_ptr<const Graph>, QString, QString, bool>> m_findFeed;
    LatestJob m_walkJob;
    std::optional<std::size_t> m_chosen;
};

} // namespace tensorscope
