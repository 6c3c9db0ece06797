#include "views/pages/layers/GraphFinder.h"

#include "model/core/Numbers.h"
#include "views/common/Theme.h"

#include <QListWidget>
#include <QTreeView>

namespace tensorscope {
namespace {

QString nodeCellText(const Graph& graph, std::size_t index, int column)
{
    const Node& node = graph.nodes[index];
    const QString name =
        node.function.isEmpty() ? node.fetchName() : Text::tr("%1 in %2").arg(node.name, node.function);
    const QString dtype = node.dtype ? dtypeName(*node.dtype) : QString();
    const QString output = (dtype + ' ' + (node.shape ? shapeText(*node.shape) : QString())).trimmed();
    return QStringList{name, node.type, output, inputNamesOf(graph, index).mid(0, 50).join(", ")}[column];
}

void listNodes(QListWidget& list, const Graph& graph, const std::vector<std::size_t>& nodes)
{
    constexpr int mostListed = 2000;
    list.clear();
    for (const std::size_t index : nodes) {
        if (list.count() == mostListed) {
            auto* note = new QListWidgetItem(Text::tr("%1 more").arg(nodes.size() - mostListed), &list);
            return note->setFlags(Qt::NoItemFlags);
        }
        auto* item = new QListWidgetItem(graph.nodes[index].label(), &list);
        item->setData(Qt::UserRole, qulonglong(index));
        item->setToolTip(plainTip(graph.nodes[index].type + "  " + graph.nodes[index].label()));
        item->setForeground(Theme::of(&list).accent);
    }
}

} // namespace

GraphFinder::GraphFinder(ViewContext& context)
    : m_context(context)
{
    m_view->setColumnWidth(0, 250);
    m_view->setColumnWidth(1, 135);
    m_view->setColumnWidth(2, 170);
    setLayout(vbox({{m_view, 1}, makeDetails()}));
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (!selected.isEmpty())
                    choose(m_listed[selected.front().top()]);
            });
    connect(m_view, &QTreeView::clicked, this,
            [this](const QModelIndex& index) { emit nodeClicked(nodeAt(index.row()).name); });
    connect(m_view, &QTreeView::activated, this,
            [this](const QModelIndex& index) { emit nodeActivated(nodeAt(index.row()).name); });
    addContextMenu(m_view, std::bind_front(&GraphFinder::fillMenu, this));
}

QWidget* GraphFinder::makeDetails()
{
    QPushButton* copy = pushButton(tr("Copy Name"), tr("The name that fetches this node's output (Ctrl+C)"),
                                   [this] { copyName(); });
    m_copyScript =
        pushButton(tr("Copy Python"), tr("A few lines that restore the model and save this node's value"),
                   [this] { copyScript(); });

    auto* grid = new QGridLayout;
    grid->setContentsMargins(12, 8, 12, 10);
    grid->setSpacing(6);
    grid->addLayout(hbox({{m_chosenName, 1}, copy, m_copyScript}, {}, 6), 0, 0, 1, 2);
    const auto addList = [&](const QString& title, int column) {
        auto* list = new QListWidget;
        list->setAccessibleName(title);
        list->setFixedHeight(78);
        list->setTextElideMode(Qt::ElideMiddle);
        list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        const auto walk = [this](const QListWidgetItem* item) {
            walkTo(item->data(Qt::UserRole).toULongLong());
        };
        connect(list, &QListWidget::itemClicked, this, walk);
        connect(list, &QListWidget::itemActivated, this, walk);
        grid->addWidget(mutedLabel(title), 1, column);
        grid->addWidget(list, 2, column);
        return list;
    };
    m_inputs = addList(tr("Inputs"), 0);
    m_consumers = addList(tr("Consumers"), 1);

    m_details = widgetWith(vbox({divider(), grid}));
    m_details->hide();
    return m_details;
}

void GraphFinder::display(std::shared_ptr<const Graph> graph, const NodeFilter& filter)
{
    const auto request = std::tuple(graph, filter.text, filter.op, filter.showsAuxiliary);
    const auto find = [graph, filter](const Task&) {
        return std::pair(findNodes(*graph, filter), std::ssize(findNodes(*graph, {})));
    };
    m_findFeed.want(
        request, find,
        [this, graph = std::move(graph)](Result<std::pair<std::vector<std::size_t>, std::ptrdiff_t>> found) {
            if (!found)
                return;
            if (graph != m_graph)
                choose(std::nullopt);
            m_graph = graph;
            m_listed = std::move(found->first);
            m_view->setRows(m_listed.size(), [this](int row, int column) {
                return nodeCellText(*m_graph, m_listed[row], column);
            });
            emit counted(
                tr("%1 of %2 nodes").arg(groupedText(std::ssize(m_listed)), groupedText(found->second)));
        });
}

void GraphFinder::choose(std::optional<std::size_t> node)
{
    m_chosen = node;
    m_details->setVisible(node.has_value());
    if (!node)
        return m_walkJob.cancel();

    const std::shared_ptr<const Graph> graph = m_graph;
    m_chosenName->setText(graph->nodes[*node].fetchName());
    m_copyScript->setVisible(!fetchScriptFor(*graph, graph->nodes[*node]).isEmpty());
    const auto find = [graph, index = *node](const Task&) { return consumersOf(*graph, index); };
    m_walkJob.start(find, [this, graph, index = *node](const Result<std::vector<std::size_t>>& consumers) {
        listNodes(*m_inputs, *graph, producersOf(*graph, index));
        listNodes(*m_consumers, *graph, consumers.value_or(std::vector<std::size_t>()));
    });
}

/// The node is chosen even if the filter hides its row.
void GraphFinder::walkTo(std::size_t node)
{
    const auto row = std::ranges::lower_bound(m_listed, node);
    if (row != m_listed.end() && *row == node) {
        m_view->setCurrentIndex(m_view->model()->index(int(row - m_listed.begin()), 0));
    } else {
        m_view->clearSelection();
        choose(node);
    }
    emit nodeClicked(m_graph->nodes[node].label());
}

bool GraphFinder::copyName()
{
    if (!m_chosen)
        return false;
    const QString name = m_graph->nodes[*m_chosen].fetchName();
    m_context.copy(name, tr("Copied %1").arg(name));
    return true;
}

void GraphFinder::copyScript()
{
    m_context.copy(fetchScriptFor(*m_graph, m_graph->nodes[*m_chosen]), tr("Copied the Python"));
}

void GraphFinder::fillMenu(QMenu& menu, QPoint position)
{
    const QModelIndex index = m_view->indexAt(position);
    if (!index.isValid())
        return;
    m_view->setCurrentIndex(index);
    const QString name = nodeAt(index.row()).name;
    menu.addAction(tr("Copy Name"), this, &GraphFinder::copyName);
    if (!m_copyScript->isHidden())
        menu.addAction(tr("Copy Python"), this, &GraphFinder::copyScript);
    menu.addAction(tr("Model up to Here"), this, [this, name] { emit upToAsked(name); });
}

} // namespace tensorscope
