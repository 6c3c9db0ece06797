#include "views/pages/layers/graph/NodeList.h"

#include "model/core/Numbers.h"
#include "views/common/Widgets.h"
#include "views/pages/layers/graph/NodeFacts.h"

#include <QResizeEvent>

namespace tensorscope {
namespace {

QString nodeCellText(const Graph& graph, std::size_t index, int column)
{
    const Node& node = graph.nodes[index];
    const QString name =
        node.function.isEmpty() ? node.fetchName() : Text::tr("%1 in %2").arg(node.name, node.function);
    const QString output = nodeOutputText(node);
    return QStringList{name, node.type, output, inputNamesOf(graph, index).mid(0, 50).join(", ")}[column];
}

} // namespace

NodeList::NodeList(Activity& activity)
    : TextTable(tr("Graph nodes"), {tr("Fetch as"), tr("Op"), tr("Output"), tr("Inputs")})
    , m_feed(activity, tr("Searching the graph"))
{
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (!selected.isEmpty())
                    emit chosen(nodeAt(selected.front().topLeft()));
            });
}

void NodeList::display(const GraphChoice& choice)
{
    const auto find = [choice](const Task& task) {
        const ModelGraph model = choice.load(task);
        Found found{model, findNodes(*model.graph, choice.search), std::ssize(findNodes(*model.graph, {}))};
        const auto saved = std::ranges::find_if(found.nodes, [&](std::size_t index) {
            const Node& node = model.graph->nodes[index];
            return node.label() == choice.spec.node && node.function == choice.spec.function;
        });
        if (!choice.spec.node.isEmpty() && saved != found.nodes.end())
            found.chosenRow = int(saved - found.nodes.begin());
        return found;
    };
    const NodeFilter& filter = choice.search;
    m_feed.want(
        {choice.checkpoint().contents, filter.text, filter.op, filter.showsAuxiliary}, find,
        [this](Result<Found> found) {
            if (!found) {
                setRows(0, {});
                return emit counted(sentence(found.error()));
            }
            if (found->model.graph != m_found.model.graph)
                emit chosen(std::nullopt);
            m_found = std::move(*found);
            setRows(m_found.nodes.size(), [this](int row, int column) {
                return nodeCellText(*m_found.model.graph, m_found.nodes[row], column);
            });
            if (m_found.chosenRow)
                setCurrentIndex(model()->index(*m_found.chosenRow, 0));
            emit counted(
                tr("%1 of %2 nodes").arg(groupedText(std::ssize(m_found.nodes)), groupedText(m_found.total)));
        });
}

/// In a narrow list the inputs give way, as the chosen node's pane has them too.
void NodeList::resizeEvent(QResizeEvent* event)
{
    TextTable::resizeEvent(event);
    const int room = event->size().width();
    if (room == event->oldSize().width())
        return;
    constexpr std::array roomyWidths{250, 160, 200};
    constexpr int roomy = roomyWidths[0] + roomyWidths[1] + roomyWidths[2];
    constexpr int narrowestInputs = 120;
    const bool showsInputs = room >= roomy + narrowestInputs;
    setColumnHidden(3, !showsInputs);
    for (int column = 0; column < 3; ++column)
        setColumnWidth(column, roomyWidths[column] * (showsInputs ? roomy : room) / roomy);
}

void NodeList::walkTo(std::size_t node)
{
    const auto row = std::ranges::lower_bound(m_found.nodes, node);
    if (row != m_found.nodes.end() && *row == node) {
        setCurrentIndex(model()->index(int(row - m_found.nodes.begin()), 0));
    } else {
        clearSelection();
        emit chosen(node);
    }
}

} // namespace tensorscope
