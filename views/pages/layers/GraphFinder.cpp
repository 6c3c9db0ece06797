#include "views/pages/layers/GraphFinder.h"

#include "model/core/Numbers.h"
#include "views/common/Theme.h"
#include "views/common/Widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QTreeView>

namespace tensorscope {
namespace {

QString fetchNameOf(const GraphNode& node)
{
    return node.fetchName.isEmpty() ? node.name : node.fetchName;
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
        auto* item = new QListWidgetItem(graph.nodes[index].name, &list);
        item->setData(Qt::UserRole, qulonglong(index));
        item->setToolTip(plainTip(graph.nodes[index].op + "  " + graph.nodes[index].name));
        item->setForeground(Theme::of(&list).accent);
    }
}

} // namespace

class GraphFinder::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setNodes(std::shared_ptr<const Graph> source, std::vector<std::size_t> found)
    {
        beginResetModel();
        graph = std::move(source);
        nodes = std::move(found);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : int(nodes.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : 4; }

    QVariant headerData(int section, Qt::Orientation, int role) const override
    {
        const QStringList titles{GraphFinder::tr("Fetch as"), GraphFinder::tr("Op"),
                                 GraphFinder::tr("Output"), GraphFinder::tr("Inputs")};
        return role == Qt::DisplayRole ? titles.value(section) : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (role != Qt::DisplayRole && role != Qt::ToolTipRole)
            return {};
        const GraphNode& node = graph->nodes[nodes[index.row()]];
        const QString name = node.function.isEmpty()
                               ? fetchNameOf(node)
                               : GraphFinder::tr("%1 in %2").arg(node.name, node.function);
        const QString output =
            (node.dtype + ' ' + (node.shape ? shapeText(*node.shape) : QString())).trimmed();
        const QString text =
            QStringList{name, node.op, output, node.inputs.mid(0, 50).join(", ")}[index.column()];
        return role == Qt::DisplayRole ? text : plainTip(text);
    }

    std::shared_ptr<const Graph> graph;
    /// Ascending.
    std::vector<std::size_t> nodes;
};

GraphFinder::GraphFinder(ViewContext& context, QWidget* parent)
    : QWidget(parent)
    , m_context(context)
    , m_model(new Model(this))
    , m_view(new QTreeView)
    , m_findFeed(context.activity, tr("Searching the graph"))
    , m_walkJob(context.activity, tr("Searching the graph"))
{
    m_view->setAccessibleName(tr("Graph nodes"));
    m_view->setModel(m_model);
    m_view->setFrameShape(QFrame::NoFrame);
    m_view->setRootIsDecorated(false);
    m_view->setUniformRowHeights(true);
    m_view->setAllColumnsShowFocus(true);
    m_view->setTextElideMode(Qt::ElideMiddle);
    m_view->setContextMenuPolicy(Qt::CustomContextMenu);
    m_view->setColumnWidth(0, 250);
    m_view->setColumnWidth(1, 135);
    m_view->setColumnWidth(2, 170);
    QVBoxLayout* layout = tightColumn(this);
    layout->addWidget(m_view, 1);
    layout->addWidget(makeDetails());

    const auto nodeAt = [this](const QModelIndex& index) { return m_model->nodes[index.row()]; };
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [=, this](const QItemSelection& selected) {
                if (!selected.isEmpty())
                    choose(nodeAt(selected.front().topLeft()));
            });
    connect(m_view, &QTreeView::clicked, this, [=, this](const QModelIndex& index) {
        emit nodeClicked(m_model->graph->nodes[nodeAt(index)].name);
    });
    connect(m_view, &QTreeView::activated, this, [=, this](const QModelIndex& index) {
        emit nodeActivated(m_model->graph->nodes[nodeAt(index)].name);
    });
    connect(m_view, &QWidget::customContextMenuRequested, this, &GraphFinder::showMenu);
}

