#include "views/pages/layers/LayersPage.h"

#include "model/heatmap/TensorSpec.h"
#include "views/heatmap/ModelInput.h"
#include "views/pages/layers/LayerText.h"
#include "views/pages/layers/LayersRecipe.h"
#include "views/pages/layers/graph/GraphRecipe.h"

#include <QApplication>
#include <QClipboard>

namespace tensorscope {
namespace {

using Tab = LayersSpec::Tab;

/// Only what the tree is made from.
LayersSpec treeSpecOf(LayersSpec spec)
{
    spec.tab = {};
    spec.nodes = LayersSpec().nodes;
    return spec;
}

std::vector<FigureRecipe> layerFigures(const Snapshot& snapshot, const Workspace& workspace)
{
    const std::optional<TensorAddress> address = selectedModel(snapshot, workspace);
    const Part* part = address ? snapshot.findRun(address->runAddress())->findPart(address->part) : nullptr;
    if (!part || part->kind == Part::Kind::Array || part->kind == Part::Kind::Graph)
        return {};

    const Checkpoint checkpoint = part->nearest(cursorStep(snapshot, workspace, *address));
    const auto spec = workspace.spec<LayersSpec>();
    FigureRecipe recipe =
        layersRecipe([checkpoint](const Task& task) { return checkpoint.catalog(task); }, spec);
    if (!checkpoint.path.isEmpty())
        recipe.command = QStringList{"layers", checkpoint.path} + flagsOf(spec);
    return {recipe};
}

/// For the export of a workspace, which may read files.
std::vector<FigureRecipe> savedLayerFigures(const Snapshot& snapshot, const Workspace& workspace)
{
    std::vector<FigureRecipe> figures = layerFigures(snapshot, workspace);
    const std::optional<TensorAddress> part = selectedModel(snapshot, workspace);
    const bool isOnGraph = workspace.spec<LayersSpec>().tab == Tab::Graph
                        || (figures.empty() && workspace.page == pageName::layers);
    if (part && isOnGraph && attempt([&] { chosenGraph(snapshot, workspace, *part).load({}); }))
        figures.push_back(graphRecipe(snapshot, workspace, *part));
    return figures;
}

} // namespace

LayersPage::LayersPage(ViewContext& context)
    : Page(context)
{
    m_metadata->setColumnWidth(0, 320);
    m_metadata->setTextElideMode(Qt::ElideRight);
    setLayout(
        vbox({makeHeader(), m_banner, {splitterOf(Qt::Vertical, {m_stack, m_preview}, {1000, 1100}), 1}}));

    addContextMenu(m_view, std::bind_front(&LayersPage::fillMenu, this));
    connect(m_view, &QTreeView::activated, this, &LayersPage::openRow);
    connect(m_view, &LayerTreeView::selectedNodesChanged, this, [this] {
        const std::vector<int> nodes = m_view->selectedNodes();
        m_options->showSelection(m_view->tree(), nodes);
        if (nodes.size() == 1 && m_view->tree()->node(nodes.front()).kind == LayerTree::Node::Kind::Layer
            && m_view->hasFocus())
            chooseLayer(m_view->tree()->node(nodes.front()).name);
    });
    connect(m_view, &LayerTreeView::orderAsked, this, [&context](LayerOrder order, bool isDescending) {
        context.session.editSpec<LayersSpec>([&](LayersSpec& spec) {
            spec.order = order;
            spec.isDescending = isDescending;
        });
    });
    connect(m_graph, &GraphView::nodeClicked, this, &LayersPage::chooseLayer);
    connect(m_graph, &GraphView::upToAsked, this, &LayersPage::keepUpTo);
    connect(m_graph, &GraphView::nodeActivated, this, [this, &context](const QString& name) {
        if (m_preview->isVisible())
            context.session.edit([&](Workspace& workspace) { showActivations(workspace, *m_part, name); });
    });
    connect(m_graph, &GraphView::counted, this, [this](const QString& text) {
        m_nodeCount = text;
        scheduleRefresh();
    });
}

QLayout* LayersPage::makeHeader()
{
    Session& session = context().session;
    m_tabs = tabBar(tr("Parts of the model"), {tr("Table"), tr("Graph"), tr("Metadata")},
                    bindSpec(session, &LayersSpec::tab).set);
    m_heading->setContentsMargins(6, 0, 0, 0);
    m_filter->setFixedWidth(230);
    connect(m_filter, &QLineEdit::textChanged, this, [this, &session](const QString& text) {
        const bool isGraph = Tab(m_tabs->currentIndex()) == Tab::Graph;
        session.editSpec<LayersSpec>(
            [&](LayersSpec& spec) { (isGraph ? spec.nodes.text : spec.find) = text; });
    });

    connect(m_filter, &QLineEdit::returnPressed, this, [this] { m_graph->stepThroughMatches(1); });

    return hbox({m_tabs, {m_heading, 1}, m_filter}, {6, 4, 10, 4}, 12);
}

void LayersPage::refresh()
{
    const auto spec = context().workspace().spec<LayersSpec>();
    m_part = selectedModel(context().snapshot(), context().workspace());
    if (!m_part) {
        forget();
        m_metadata->setRows(0, {});
        m_loaded = {};
        m_partTitle.clear();
        m_banner->clear();
        m_empty->setText(tr("No checkpoint is open"),
                         tr("Drop a checkpoint, a saved model or a folder of them here."));
        m_options->showParts(nullptr, {});
        return display(spec);
    }

    const RunEntry entry = context().snapshot().entry(m_part->runAddress());
    const Checkpoint& checkpoint = entry.run->findPart(m_part->part)->nearest(context().cursorFor(*m_part));
    QStringList title{entry.label, entry.run->parts.size() > 1 ? m_part->part : QString(),
                      stepText(checkpoint.step, checkpoint.unit)};
    title.removeAll({});
    m_partTitle = title.join("  ·  ");
    m_options->showParts(entry.run.get(), m_part->part);
    load(*entry.run, checkpoint, treeSpecOf(spec));
    display(spec);
}

void LayersPage::load(const Run& run, const Checkpoint& checkpoint, const LayersSpec& spec)
{
    const auto graphPart = std::ranges::find(run.parts, Part::Kind::Graph, &Part::kind);
    const auto graphFile =
        graphPart == run.parts.end() ? std::nullopt : std::optional(graphPart->nearest({}));
    const auto work = [checkpoint, graphFile, spec](const Task& task) {
        const CatalogPointer catalog = checkpoint.catalog(task);
        Loaded loaded{std::make_shared<LayerTree>(catalog, spec, task)};
        if (!loaded.tree->graph()->nodes.empty())
            loaded.graph = loaded.tree->graph();
        for (const Properties::value_type& value : catalog->metadata) {
            if (matchesFilter(value.first, spec.find))
                loaded.metadata.push_back(&value);
        }
        if (!loaded.graph && graphFile)
            loaded.graph = attempt([&] { return graphFile->catalog(task)->graph(task); }).value_or(nullptr);
        return loaded;
    };
    m_loadFeed.want({checkpoint.contents, settingsOf(spec)}, work,
                    [this](const Result<Loaded>& loaded) { accept(loaded); });
}

void LayersPage::accept(const Result<Loaded>& loaded)
{
    const auto spec = context().workspace().spec<LayersSpec>();
    Loaded previous = std::exchange(m_loaded, loaded.value_or(Loaded()));
    m_metadata->setRows(m_loaded.metadata.size(), [this](int row, int column) {
        return column == 0 ? m_loaded.metadata[row]->first : propertyText(m_loaded.metadata[row]->second);
    });
    m_banner->clear();
    if (loaded) {
        m_profiles->setCatalog(m_loaded.tree->catalogPointer());
        m_view->display(m_loaded.tree, spec);
        m_banner->showText(Banner::Tone::Warning, sentence(m_loaded.tree->catalog().problems));
        // With no rows at all, the empty table says it.
        const std::optional<Error>& noModel = m_loaded.tree->whyNoModel();
        if (noModel && m_banner->text().isEmpty() && m_loaded.tree->size() > 1)
            m_banner->showText(Banner::Tone::Notice, sentence(*noModel));
    } else {
        m_empty->setText(tr("There is no layer table"), sentence(loaded.error()));
    }
    if (m_banner->text().isEmpty() && (!spec.filter.upTo.isEmpty() || !spec.filter.scope.isEmpty())) {
        m_banner->showText(Banner::Tone::Notice, spec.filter.upTo.isEmpty()
                                                     ? tr("Only the scope %1").arg(spec.filter.scope)
                                                     : tr("Only the model up to %1").arg(spec.filter.upTo));
        m_banner->offer(tr("Show All"), [this] {
            context().session.editSpec<LayersSpec>([](LayersSpec& edited) { edited.filter = {}; });
        });
    }
    display(spec);
    context().activity.discard(std::make_shared<Loaded>(std::move(previous)));
}

void LayersPage::display(const LayersSpec& spec)
{
    const LayerTree* tree = m_loaded.tree.get();
    const std::array hasTab{
        tree && (!tree->catalog().tensors.empty() || !tree->graph()->layers.empty() || !m_loaded.graph),
        m_loaded.graph != nullptr, tree && !tree->catalog().metadata.empty()};
    const Tab tab = hasTab[int(spec.tab)]        ? spec.tab
                  : !hasTab[0] && m_loaded.graph ? Tab::Graph
                                                 : Tab::Layers;
    const QSignalBlocker quietFilter(m_filter);
    showTabs(*m_tabs, int(tab), [&](int index) { return hasTab[index]; });
    m_tabs->setVisible(std::ranges::count(hasTab, true) > 1);
    m_filter->setVisible(m_part.has_value());
    const QString filter = tab == Tab::Graph ? spec.nodes.text : spec.find;
    if (m_filter->text() != filter)
        m_filter->setText(filter);

    m_heading->setAlignment((m_tabs->isHidden() ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    m_heading->setText(tab == Tab::Graph ? m_nodeCount : m_partTitle);
    m_options->showTree(tree, tab);
    const bool isFilteredOut = tree && tab == Tab::Layers && tree->node(0).children.empty();
    if (isFilteredOut)
        m_empty->setText(tr("No layers"),
                         tree->whyNoModel() ? sentence(*tree->whyNoModel()) : tr("None fits the filter."));
    m_stack->setCurrentIndex(tree && !isFilteredOut ? int(tab) : m_stack->indexOf(m_empty));
    m_preview->display(tree && tree->graph()->canRun() ? m_part : std::nullopt);
    if (tab == Tab::Graph)
        m_graph->display(*m_part, !m_preview->isHidden());
}

void LayersPage::chooseLayer(const QString& name)
{
    if (m_preview->isVisible())
        context().session.editSpec<TensorSpec>([&](TensorSpec& spec) { spec.activation.layer = name; });
}

void LayersPage::openRow(const QModelIndex& index)
{
    const LayerTree::Node node = m_view->tree()->node(LayerTreeModel::nodeAt(index));
    if (node.kind == LayerTree::Node::Kind::Layer && m_preview->isVisible()) {
        context().session.edit([&](Workspace& workspace) { showActivations(workspace, *m_part, node.name); });
    } else if (node.tensor) {
        context().session.edit([&](Workspace& workspace) {
            workspace.selection = *m_part;
            workspace.selection.name = m_view->tree()->catalog().tensors[*node.tensor].name;
            workspace.page = pageName::tensor;
        });
    } else {
        m_view->setExpanded(index.siblingAtColumn(0), !m_view->isExpanded(index.siblingAtColumn(0)));
    }
}

void LayersPage::keepUpTo(const QString& name)
{
    context().session.editSpec<LayersSpec>([&](LayersSpec& spec) {
        spec.filter.upTo = name;
        spec.tab = Tab::Layers;
    });
}

void LayersPage::copyRows(const QString& suffix)
{
    std::vector<int> nodes = m_view->selectedNodes();
    if (nodes.empty())
        nodes = {0};
    context().copyRows([tree = m_view->tree(), nodes, suffix](const Task&) {
        const Table table = layersAsTable(tree->catalog(), tree->layersOf(nodes), suffix != "csv");
        return suffix == "csv" ? table.toCsv() : suffix == "md" ? table.toMarkdown() : table.toText();
    });
}

void LayersPage::fillMenu(QMenu& menu, QPoint position)
{
    const QPersistentModelIndex index = m_view->indexAt(position);
    const LayerTree::Node node = m_view->tree()->node(LayerTreeModel::nodeAt(index));
    if (node.tensor) {
        menu.addAction(tr("Open"), this, [this, index] {
            if (index.isValid())
                openRow(index);
        });
    }
    const bool isTopLayer = node.kind == LayerTree::Node::Kind::Layer && node.name == node.layer.name;
    if (isTopLayer && m_view->tree()->table().recordsConnections)
        menu.addAction(tr("Model up to Here"), this, [this, node] { keepUpTo(node.name); });
    if (node.kind == LayerTree::Node::Kind::Scope && index.isValid()) {
        menu.addAction(tr("Only This Scope"), this, [this, node] {
            context().session.editSpec<LayersSpec>([&](LayersSpec& spec) { spec.filter.scope = node.name; });
        });
    }
    menu.addSeparator();
    if (index.isValid())
        menu.addAction(tr("Copy Name"), this, [node] { QApplication::clipboard()->setText(node.name); });
    menu.addAction(tr("Copy as Text"), this, [this] { copyRows("txt"); });
    menu.addAction(tr("Copy as CSV"), this, [this] { copyRows("csv"); });
    menu.addAction(tr("Copy as Markdown"), this, [this] { copyRows("md"); });
    menu.addSeparator();
    menu.addAction(tr("Export…"), this, context().exportFigures);
}

bool LayersPage::copySelection()
{
    if (m_graph->isVisible())
        return m_graph->copyName();
    if (const QModelIndex row = m_metadata->currentIndex(); row.isValid() && m_metadata->isVisible())
        QApplication::clipboard()->setText(m_metadata->textAt(row.siblingAtColumn(1)));
    else if (m_view->isVisible())
        copyRows("txt");
    return true;
}

bool LayersPage::takeDroppedFile(const QString& path)
{
    return m_loaded.tree && m_loaded.tree->graph()->canRun() && takeModelInput(context(), path);
}

void LayersPage::pause()
{
    m_profiles->pause();
    m_preview->forget();
}

void LayersPage::forget()
{
    m_loadFeed.forget();
    m_graph->forget();
    m_profiles->forgetFailures();
    m_preview->forget();
}

std::optional<TensorAddress> LayersPage::shownAddress() const
{
    return selectedModel(context().snapshot(), context().workspace());
}

std::vector<FigureRecipe> LayersPage::figures(const Workspace& workspace) const
{
    std::vector<FigureRecipe> figures = layerFigures(context().snapshot(), workspace);
    const std::optional<TensorAddress> part = selectedModel(context().snapshot(), workspace);
    if (part && m_graph->isVisible())
        figures.insert(figures.begin(), graphRecipe(context().snapshot(), workspace, *part));
    return figures;
}

PageKind layersPage()
{
    return pageKindOf<LayersPage, LayersSpec, GraphSpec>(
        Text::tr("Layers"), Text::tr("The layer table and the graph"), savedLayerFigures);
}

} // namespace tensorscope
