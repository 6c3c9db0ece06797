#include "views/pages/tensor/TensorPage.h"

#include "model/core/Numbers.h"
#include "model/mesh/LoggedMesh.h"
#include "model/projection/ProjectionSpec.h"
#include "model/spectrum/SpectrumSpec.h"
#include "model/tensor/Slicing.h"
#include "views/common/Widgets.h"
#include "views/heatmap/TensorRecipe.h"
#include "views/plot/HistogramStrip.h"

namespace tensorscope {
namespace {

TensorStep stepAtCursor(const Snapshot& snapshot, const Workspace& workspace, const TensorChoice& choice)
{
    return {snapshot, choice,
            choice.track().nearestPosition(cursorStep(snapshot, workspace, choice.address()))};
}

/// For `tensorscope export`. Only the tensor's shape tells how it can be shown, so this may read it.
std::vector<FigureRecipe> savedFigures(const Snapshot& snapshot, const Workspace& workspace)
{
    const std::optional<TensorChoice> choice = chosenTensor(snapshot, workspace);
    const auto spec = workspace.spec<TensorSpec>();
    if (choice && (spec.view || choice->address().part.isEmpty())) {
        TensorStep tensor = stepAtCursor(snapshot, workspace, *choice);
        // If it cannot be read, the heatmap will say so.
        tensor.known = attempt([&] { return tensor.load({}); }).value_or(nullptr);
        const TensorView view =
            tensor.known ? resolvedView(spec.view, *tensor.known, snapshot) : TensorView::Heatmap;
        if (view != TensorView::Heatmap) {
            tensor.slice = spec.framingFor(tensor.known->tensor.shape()).slice;
            return {stepViewRecipe(view, tensor, workspace)};
        }
    }
    return tensorFigures(snapshot, workspace, choice, spec, std::nullopt);
}

} // namespace

TensorPage::TensorPage(ViewContext& context)
    : Page(context)
{
    setLayout(vbox({m_banner, {m_stack, 1}, m_tracePane, m_input}));
    m_tracePane->hide();
    addContextMenu(m_pane, std::bind_front(&TensorPage::fillMenu, this));

    connect(m_pane, &HeatmapPane::readout, this, context.showReadout);
    connect(m_pane, &HeatmapPane::failed, m_banner, &Banner::showProblem);
    connect(m_pane, &HeatmapPane::zoomAsked, this, [this](const std::optional<QRectF>& zoom) {
        editFraming([&](Framing& framing) { framing.zoom = zoom; });
    });
    connect(m_pane, &HeatmapPane::cellClicked, this, [this](const Cell& cell) {
        const Shape index = m_pane->scene()->heatmap->arranged().indexOf(cell);
        editFraming([&](Framing& framing) { framing.toggleMark(index); });
    });
    connect(m_input, &InputBar::abilitiesChanged, this, &Page::scheduleRefresh);
    connect(m_table, &ValueTable::failed, m_banner, &Banner::showProblem);
    connect(m_table, &ValueTable::copied, this, [&context](qint64 cells) {
        context.showMessage(tr("Copied %1 values").arg(groupedText(cells)));
    });
    connect(m_tracePane, &TracePane::readout, this, context.showReadout);
    connect(m_tracePane, &TracePane::stepAsked, this, [this, &context](Step step) {
        context.moveCursor(shownAddress().value_or(TensorAddress()), step);
    });
    connect(m_options, &TensorOptions::framingAsked, this, &TensorPage::editFraming);
    connect(m_options, &TensorOptions::extremumAsked, this, &TensorPage::goTo);
}

void TensorPage::editFraming(const std::function<void(Framing&)>& change)
{
    if (!m_shown)
        return;
    const Shape& shape = m_shown->loaded->tensor.shape();
    context().session.editSpec<TensorSpec>([&](TensorSpec& spec) {
        spec.framing = spec.framingFor(shape);
        change(spec.framing);
        spec.framedShape = spec.framing == Framing() ? std::nullopt : std::optional(shape);
    });
}

void TensorPage::refresh()
{
    const std::optional<TensorChoice> choice = chosenTensor(context().snapshot(), context().workspace());
    std::vector<Step> steps = choice ? choice->track().steps() : std::vector<Step>();
    if (std::exchange(m_steps, steps) != steps)
        emit stepsChanged();
    followModel(choice);
    if (!choice) {
        forget();
        showStepView(TensorView::Heatmap);
        m_banner->clear();
        m_tracePane->hide();
        m_options->showTensor(nullptr, nullptr, false);
        m_empty->setText(tr("No tensor is open"), tr("Drop a checkpoint, an array or a folder of dumps here, "
                                                     "or press Ctrl+V to paste a printed tensor."));
        return m_stack->setCurrentWidget(m_empty);
    }

    if (!choice->address().name.isEmpty())
        context().noteShown(pageName::tensor, choice->address());
    const auto spec = context().workspace().spec<TensorSpec>();
    load(*choice, spec);
    display(spec);
    trace(*choice, spec);
}

void TensorPage::load(const TensorChoice& choice, const TensorSpec& spec)
{
    const std::size_t position = choice.track().nearestPosition(context().cursorFor(choice.address()));
    const TensorChoice::Identity identity = choice.identityAt(position);
    const bool isSameTensor = m_shown && m_shown->identity == identity;
    const bool isFramed = spec.framing.axes || !spec.framing.slice.isEmpty();
    const LoadKey key{identity, spec.framing.slice, spec.framing.axes,
                      isFramed ? spec.framedShape : std::nullopt, spec.view};
    if (choice.isWaitingForInput())
        return;

    const auto work = [=, snapshot = context().snapshot(), known = isSameTensor ? m_shown->loaded : nullptr](
                          const Task& task, const LatestJob::Publish<Shown>& publish) {
        Shown shown{identity,
                    known ? known : std::make_shared<TensorChoice::Loaded>(choice.load(position, task))};
        shown.framing = spec.framingFor(shown.loaded->tensor.shape());
        shown.view = resolvedView(spec.view, *shown.loaded, snapshot);
        if (shown.view != TensorView::Heatmap)
            return shown;
        const Result<void> arranged = attempt([&] {
            shown.arranged = std::make_shared<ArrangedTensor>(arrange(*shown.loaded, shown.framing, task));
            const auto preview = [&](HeatmapPointer partial) {
                Shown soFar = shown;
                soFar.heatmap = std::move(partial);
                publish(std::move(soFar));
            };
            if (shown.loaded->tensor.isNumeric())
                shown.heatmap = std::make_shared<Heatmap>(*shown.arranged, task, Heatmap::Preview{preview});
        });
        if (!arranged)
            shown.problem = arranged.error();
        return shown;
    };
    if (m_loadFeed.wantInStages<Shown>(key, work, [this](Result<Shown> shown) { accept(std::move(shown)); }))
        m_measureJob.cancel();
}

void TensorPage::accept(Result<Shown> shown)
{
    const auto spec = context().workspace().spec<TensorSpec>();
    m_banner->clear();
    m_shown = shown ? std::optional(std::move(*shown)) : std::nullopt;
    m_activationOptions->showOutput(m_shown && m_shown->loaded->output ? &*m_shown->loaded->output : nullptr);

    const std::optional<Error> problem = m_shown ? m_shown->problem : shown.error();
    if (problem) {
        m_sceneFeed.forget();
        m_pane->setScene(nullptr);
        m_empty->setText(m_shown ? m_shown->loaded->title : tr("Nothing to show"), sentence(*problem));
        m_stack->setCurrentWidget(m_empty);
        if (problem->kind() == Error::Kind::Cancelled)
            m_banner->showProblem(*problem);
    }
    display(spec);
    if (!problem && m_shown->heatmap && m_shown->heatmap->shareRead())
        m_options->showStatistics(std::nullopt, m_shown->loaded->tensor.dtype(), m_shown->heatmap.get());
    else if (!problem && m_shown->heatmap)
        measure();
    if (const std::optional<TensorChoice> choice = chosenTensor(context().snapshot(), context().workspace()))
        trace(*choice, spec);
}

void TensorPage::followModel(const std::optional<TensorChoice>& choice)
{
    const TensorAddress address = choice ? choice->address() : TensorAddress();
    const Part* part =
        choice ? context().snapshot().findRun(address.runAddress())->findPart(address.part) : nullptr;
    std::vector<InputBar::Model> models;
    if (part && part->kind != Part::Kind::Array)
        models.push_back({address.source, part->nearest(context().cursorFor(address))});
    // Whoever looks at one weight needs no input, and why a model cannot run is for the Layers page to say.
    const bool isWanted = address.name.isEmpty() && m_input->abilities().canRun;
    m_input->follow(models, isWanted);
    m_activationOptions->display(isWanted ? std::optional(ActivationSpec::View::Output) : std::nullopt);
}

void TensorPage::display(const TensorSpec& spec)
{
    // What was loaded may be of a source that has been closed since.
    if (m_shown && !context().snapshot().findRun(m_shown->loaded->address.runAddress()))
        m_shown.reset();
    const TensorView view = m_shown ? m_shown->view : TensorView::Heatmap;
    m_options->showTensor(m_shown ? m_shown->loaded.get() : nullptr,
                          m_shown ? m_shown->arranged.get() : nullptr, m_steps.size() > 1, view);
    showStepView(view);
    if (!m_shown || m_shown->problem || m_stepView)
        return;
    m_tracePane->setStep(m_shown->loaded->step);
    const Framing framing = spec.framingFor(m_shown->loaded->tensor.shape());
    const std::optional<Cell> mark = m_shown->arranged->shownCell(framing.mark);

    const bool showsTable = spec.showsTable || !m_shown->heatmap;
    m_stack->setCurrentWidget(showsTable ? static_cast<QWidget*>(m_table) : m_pane);
    m_table->display(showsTable ? m_shown->arranged : nullptr, mark);
    if (showsTable) {
        const QString cut = m_table->isCutShort() ? tr("  ·  the table ends at %1; slice to see the rest")
                                                        .arg(groupedText(ValueTable::mostSections))
                                                  : QString();
        m_banner->showText(Banner::Tone::Notice,
                           m_shown->loaded->title + "  ·  "
                               + heatmapNote(*m_shown->loaded, *m_shown->arranged, framing) + cut);
    } else if (m_banner->text().startsWith(m_shown->loaded->title)) {
        m_banner->clear();
    }
    if (!m_shown->heatmap)
        return;

    m_pane->setZoom(framing.zoom);
    m_pane->setMark(mark);
    const auto work = [shown = *m_shown, look = spec.heatmap](const Task& task) {
        return loadedScene(*shown.loaded, shown.heatmap, look, shown.framing, task);
    };
    m_sceneFeed.want({m_shown->heatmap, spec.heatmap}, work,
                     [this](const Result<HeatmapScenePointer>& scene) {
                         if (!scene)
                             return m_banner->showProblem(scene.error());
                         m_pane->setScene(*scene);
                         m_options->showColors((*scene)->colors);
                     });
}

std::optional<TensorStep> TensorPage::shownStep(const Workspace& workspace) const
{
    const std::optional<TensorChoice> choice = chosenTensor(context().snapshot(), workspace);
    if (!choice || !m_shown)
        return std::nullopt;
    TensorStep tensor = stepAtCursor(context().snapshot(), workspace, *choice);
    tensor.slice = workspace.spec<TensorSpec>().framingFor(m_shown->loaded->tensor.shape()).slice;
    if (choice->identityAt(tensor.position) == m_shown->identity)
        tensor.known = m_shown->loaded;
    // With the name that was settled on, all its steps are of one tensor.
    TensorAddress part = m_shown->loaded->address;
    part.name.clear();
    if (choice->address() == part)
        tensor.choice = {tensor.snapshot, m_shown->loaded->address};
    return tensor;
}

void TensorPage::showStepView(TensorView view)
{
    StepView*& wanted = m_stepViews[view];
    if (!wanted && view != TensorView::Heatmap)
        m_stack->addWidget(wanted = makeStepView(view, context(), *options()));
    if (StepView* before = std::exchange(m_stepView, wanted); before && before != wanted) {
        before->forget();
        before->hideRows();
    }
    if (!wanted)
        return;
    m_stack->setCurrentWidget(wanted);
    if (const std::optional<TensorStep> tensor = shownStep(context().workspace()); tensor && tensor->known)
        wanted->display(*tensor);
}

void TensorPage::measure()
{
    const HeatmapPointer heatmap = m_shown->heatmap;
    const Tensor tensor = m_shown->loaded->tensor;
    // The heatmap's own pass serves, unless it left values out or rounded 64-bit integers.
    const bool isRounded = isInteger(tensor.dtype()) && elementSize(tensor.dtype()) == 8;
    std::optional<Statistics> known;
    if (heatmap->arranged().showsAll() && m_shown->framing.slice.isEmpty() && !isRounded)
        known = heatmap->statistics();
    else if (m_statistics && m_statistics->first == m_shown->loaded)
        known = m_statistics->second;
    m_options->showStatistics(known, tensor.dtype(), heatmap.get());

    using Measures = std::pair<ValueHistogram, std::optional<Statistics>>;
    const auto work = [=](const Task& task, const LatestJob::Publish<Measures>& publish) {
        const ValueHistogram histogram =
            heatmap->histogram(heatmap->statistics().range(), HistogramStrip::buckets, task);
        publish({histogram, known});
        return Measures{histogram, known ? *known : statisticsOf(tensor, task)};
    };
    m_measureJob.startInStages<Measures>(
        work, [this, heatmap, loaded = m_shown->loaded](const Result<Measures>& measures) {
            if (!measures)
                return m_banner->showProblem(measures.error());
            m_options->showHistogram(measures->first);
            m_options->showStatistics(measures->second, loaded->tensor.dtype(), heatmap.get());
            if (measures->second)
                m_statistics = {loaded, *measures->second};
        });
}

void TensorPage::trace(const TensorChoice& choice, const TensorSpec& spec)
{
    const std::size_t count = choice.track().size();
    if (spec.trace.isEmpty() || count < 2 || m_stepView) {
        m_traceFeed.forget();
        return m_tracePane->hide();
    }
    const TraceKey key{choice.identityAt(count - 1), count, spec.trace, spec.framing.slice,
                       spec.trace == traceNames().front() ? spec.framing.mark : std::nullopt};
    m_tracePane->show();
    if (spec.trace == traceNames().front() && !spec.framing.mark) {
        m_traceFeed.forget();
        return m_tracePane->setTrace(tl::unexpected(Error(tr("Click a cell to follow it over the steps"))));
    }
    const auto work = [choice, spec](const Task& task) { return traceOverSteps(choice, spec, task); };
    m_traceFeed.want(key, work,
                     [this](Result<StepTrace> result) { m_tracePane->setTrace(std::move(result)); });
}

void TensorPage::goTo(Extremum extremum)
{
    if (!m_shown || !m_shown->heatmap)
        return;
    const auto work = [extremum, tensor = sliced(m_shown->loaded->tensor, m_shown->framing.slice)](
                          const Task& task) { return findExtremum(tensor, extremum, task); };
    m_extremumJob.start(work, [this, heatmap = m_shown->heatmap](const Result<std::optional<Shape>>& index) {
        if (!index)
            return m_banner->showProblem(index.error());
        if (!*index)
            return context().showMessage(tr("There is no such value"));
        if (!m_pane->scene() || m_pane->scene()->heatmap != heatmap)
            return;
        Arrangement axes = heatmap->arranged().arrangement();
        for (std::size_t axis = 0; axis < axes.size(); ++axis)
            axes[axis].index = axes[axis].role == AxisRole::Slider ? (**index)[axis] : 0;
        editFraming([&](Framing& framing) {
            if (axes != heatmap->arranged().arrangement())
                framing.axes = axes;
            framing.mark = *index;
            framing.zoom = m_pane->zoomAround(heatmap->arranged().cellOf(**index));
        });
    });
}

void TensorPage::fillMenu(QMenu& menu, QPoint position)
{
    menu.addAction(tr("Fit"), this, &TensorPage::fit);
    menu.addAction(tr("Go to the First NaN"), this, [this] { goTo(Extremum::FirstNonFinite); });
    menu.addAction(tr("Go to the Maximum"), this, [this] { goTo(Extremum::Maximum); });
    if (const auto cell = m_pane->cellAt(position); cell && m_steps.size() > 1) {
        menu.addAction(tr("Plot This Cell over Steps"), this,
                       [this, index = m_pane->scene()->heatmap->arranged().indexOf(*cell)] {
                           editFraming([&](Framing& framing) { framing.mark = index; });
                           context().session.editSpec<TensorSpec>(
                               [](TensorSpec& spec) { spec.trace = traceNames().front(); });
                       });
    }
    menu.addSeparator();
    menu.addAction(tr("Export…"), this, context().exportFigures);
}

void TensorPage::pause()
{
    if (m_stepView)
        m_stepView->forget();
    if (m_loadFeed.isRunning() || m_sceneFeed.isRunning() || m_measureJob.isRunning()
        || m_traceFeed.isRunning())
        forget();
}

void TensorPage::forget()
{
    m_loadFeed.forget();
    m_sceneFeed.forget();
    m_measureJob.cancel();
    m_traceFeed.forget();
    m_extremumJob.cancel();
    m_input->forget();
    m_shown.reset();
    if (m_stepView)
        m_stepView->forget();
}

void TensorPage::fit()
{
    if (m_stepView)
        return m_stepView->fit();
    editFraming([](Framing& framing) { framing.zoom.reset(); });
}

bool TensorPage::copySelection()
{
    return m_table->isVisible() && m_table->copySelection();
}

bool TensorPage::takeDroppedFile(const QString& path)
{
    if (!m_input->abilities().canRun || !m_input->take(path))
        return false;
    context().session.edit([](Workspace& workspace) { workspace.selection.name.clear(); });
    return true;
}

std::optional<TensorAddress> TensorPage::shownAddress() const
{
    const std::optional<TensorChoice> choice = chosenTensor(context().snapshot(), context().workspace());
    return choice ? std::optional(choice->address()) : std::nullopt;
}

std::vector<FigureRecipe> TensorPage::figures(const Workspace& workspace) const
{
    if (!m_shown)
        return {};
    if (const std::optional<TensorStep> tensor = m_stepView ? shownStep(workspace) : std::nullopt)
        return {m_stepView->recipe(*tensor, workspace)};
    const Snapshot& snapshot = context().snapshot();
    std::vector<FigureRecipe> recipes =
        tensorFigures(snapshot, workspace, chosenTensor(snapshot, workspace), workspace.spec<TensorSpec>(),
                      SettledChoice::of(*m_shown->loaded));
    if (!m_shown->heatmap && !recipes.empty())
        recipes.front().prepare = nullptr;
    return recipes;
}

PageKind tensorPage()
{
    return pageKindOf<TensorPage, TensorSpec, SpectrumSpec, ProjectionSpec, MeshSpec>(
        Text::tr("Tensor"), Text::tr("Any tensor as a heatmap"), savedFigures);
}

} // namespace tensorscope
