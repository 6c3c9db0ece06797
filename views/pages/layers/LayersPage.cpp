#include "views/pages/layers/LayersPage.h"

#include "views/activations/ModelInput.h"
#include "views/activations/NextTokensRecipe.h"
#include "views/activations/OverviewRecipe.h"
#include "views/pages/layers/LayerText.h"
#include "views/pages/layers/LayersRecipe.h"
#include "views/pages/layers/graph/GraphRecipe.h"

#include <QApplication>
#include <QClipboard>

namespace tensorscope {
namespace {

using Tab = LayersSpec::Tab;
using ActivationView = ActivationSpec::View;

/// The views of the activations, but for the first, have the tabs after the model's own.
int tabOf(ActivationView view)
{
    return int(Tab::Metadata) + int(view);
}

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

std::vector<FigureRecipe> activationFigures(const Snapshot& snapshot, const Workspace& workspace,
                                            ActivationView view, const std::optional<SettledChoice>& settled)
{
    const std::optional<TensorAddress> part = selectedModel(snapshot, workspace);
    const ActivationSpec spec = part ? activationsOf(workspace, part->source) : ActivationSpec();
    if (!spec.input.isSet())
        return {};
    const Part& saved = *snapshot.findRun(part->runAddress())->findPart(part->part);
    const Side model{*part, saved.nearest(cursorStep(snapshot, workspace, *part)).step};
    if (view == ActivationView::Overview)
        return {overviewRecipe(snapshot, model, spec.input)};
    if (view == ActivationView::NextTokens)
        return {nextTokensRecipe(snapshot, model, spec)};
    return previewFigures(snapshot, workspace, *part, settled);
}

/// Without a widget. The Tensor page has the same output, so it is left to that unless this page is up.
std::vector<FigureRecipe> allLayerFigures(const Snapshot& snapshot, const Workspace& workspace)
{
    std::vector<FigureRecipe> figures = layerFigures(snapshot, workspace);
    const std::optional<TensorAddress> part = selectedModel(snapshot, workspace);
    const bool isOnGraph = workspace.spec<LayersSpec>().tab == Tab::Graph
                        || (figures.empty() && workspace.page == pageName::layers);
    if (part && isOnGraph && attempt([&] { chosenGraph(snapshot, workspace, *part).load({}); }))
        figures.push_back(graphRecipe(snapshot, workspace, *part));
    const ActivationView view = part ? activationsOf(workspace, part->source).view : ActivationView::Output;
    if (view != ActivationView::Output || workspace.page == pageName::layers)
        std::ranges::copy(activationFigures(snapshot, workspace, view, std::nullopt),
                          std::back_inserter(figures));
    return figures;
}

} // namespace

LayersPage::LayersPage(ViewContext& context)
    : Page(context)
{
    m_metadata->setColumnWidth(0, 320);
    m_metadata->setTextElideMode(Qt::ElideRight);
    setLayout(vbox({makeHeader(),
                    m_banner,
                    {splitterOf(Qt::Vertical, {m_stack, m_preview}, {1000, 1500}), 1},
                    m_input}));
    connectActivations();

    addContextMenu(m_view, std::bind_front(&LayersPage::fillMenu, this));
    connect(m_view, &QTreeView::activated, this, &LayersPage::openRow);
    connect(m_view, &LayerTreeView::selectedNodesChanged, this, [this] {
        const std::vector<int> nodes = m_view->selectedNodes();
        m_options->showSelection(m_view->tree(), nodes);
        if (nodes.size() == 1 && m_view->tree()->node(nodes.front()).kind != LayerTree::Node::Kind::Weight
            && window()->focusWidget() == m_view && m_view->tree()->node(nodes.front()).name != m_layer)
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
    connect(m_graph, &GraphView::nodeActivated, this, [this](const QString& name) {
        if (m_preview->isVisible())
            openLayer(name, pageName::tensor);
    });
    connect(m_graph, &GraphView::counted, this, [this](const QString& text) {
        m_nodeCount = text;
        scheduleRefresh();
    });
}

void LayersPage::connectActivations()
{
    ActivationOptions* activations = &m_options->activations();
    connect(m_input, &InputBar::abilitiesChanged, this, &Page::scheduleRefresh);
    connect(m_preview, &ActivationPreview::outputChanged, activations, &ActivationOptions::showOutput);
    connect(m_nextTokens, &NextTokensView::tokensChanged, activations, &ActivationOptions::showTokens);
    connect(m_overview, &ReportView::readout, this, context().showReadout);
    connect(m_overview, &ReportView::rowAsked, this,
            [this](int row) { openLayer(m_overview->report()->layers[row], pageName::layers); });
}

void LayersPage::chooseTab(int index)
{
    const auto view = ActivationView(std::max(0, index - tabOf(ActivationView::Output)));
    context().session.edit([&](Workspace& workspace) {
        auto spec = workspace.spec<LayersSpec>();
        spec.tab = view == ActivationView::Output ? Tab(index) : Tab::Layers;
        workspace.setSpec(spec);
        if (m_part)
            editActivations(workspace, m_part->source, [&](ActivationSpec& edited) { edited.view = view; });
    });
}

QLayout* LayersPage::makeHeader()
{
    Session& session = context().session;
    m_tabs = tabBar(tr("Parts of the model"),
                    {tr("Table"), tr("Graph"), tr("Metadata"), tr("Overview"), tr("Next Tokens")},
                    std::bind_front(&LayersPage::chooseTab, this));
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setTabToolTip(tabOf(ActivationView::Overview),
                          tr("Every layer's output for the input, in a few numbers"));
    m_tabs->setTabToolTip(tabOf(ActivationView::NextTokens), tr("The likeliest tokens after each block"));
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
        m_loadFeed.forget();
        m_metadata->setRows(0, {});
        m_loaded = {};
        m_partTitle.clear();
        m_banner->clear();
        m_empty->setText(tr("No checkpoint is open"),
                         tr("Drop a checkpoint, a saved model or a folder of them here."));
        m_options->showParts(nullptr, {});
        m_options->showSelection(nullptr, {});
        m_input->follow({}, false);
        return display(spec);
    }

    context().noteShown(pageName::layers, *m_part);
    const RunEntry entry = context().snapshot().entry(m_part->runAddress());
    const Checkpoint& checkpoint = entry.run->findPart(m_part->part)->nearest(context().cursorFor(*m_part));
    QStringList title{entry.label, entry.run->parts.size() > 1 ? m_part->part : QString(),
                      stepText(checkpoint.step, checkpoint.unit)};
    title.removeAll({});
    m_partTitle = title.join("  ·  ");
    m_options->showParts(entry.run.get(), m_part->part);
    m_input->follow({{m_part->source, checkpoint}}, true);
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
        m_options->showSelection(m_view->tree(), {});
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
        m_loaded.graph != nullptr, tree && !tree->catalog().metadata.empty(), m_input->isRunning(),
        m_input->isRunning() && m_input->abilities().predictsTokens};
    const ActivationView view = activationView();
    const bool showsReport = view != ActivationView::Output;
    const Tab tab = hasTab[int(spec.tab)]        ? spec.tab
                  : !hasTab[0] && m_loaded.graph ? Tab::Graph
                                                 : Tab::Layers;
    const QSignalBlocker quietFilter(m_filter);
    showTabs(*m_tabs, showsReport ? tabOf(view) : int(tab), [&](int index) { return hasTab[index]; });
    m_tabs->setVisible(std::ranges::count(hasTab, true) > 1);
    m_filter->setVisible(m_part && !showsReport);
    const QString filter = tab == Tab::Graph ? spec.nodes.text : spec.find;
    if (m_filter->text() != filter)
        m_filter->setText(filter);

    m_heading->setAlignment((m_tabs->isHidden() ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    m_heading->setText(tab == Tab::Graph ? m_nodeCount : m_partTitle);
    m_options->showTree(tree, showsReport ? std::nullopt : std::optional(tab));
    const bool isFilteredOut = tree && tab == Tab::Layers && tree->node(0).children.empty();
    if (isFilteredOut)
        m_empty->setText(tr("No layers"),
                         tree->whyNoModel() ? sentence(*tree->whyNoModel()) : tr("None fits the filter."));
    const int own = tree && !isFilteredOut ? int(tab) : m_stack->indexOf(m_empty);
    m_stack->setCurrentIndex(showsReport ? tabOf(view) : own);
    displayActivations(!showsReport && tab != Tab::Metadata);
    // A drawing is tall, so an output goes beside it.
    qobject_cast<QSplitter*>(m_stack->parentWidget())
        ->setOrientation(tab == Tab::Graph ? Qt::Horizontal : Qt::Vertical);
    if (tab == Tab::Graph && !showsReport)
        m_graph->display(*m_part, !m_preview->isHidden());
}

ActivationView LayersPage::activationView() const
{
    if (!m_input->isRunning())
        return ActivationView::Output;
    const ActivationView view = activationsOf(context().workspace(), m_input->sources().front()).view;
    return view != ActivationView::NextTokens || m_input->abilities().predictsTokens ? view
                                                                                     : ActivationView::Output;
}

void LayersPage::displayActivations(bool showsOutput)
{
    // A job may deliver between a change and its refresh, when the part may be gone.
    if (hasRefreshPending() || !isVisible())
        return;
    const ActivationView view = activationView();
    const bool showsReport = view != ActivationView::Output;
    m_options->activations().display(showsOutput || showsReport ? std::optional(view) : std::nullopt);
    m_preview->display(showsOutput && m_input->isRunning() ? m_part : std::nullopt);
    if (view != ActivationView::Overview)
        m_overview->pause();
    if (view != ActivationView::NextTokens)
        m_nextTokens->pause();
    if (!m_input->isRunning())
        return;

    const Snapshot& snapshot = context().snapshot();
    const ActivationSpec spec = activationsOf(context().workspace(), m_part->source);
    const Part& part = *snapshot.findRun(m_part->runAddress())->findPart(m_part->part);
    const RunRequest request(snapshot, part.nearest(context().cursorFor(*m_part)), spec.input);
    if (view == ActivationView::Overview)
        m_overview->follow(request);
    if (view == ActivationView::NextTokens)
        m_nextTokens->follow(request, spec);

    const QString layer = spec.layer.isEmpty() ? m_input->abilities().firstLayer : spec.layer;
    const QString row = layer.endsWith(attentionSuffix) ? layer.chopped(attentionSuffix.size()) : layer;
    if (m_view->isVisible() && m_loaded.tree && std::exchange(m_layer, row) != row)
        m_view->goTo(row);
}

void LayersPage::chooseLayer(const QString& name)
{
    const QString layer = m_input->abilities().valueFor(name);
    if (!m_preview->isVisible() || layer.isEmpty())
        return;
    context().session.edit([&](Workspace& workspace) {
        editActivations(workspace, m_part->source, [&](ActivationSpec& spec) { spec.chooseLayer(layer); });
    });
}

void LayersPage::openLayer(const QString& name, const QString& page)
{
    context().session.edit([&](Workspace& workspace) { showActivations(workspace, *m_part, name, page); });
}

void LayersPage::openRow(const QModelIndex& index)
{
    const LayerTree::Node node = m_view->tree()->node(LayerTreeModel::nodeAt(index));
    const QString layer = m_input->abilities().valueFor(node.name);
    if (node.kind != LayerTree::Node::Kind::Weight && !layer.isEmpty() && m_preview->isVisible()) {
        openLayer(layer, pageName::tensor);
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
            if (index.isValid() && m_part)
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
    if (activationView() != ActivationView::Output)
        return false;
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
    return m_input->take(path);
}

void LayersPage::pause()
{
    m_profiles->pause();
    m_overview->pause();
    m_nextTokens->pause();
    m_preview->forget();
}

void LayersPage::fit()
{
    m_graph->fit();
    m_preview->fit();
}

void LayersPage::forget()
{
    m_loadFeed.forget();
    m_graph->forget();
    m_profiles->forgetFailures();
    m_input->forget();
    m_overview->forget();
    m_nextTokens->forget();
    m_preview->forget();
}

std::optional<TensorAddress> LayersPage::shownAddress() const
{
    return selectedModel(context().snapshot(), context().workspace());
}

std::vector<FigureRecipe> LayersPage::figures(const Workspace& workspace) const
{
    const ActivationView view = activationView();
    std::vector<FigureRecipe> recipes;
    if (const auto part = selectedModel(context().snapshot(), workspace); part && m_graph->isVisible())
        recipes.push_back(graphRecipe(context().snapshot(), workspace, *part));
    if (view != ActivationView::Output || m_preview->settled())
        std::ranges::copy(activationFigures(context().snapshot(), workspace, view, m_preview->settled()),
                          std::back_inserter(recipes));
    std::ranges::copy(layerFigures(context().snapshot(), workspace), std::back_inserter(recipes));
    return recipes;
}

PageKind layersPage()
{
    return pageKindOf<LayersPage, LayersSpec, GraphSpec>(
        Text::tr("Layers"), Text::tr("The layer table and the graph"), allLayerFigures);
}

} // namespace tensorscope
