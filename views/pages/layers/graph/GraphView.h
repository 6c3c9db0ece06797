#pragma once

#include "views/common/Banner.h"
#include "views/pages/layers/graph/GraphBar.h"
#include "views/pages/layers/graph/GraphCanvas.h"
#include "views/pages/layers/graph/NodeList.h"
#include "views/pages/layers/graph/NodePane.h"

namespace tensorscope {

/// The Layers page's Graph tab: the drawing or the list, and the chosen node beside it.
class GraphView : public QWidget {
    Q_OBJECT

public:
    explicit GraphView(ViewContext& context);

    /// With `hasOutputs`, the page shows a clicked node's output, in place of its weights.
    void display(const TensorAddress& part, bool hasOutputs);
    /// Chooses the search's next match, or for -1 the one before.
    void stepThroughMatches(int direction);
    void fit() { m_canvas->fit(); }
    /// The chosen node's fetch name. False if none is chosen.
    bool copyName();
    void forget();

signals:
    void nodeClicked(const QString& name);
    void nodeActivated(const QString& name);
    void upToAsked(const QString& name);
    /// "340 nodes"
    void counted(const QString& text);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    using Contents = std::shared_ptr<const Lazy<Catalog>>;
    using Changes = std::shared_ptr<const WeightChanges>;

    void connectCanvas();
    void connectList();

    void measure();
    void draw();
    void accept(const Result<DrawingPointer>& drawing, const GraphChoice& choice);
    void showNotices();

    /// Scopes that were open for the search or the last choice stay open, so nothing moves under the pointer.
    void edit(const std::function<void(GraphSpec&)>& change);
    void chooseItem(int item);
    void toggle(int box);
    /// The name of the value that leaves the item.
    QString outputNameOf(int item) const;
    void fillMenu(QMenu& menu, const Graph& graph, const Node& node);

    ViewContext& m_context;
    std::optional<GraphChoice> m_choice;
    bool m_hasOutputs = false;

    Banner* m_banner = new Banner;
    GraphBar* m_bar = new GraphBar;
    GraphCanvas* m_canvas = new GraphCanvas;
    NodeList* m_list = new NodeList(m_context.activity);
    QStackedWidget* m_stack = stackOf({m_canvas, m_list});
    NodePane* m_pane = new NodePane(m_context);

    /// Only the feed's workers use it.
    std::shared_ptr<Drafter> m_drafter = std::make_shared<Drafter>();
    Feed<std::tuple<Contents, GraphSpec, QString, QString, bool, Changes>> m_drawFeed{
        m_context.activity, tr("Drawing the graph")};
    Feed<std::tuple<Contents, SideIdentity, PairingRules>> m_changeFeed{m_context.activity, tr("Comparing")};
    Result<Changes> m_changes = nullptr;
    std::optional<Error> m_failure;
    /// Of the drawing on show: the words and the op type.
    std::pair<QString, QString> m_search;
};

} // namespace tensorscope
