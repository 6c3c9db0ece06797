#include "views/pages/layers/graph/GraphView.h"

#include "model/core/Numbers.h"
#include "model/layers/LayersSpec.h"

#include <QShortcut>

namespace tensorscope {
namespace {

/// For the status bar.
QString boxReadout(const Drawing& drawing, int index)
{
    const Drawing::Box& box = drawing.boxes[index];
    QStringList words{drawing.itemOf(index).path, box.note};
    if (box.value) {
        const bool isCount =
            drawing.color == GraphColor::Parameters || drawing.color == GraphColor::Activations;
        words << measureName(drawing.color) + ' '
                     + (isCount && *box.value < 1e15 ? groupedText(std::int64_t(*box.value))
                                                     : roundedText(*box.value));
    }
    words.removeAll({});
    return words.join("  ·  ");
}

} // namespace

GraphView::GraphView(ViewContext& context)
    : m_context(context)
{
    QSplitter* splitter = splitterOf(Qt::Horizontal, {m_stack, m_pane}, {620, 380});
    setLayout(vbox({m_banner, m_bar, {splitter, 1}}));
    connectCanvas();
    connectList();
    connect(m_pane, &NodePane::walked, this, [this](std::size_t node) {
        // The pane may still tell of the graph before this one.
        const DrawingPointer& drawing = m_canvas->drawing();
        if (m_list->isVisible() && node < m_list->modelGraph().graph->nodes.size()) {
            m_list->walkTo(node);
            emit nodeClicked(m_list->modelGraph().graph->nodes[node].label());
        } else if (drawing && node < drawing->outline->flow().hosts.size()
                   && drawing->outline->flow().hosts[node]) {
            chooseItem(int(*drawing->outline->flow().hosts[node]));
        }
    });
    connect(m_bar, &GraphBar::stepAsked, this, &GraphView::stepThroughMatches);
    connect(m_bar, &GraphBar::functionAsked, this, [this](const QString& function) {
        m_context.session.editSpec<GraphSpec>([&](GraphSpec& spec) { spec.function = function; });
    });
    new QShortcut(Qt::Key_F3, this, [this] { stepThroughMatches(1); });
    new QShortcut(Qt::SHIFT | Qt::Key_F3, this, [this] { stepThroughMatches(-1); });
}

void GraphView::connectCanvas()
{
    connect(m_canvas, &GraphCanvas::toggled, this, &GraphView::toggle);
    connect(m_canvas, &GraphCanvas::chosen, this, [this](std::optional<int> box) {
        box ? chooseItem(m_canvas->drawing()->boxes[*box].item)
            : edit([](GraphSpec& spec) { spec.node.clear(); });
    });
    connect(m_canvas, &GraphCanvas::activated, this, [this](int box) {
        const Drawing& drawing = *m_canvas->drawing();
        const std::optional<TensorAddress> weight = m_pane->facts().largestWeight;
        if (m_hasOutputs)
            emit nodeActivated(outputNameOf(drawing.boxes[box].item));
        else if (weight && drawing.diagram.chosen == box)
            m_pane->openWeight(*weight);
    });
    connect(m_canvas, &GraphCanvas::hovered, this, [this](std::optional<int> box) {
        m_context.showReadout(box ? boxReadout(*m_canvas->drawing(), *box) : QString());
    });
    addContextMenu(m_canvas, [this](QMenu& menu, QPoint position) {
        if (const std::optional<int> box = m_canvas->boxAt(position)) {
            const Outline& outline = *m_canvas->drawing()->outline;
            fillMenu(menu, *outline.model().graph,
                     outline.nodeOf(m_canvas->drawing()->itemOf(*box).ops.back()));
            menu.addSeparator();
        }
        menu.addAction(tr("Open All Scopes"), this, [this] {
            edit([](GraphSpec& spec) {
                spec.open = {"*"};
                spec.closed.clear();
            });
        });
        menu.addAction(tr("Fold as at First"), this, [this] { edit(&GraphSpec::foldAsAtFirst); });
        menu.addAction(tr("Export…"), this, m_context.exportFigures);
    });
}

void GraphView::connectList()
{
    const auto nodeAt = [this](const QModelIndex& index) -> const Node& {
        return m_list->modelGraph().graph->nodes[m_list->nodeAt(index)];
    };
    connect(m_list, &NodeList::counted, this, &GraphView::counted);
    connect(m_list, &NodeList::chosen, this, [this](std::optional<std::size_t> node) {
        if (!node)
            return m_pane->clear();
        const ModelGraph model = m_list->modelGraph();
        m_pane->display([model, node](const Task&) { return factsOfNode(model, *node); }, !m_hasOutputs);
        // The drawing will open on it.
        m_context.session.editSpec<GraphSpec>([&](GraphSpec& spec) {
            spec.node = model.graph->nodes[*node].label();
            spec.function = model.graph->nodes[*node].function;
        });
    });
    connect(m_list, &QTreeView::clicked, this,
            [this, nodeAt](const QModelIndex& index) { emit nodeClicked(nodeAt(index).name); });
    connect(m_list, &QTreeView::activated, this,
            [this, nodeAt](const QModelIndex& index) { emit nodeActivated(nodeAt(index).name); });
    addContextMenu(m_list, [this, nodeAt](QMenu& menu, QPoint position) {
        if (const QModelIndex index = m_list->indexAt(position); index.isValid())
            fillMenu(menu, *m_list->modelGraph().graph, nodeAt(index));
    });
}

void GraphView::fillMenu(QMenu& menu, const Graph& graph, const Node& node)
{
    if (node.label().isEmpty())
        return;
    menu.addAction(tr("Copy Name"), this,
                   [this, name = node.fetchName()] { m_context.copy(name, tr("Copied %1").arg(name)); });
    if (const QString script = node.name.isEmpty() ? QString() : fetchScriptFor(graph, node);
        !script.isEmpty())
        menu.addAction(tr("Copy Python"), this,
                       [this, script] { m_context.copy(script, tr("Copied the Python")); });
    menu.addAction(tr("Model up to Here"), this, [this, name = node.label()] { emit upToAsked(name); });
}

void GraphView::display(const TensorAddress& part, bool hasOutputs)
{
    // The page's jobs may deliver before it has learnt that the part is gone.
    if (const RunPointer run = m_context.snapshot().findRun(part.runAddress());
        !run || !run->findPart(part.part))
        return;
    const GraphChoice choice = chosenGraph(m_context.snapshot(), m_context.workspace(), part);
    const bool isOtherView =
        m_choice && (m_choice->shown.address != part || m_choice->spec.showsList != choice.spec.showsList);
    if (isOtherView) {
        forget();
        m_pane->clear();
        m_canvas->setDrawing(nullptr);
    }
    m_choice = choice;
    m_hasOutputs = hasOutputs;
    // An output takes the room at the side.
    qobject_cast<QSplitter*>(m_pane->parentWidget())
        ->setOrientation(hasOutputs ? Qt::Vertical : Qt::Horizontal);
    m_stack->setCurrentIndex(int(choice.spec.showsList));
    if (choice.spec.showsList) {
        m_banner->clear();
        m_bar->hide();
        return m_list->display(choice);
    }
    measure();
    draw();
}

void GraphView::measure()
{
    if (!m_choice->spec.showsChanges()) {
        m_changeFeed.forget();
        m_changes = nullptr;
        return;
    }
    const auto work = [choice = *m_choice](const Task& task) -> Changes {
        return std::make_shared<WeightChanges>(measureChanges(choice, task));
    };
    const auto done = [this](const Result<Changes>& changes) {
        m_changes = changes;
        showNotices();
        draw();
    };
    const SideIdentity baseline = identityOf(m_choice->snapshot, m_choice->baseline());
    m_changeFeed.want({m_choice->checkpoint().contents, baseline, m_choice->pairing}, work, done);
}

void GraphView::draw()
{
    const GraphChoice& choice = *m_choice;
    const Changes changes = m_changes.value_or(nullptr);
    const auto work = [drafter = m_drafter, choice, changes](const Task& task) -> DrawingPointer {
        return std::make_shared<Drawing>(
            drafter->draw(choice.load(task), choice.spec, choice.search, changes.get(), task));
    };
    m_drawFeed.want({choice.checkpoint().contents, choice.spec, choice.search.text, choice.search.op,
                     choice.search.showsAuxiliary, changes},
                    work, [this, choice](const Result<DrawingPointer>& drawing) { accept(drawing, choice); });
}

void GraphView::accept(const Result<DrawingPointer>& result, const GraphChoice& choice)
{
    m_failure = result ? std::nullopt : std::optional(result.error());
    if (!result)
        return showNotices();

    const DrawingPointer& drawing = *result;
    const Diagram& diagram = drawing->diagram;
    DrawingPointer previous = m_canvas->drawing();
    const std::pair search(choice.search.text, choice.search.op);
    const bool isNewSearch = std::exchange(m_search, search) != search && (previous || !diagram.chosen);
    m_canvas->setDrawing(drawing);
    m_context.activity.discard(std::move(previous));
    showNotices();
    m_bar->display(*drawing, choice.search);
    emit counted(tr("%1 nodes").arg(groupedText(std::ssize(drawing->outline->flow().ops))));
    const int item = drawing->chosenItem();
    if (diagram.chosen)
        m_pane->display([drawing, item](const Task&) { return factsOfItem(*drawing->outline, item); },
                        !m_hasOutputs);
    else
        m_pane->clear();

    m_context.session.amend([&](Workspace& workspace) {
        // The names of another model would make the page's command fail.
        auto spec = workspace.spec<GraphSpec>();
        spec.dropNames(diagram.unknown);
        if (spec.function == choice.spec.function && spec.function != drawing->outline->flow().function)
            spec.function.clear();
        if (isNewSearch && !diagram.matches.empty() && !std::ranges::binary_search(diagram.matches, item))
            spec.node = drawing->outline->items()[diagram.matches.front()].path;
        workspace.setSpec(spec);
    });
}

void GraphView::showNotices()
{
    const DrawingPointer& drawing = m_canvas->drawing();
    m_banner->clear();
    if (m_failure) {
        m_banner->showProblem(*m_failure);
        if (!m_choice->spec.open.isEmpty())
            m_banner->offer(tr("Fold as at First"), [this] { edit(&GraphSpec::foldAsAtFirst); });
        m_banner->offer(tr("List the Nodes"),
                        [this] { edit([](GraphSpec& spec) { spec.showsList = true; }); });
    } else if (!m_changes) {
        m_banner->showText(Banner::Tone::Notice, sentence(m_changes.error()));
    } else if (*m_changes) {
        const QString unmeasured = (*m_changes)->unmeasured > 0 ? unmeasuredText(**m_changes) : QString();
        m_banner->showText(Banner::Tone::Notice,
                           tr("Against %1. %2").arg((*m_changes)->baselineTitle, unmeasured).trimmed());
    } else if (drawing && drawing->color != GraphColor::Type && !drawing->colorBar
               && !m_changeFeed.isRunning()) {
        m_banner->showText(Banner::Tone::Notice,
                           tr("The file does not tell enough of these nodes to colour them so"));
    }
}

void GraphView::stepThroughMatches(int direction)
{
    const DrawingPointer drawing = m_canvas->drawing();
    const NodeFilter search = m_context.workspace().spec<LayersSpec>().nodes;
    const bool isCurrent = m_search == std::pair(search.text, search.op);
    if (!m_canvas->isVisible() || !drawing || !isCurrent || drawing->diagram.matches.empty())
        return;
    const std::vector<int>& matches = drawing->diagram.matches;
    const std::optional<int> box = drawing->diagram.chosen;
    const int current = box ? int(drawing->itemOf(*box).ops.front()) : -1;
    const std::ptrdiff_t place = direction > 0
                                   ? std::ranges::upper_bound(matches, current) - matches.begin()
                                   : std::ranges::lower_bound(matches, current) - matches.begin() - 1;
    const int item = matches[(place + std::ssize(matches)) % std::ssize(matches)];
    m_context.session.editSpec<GraphSpec>(
        [&](GraphSpec& spec) { spec.node = drawing->outline->items()[item].path; });
    emit nodeClicked(outputNameOf(item));
}

void GraphView::edit(const std::function<void(GraphSpec&)>& change)
{
    m_context.session.editSpec<GraphSpec>([&](GraphSpec& spec) {
        for (const QString& path :
             m_canvas->drawing() ? m_canvas->drawing()->diagram.revealed : QStringList())
            spec.setOpen(path, true);
        change(spec);
    });
}

void GraphView::chooseItem(int item)
{
    edit([&](GraphSpec& spec) { spec.node = m_canvas->drawing()->outline->items()[item].path; });
    if (const QString name = outputNameOf(item); !name.isEmpty())
        emit nodeClicked(name);
}

void GraphView::toggle(int box)
{
    const Drawing& drawing = *m_canvas->drawing();
    edit([&](GraphSpec& spec) {
        spec.node = drawing.itemOf(box).path;
        spec.setOpen(spec.node, !drawing.boxes[box].isOpen);
    });
}

QString GraphView::outputNameOf(int item) const
{
    const Outline& outline = *m_canvas->drawing()->outline;
    return outline.nodeOf(outline.items()[item].ops.back()).label();
}

bool GraphView::copyName()
{
    if (m_pane->isVisible())
        m_pane->copyName();
    return m_pane->isVisible();
}

void GraphView::forget()
{
    m_drawFeed.forget();
    m_changeFeed.forget();
    m_changes = nullptr;
    m_list->forget();
}

void GraphView::hideEvent(QHideEvent*)
{
    m_drawFeed.pause();
    m_changeFeed.pause();
}

} // namespace tensorscope
