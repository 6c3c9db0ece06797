#include "views/pages/compare/ComparePage.h"

#include "model/compare/PairLook.h"
#include "views/activations/ModelInput.h"
#include "views/activations/PartingRecipe.h"
#include "views/common/WrappingRow.h"
#include "views/pages/compare/density/DensityPairRecipe.h"
#include "views/pages/compare/distances/DistancesRecipes.h"
#include "views/pages/compare/drift/DriftRecipe.h"
#include "views/pages/compare/tensors/PairRecipe.h"

namespace tensorscope {
namespace {

/// The figure of the view that is up comes first. What the page has measured already is not read again.
std::vector<FigureRecipe> figuresOf(const Snapshot& snapshot, const Workspace& workspace,
                                    const std::shared_ptr<const Comparison>& comparison,
                                    const std::shared_ptr<const Drift>& drift,
                                    const std::shared_ptr<const Distances>& distances,
                                    const std::shared_ptr<nerf::Cache>& densities, bool lacksColour)
{
    const auto spec = workspace.spec<CompareSpec>();
    const Sides sides = resolveSides(snapshot, workspace);
    std::vector<FigureRecipe> figures;
    const bool hasSides = sides.a.isSet() && sides.b.isSet();
    if (hasSides && spec.view == CompareSpec::View::Density) {
        const DensityChoice choice{snapshot, sides, sharedDensitySpec(workspace), spec.sliceAxis, densities};
        figures = {densitySlicesRecipe(choice), densitySurfacesRecipe(choice)};
        if (!lacksColour)
            figures.push_back(densityRendersRecipe(choice));
    }
    const ModelInput input = sharedInput(workspace, {sides.a.address.source, sides.b.address.source});
    if (hasSides && spec.view == CompareSpec::View::Outputs && input.isSet())
        figures = {partingRecipe(snapshot, sides, input)};
    if (hasSides)
        figures.push_back(pairRecipe({snapshot, sides, spec, workspace.spec<PairLook>()}, comparison));
    if (const std::vector<Side> all = resolveAllSides(snapshot, workspace); hasSides && all.size() > 2) {
        const DistancesChoice choice{
            snapshot, all, spec, workspace.spec<PairLook>(), sharedDensitySpec(workspace), distances};
        figures.insert(spec.view == CompareSpec::View::Distances ? figures.begin() : figures.end(),
                       {distancesRecipe(choice),
                        spec.showsDensity ? sideSlicesRecipe(choice) : sideTensorsRecipe(choice)});
    }
    if (const std::optional<RunAddress> run = driftRun(snapshot, sides, spec.map.measure)) {
        const auto place = spec.view == CompareSpec::View::Drift ? figures.begin() : figures.end();
        figures.insert(place, driftRecipe(snapshot, workspace, *run, drift));
    }
    return figures;
}

} // namespace

ComparePage::ComparePage(ViewContext& context)
    : Page(context)
{
    setLayout(vbox({makeHeader(), divider(), m_banner, m_copies, {m_stack, 1}}));
    connect(m_drift, &DriftView::problemsChanged, this, &ComparePage::showDriftProblems);
    m_copies->onFound = [this] { scheduleRefresh(); };
    connect(m_density, &DensityPairView::offerChanged, this, &Page::scheduleRefresh);
    connect(m_parting, &PartingView::offerChanged, this, &Page::scheduleRefresh);
}

QWidget* ComparePage::makeHeader()
{
    m_views = tabBar(tr("Comparisons"), {tr("Tensors"), tr("Drift"), tr("NeRFs"), tr("Outputs"), tr("All")},
                     bindSpec(context().session, &CompareSpec::view).set);
    m_views->setUsesScrollButtons(false);
    m_views->setTabToolTip(0, tr("A and B, tensor by tensor"));
    m_views->setTabToolTip(1,
                           tr("Each tensor's change, or another measure, over all of the run's checkpoints"));
    m_views->setTabToolTip(2, tr("A and B as slices, renders and surfaces"));
    m_views->setTabToolTip(3, tr("A and B on one input, layer by layer"));
    m_views->setTabToolTip(4, tr("The distances between all sides, and one tensor of each"));

    QToolButton* swap = flatButton(QStringLiteral("↔"), tr("Swap A and B"), [this] { swapSides(); });
    swap->setAccessibleName(tr("Swap A and B"));
    QToolButton* add =
        flatButton(QStringLiteral("+"), tr("Compare one more checkpoint"), [this] { addSide(); });
    add->setAccessibleName(tr("Add a side"));
    return new WrappingRow(hbox({{m_pickerA, 10}, swap, {m_pickerB, 10}, add}, {12, 4, 0, 4}, 6),
                           hbox({m_views}, {6, 0, 6, 0}));
}

void ComparePage::addSide()
{
    const Result<void> added = attempt([&] {
        context().session.edit(
            [&](Workspace& workspace) { addCompareSide(workspace, context().snapshot()); });
    });
    if (!added)
        context().showMessage(sentence(added.error()));
}

void ComparePage::swapSides()
{
    const Sides shown = resolveSides(context().snapshot(), context().workspace());
    context().session.editSpec<CompareSpec>([&](CompareSpec& spec) {
        const bool isOneHistory = shown.a.address == shown.b.address;
        const std::optional<Step> pinnedA = spec.a.step;
        spec.a = {shown.b.address, isOneHistory ? shown.b.step : spec.b.step};
        spec.b = {shown.a.address, isOneHistory ? shown.a.step : pinnedA};
    });
}

std::optional<TensorAddress> ComparePage::shownAddress() const
{
    return resolveSides(context().snapshot(), context().workspace()).b.address;
}

std::vector<FigureRecipe> ComparePage::figures(const Workspace& workspace) const
{
    const Sides sides = resolveSides(context().snapshot(), workspace);
    const QWidget* shown = m_stack->currentWidget();
    const DriftChoice map = workspace.spec<CompareSpec>().map;
    const std::optional<RunAddress> run = driftRun(context().snapshot(), sides, map.measure);
    return figuresOf(
        context().snapshot(), workspace, shown == m_comparison ? m_comparison->finished(sides) : nullptr,
        shown == m_drift && run ? m_drift->measured(DriftRequest::ofMap(*run, map)) : nullptr,
        shown == m_distances ? m_distances->finished(resolveAllSides(context().snapshot(), workspace))
                             : nullptr,
        m_density->cache(), m_density->lacksColour());
}

void ComparePage::fit()
{
    if (m_stack->currentWidget() == m_comparison)
        return m_comparison->pairView().fit();
    if (m_stack->currentWidget() == m_density)
        return m_density->fit();
    if (m_stack->currentWidget() == m_distances)
        return m_distances->fit();
    if (m_stack->currentWidget() != m_drift)
        return;
    context().session.editSpec<CompareSpec>(
        [](CompareSpec& spec) { spec.stepRange = spec.rowRange = std::nullopt; });
}

bool ComparePage::copySelection()
{
    if (!m_comparison->table().hasFocus())
        return false;
    m_comparison->table().copySelection();
    return true;
}

bool ComparePage::takeDroppedFile(const QString& path)
{
    // Beside the other views, an array is more likely something to compare.
    const bool isInput = m_parting->isVisible() || (m_parting->isOffered() && isPictureFile(path));
    if (!isInput || !m_parting->input().take(path))
        return false;
    context().session.editSpec<CompareSpec>(
        [](CompareSpec& spec) { spec.view = CompareSpec::View::Outputs; });
    return true;
}

void ComparePage::forget()
{
    m_copies->forget();
    m_parting->forget();
    m_comparison->forget();
    m_drift->forget();
    m_density->forget();
    m_distances->forget();
}

void ComparePage::pause()
{
    m_parting->pause();
    m_comparison->pause();
    m_drift->pause();
    m_density->pause();
    m_distances->pause();
}

void ComparePage::refresh()
{
    const Snapshot& snapshot = context().snapshot();
    const std::vector<Side> all = resolveAllSides(snapshot, context().workspace());
    const Sides sides{all[0], all[1]};
    const CompareSpec::View view = context().workspace().spec<CompareSpec>().view;
    m_copies->follow(sides, view == CompareSpec::View::Tensors);
    std::vector<SideChoice> choices = sideChoices(snapshot);
    std::ranges::copy(m_copies->choices(), std::back_inserter(choices));
    m_pickerA->follow(choices, sides.a);
    m_pickerB->follow(choices, sides.b);

    m_density->probe(sides);
    m_parting->probe(sides);
    showTabs(*m_views, int(view), [&](int tab) {
        if (tab == int(CompareSpec::View::Distances))
            return tab == int(view) || all.size() > 2;
        if (tab == int(CompareSpec::View::Outputs))
            return tab == int(view) || m_parting->isOffered();
        return tab != int(CompareSpec::View::Density) || tab == int(view) || m_density->isOffered();
    });
    showView(view, all, choices);
    m_options->follow(sides);
    m_activationOptions->display(
        view == CompareSpec::View::Outputs ? std::optional(ActivationSpec::View::Overview) : std::nullopt);
    showDriftProblems();
    if (std::exchange(m_steps, stepsToFollow(snapshot, sides.b)) != m_steps)
        emit stepsChanged();
}

void ComparePage::showView(CompareSpec::View view, const std::vector<Side>& all,
                           const std::vector<SideChoice>& choices)
{
    const Sides sides{all[0], all[1]};
    if (view != CompareSpec::View::Distances)
        m_distances->pause();
    if (view != CompareSpec::View::Tensors)
        m_comparison->pause();
    if (view != CompareSpec::View::Density)
        m_density->pause();
    if (view != CompareSpec::View::Outputs)
        m_parting->pause();
    if (view == CompareSpec::View::Drift) {
        const DriftMeasure measure = context().workspace().spec<CompareSpec>().map.measure;
        const std::optional<RunAddress> run = driftRun(context().snapshot(), sides, measure);
        if (!run) {
            return showEmpty(tr("No run with several checkpoints"),
                             tr("Open a folder of numbered checkpoints, and choose it as B. "
                                "For the other measures, one checkpoint will do."));
        }
        m_stack->setCurrentWidget(m_drift);
        return m_drift->follow(*run);
    }

    m_drift->pause();
    if (!sides.a.isSet() || !sides.b.isSet()) {
        return showEmpty(
            tr("Comparing takes two"),
            tr("Open two checkpoints or arrays, or a folder of checkpoints. You can also right-click "
               "anything in the tree and choose Compare as A, or as B."));
    }
    if (view == CompareSpec::View::Density) {
        m_stack->setCurrentWidget(m_density);
        return m_density->follow(sides);
    }
    if (view == CompareSpec::View::Outputs) {
        m_stack->setCurrentWidget(m_parting);
        return m_parting->follow(sides);
    }
    if (view == CompareSpec::View::Distances) {
        m_stack->setCurrentWidget(m_distances);
        return m_distances->follow(all, choices);
    }
    m_stack->setCurrentWidget(m_comparison);
    m_comparison->follow(sides);
}

void ComparePage::showEmpty(const QString& heading, const QString& hint)
{
    pause();
    m_empty->setText(heading, hint);
    m_stack->setCurrentWidget(m_empty);
}

void ComparePage::showDriftProblems()
{
    const std::vector<Error>& problems = m_drift->problems();
    if (problems.empty() || m_stack->currentWidget() != m_drift)
        return m_banner->clear();
    if (problems.size() == 1 && problems.front().kind() != Error::Kind::Unfinished)
        return m_banner->showProblem(problems.front());
    m_banner->showText(Banner::Tone::Warning, sentence(problems));
}

PageKind comparePage()
{
    const auto figures = [](const Snapshot& snapshot, const Workspace& workspace) {
        const auto densities = std::make_shared<nerf::Cache>();
        const auto lacksColour = [&] {
            const nerf::FieldOptions options = sharedDensitySpec(workspace).model;
            return !openDensityPair(snapshot, resolveSides(snapshot, workspace), options, *densities, {})
                        .hasColour();
        };
        const bool showsNerfs = workspace.spec<CompareSpec>().view == CompareSpec::View::Density;
        return figuresOf(snapshot, workspace, nullptr, nullptr, nullptr, densities,
                         !showsNerfs || attempt(lacksColour).value_or(true));
    };
    return pageKindOf<ComparePage, CompareSpec, PairLook>(Text::tr("Compare"),
                                                          Text::tr("Two checkpoints side by side"), figures);
}

} // namespace tensorscope