QWidget* GraphFinder::makeDetails()
{
    m_chosenName = new ElidedLabel;
    m_chosenName->setFont(figureFont(13, QFont::DemiBold));
    auto* copy = new QPushButton(tr("Copy Name"));
    copy->setToolTip(tr("The name that fetches this node's output (Ctrl+C)"));
    m_copyScript = new QPushButton(tr("Copy Python"));
    m_copyScript->setToolTip(tr("A few lines that restore the model and save this node's value"));
    connect(copy, &QPushButton::clicked, this, &GraphFinder::copyName);
    connect(m_copyScript, &QPushButton::clicked, this, &GraphFinder::copyScript);
    auto* heading = new QHBoxLayout;
    heading->addWidget(m_chosenName, 1);
    heading->addWidget(copy);
    heading->addWidget(m_copyScript);

    auto* grid = new QGridLayout;
    grid->setContentsMargins(12, 8, 12, 10);
    grid->setSpacing(6);
    heading->setSpacing(6);
    grid->addLayout(heading, 0, 0, 1, 2);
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

    m_details = new QWidget;
    QVBoxLayout* layout = tightColumn(m_details);
    layout->addWidget(divider());
    layout->addLayout(grid);
    m_details->hide();
    return m_details;
}

void GraphFinder::display(std::shared_ptr<const Graph> graph, const NodeFilter& filter)
{
    const auto request = std::tuple(graph, filter.text, filter.op, filter.showsAuxiliary);
    const auto find = [graph, filter](const Task&) { return findNodes(*graph, filter); };
    m_findFeed.want(request, find, [this, graph = std::move(graph)](Result<std::vector<std::size_t>> found) {
        if (!found)
            return;
        if (graph != m_model->graph)
            choose(std::nullopt);
        m_model->setNodes(graph, std::move(*found));
        emit counted(tr("%1 of %2 nodes")
                         .arg(groupedText(m_model->rowCount()), groupedText(std::ssize(graph->nodes))));
    });
}

void GraphFinder::choose(std::optional<std::size_t> node)
{
    m_chosen = node;
    m_details->setVisible(node.has_value());
    if (!node)
        return m_walkJob.cancel();

    const std::shared_ptr<const Graph> graph = m_model->graph;
    m_chosenName->setText(fetchNameOf(graph->nodes[*node]));
    m_copyScript->setVisible(!fetchScriptFor(*graph, graph->nodes[*node]).isEmpty());
    const auto find = [graph, index = *node](const Task&) { return consumersOf(*graph, index); };
    m_walkJob.start(find, [this, graph, index = *node](const Result<std::vector<std::size_t>>& consumers) {
        listNodes(*m_inputs, *graph, graph->nodes[index].producers);
        listNodes(*m_consumers, *graph, consumers.value_or(std::vector<std::size_t>()));
    });
}

/// The node is chosen even if the filter hides its row.
void GraphFinder::walkTo(std::size_t node)
{
    const auto row = std::ranges::lower_bound(m_model->nodes, node);
    if (row != m_model->nodes.end() && *row == node) {
        m_view->setCurrentIndex(m_model->index(int(row - m_model->nodes.begin()), 0));
    } else {
        m_view->clearSelection();
        choose(node);
    }
    emit nodeClicked(m_model->graph->nodes[node].name);
}

bool GraphFinder::copyName()
{
    if (!m_chosen)
        return false;
    const QString name = fetchNameOf(m_model->graph->nodes[*m_chosen]);
    QApplication::clipboard()->setText(name);
    m_context.showMessage(tr("Copied %1").arg(name));
    return true;
}

void GraphFinder::copyScript()
{
    QApplication::clipboard()->setText(fetchScriptFor(*m_model->graph, m_model->graph->nodes[*m_chosen]));
    m_context.showMessage(tr("Copied the Python"));
}

void GraphFinder::showMenu(const QPoint& position)
{
    const QModelIndex index = m_view->indexAt(position);
    if (!index.isValid())
        return;
    m_view->setCurrentIndex(index);
    const QString name = m_model->graph->nodes[m_model->nodes[index.row()]].name;
    QMenu* menu = popupMenu(this);
    menu->addAction(tr("Copy Name"), this, &GraphFinder::copyName);
    if (!m_copyScript->isHidden())
        menu->addAction(tr("Copy Python"), this, &GraphFinder::copyScript);
    menu->addAction(tr("Model up to Here"), this, [this, name] { emit upToAsked(name); });
    menu->popup(m_view->viewport()->mapToGlobal(position));
}

} // namespace tensorscope
