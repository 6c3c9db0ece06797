#include "views/pages/compare/density/DensityPairView.h"

#include "views/common/OptionsPanel.h"
#include "views/slice/Refinement.h"
#include "views/slice/SlicePane.h"

namespace tensorscope {
namespace {

/// Work that publishes what `make` gives on ever finer grids.
template <class Request, class T>
auto refining(T (*make)(const Request&, nerf::Cache&, const Task&), const std::shared_ptr<nerf::Cache>& cache)
{
    return [make, cache](const Request& request, const Task& task, const LatestJob::Publish<T>& publish) {
        const auto isKept = [&](const nerf::FieldPointer& field) {
            return cache->find(*field, request.grid) != nullptr;
        };
        if (!std::ranges::all_of(request.fields, isKept)) {
            Request rough = request;
            for (const nerf::Grid& grid : nerf::stagesTowards(request.grid, *request.fields[0])) {
                rough.grid = grid;
                if (grid != request.grid)
                    publish(make(rough, *cache, task));
            }
        }
        return make(request, *cache, task);
    };
}

} // namespace

template <class T>
std::function<void(Result<T>)> DensityPairView::keepIn(Result<T>& place)
{
    return [this, &place](Result<T> result) {
        place = std::move(result);
        advance();
    };
}

void DensityPairView::showPair(Result<DensityPair> pair)
{
    if (!pair) {
        m_banner->showProblem(pair.error());
        m_body->hide();
        m_pair.reset();
        return;
    }
    m_pair = std::move(*pair);
    advance();
}

void DensityPairView::showBanner()
{
    if (!m_slices || !m_surfaces)
        return m_banner->showProblem(m_slices ? m_surfaces.error() : m_slices.error());
    QStringList warnings = m_pair->a.warnings + m_pair->b.loadedField.warnings;
    warnings.removeDuplicates();
    m_banner->showText(Banner::Tone::Warning, warnings.join(' '));
}

DensityPairView::DensityPairView(ViewContext& context)
    : m_context(context)
    , m_openFeed(
          context.activity, tr("Reading the networks"),
          [cache = m_cache](const OpenRequest& request, const Task& task, const auto&) {
              return openDensityPair(request.snapshot, request.sides, request.options, *cache, task);
          },
          std::bind_front(&DensityPairView::showPair, this))
    , m_slicesFeed(context.activity, tr("Evaluating slices"), refining(pairSlices, m_cache), keepIn(m_slices))
    , m_surfacesFeed(context.activity, tr("Finding the surfaces"), refining(pairSurfaces, m_cache),
                     keepIn(m_surfaces))
{
    m_panes = {new nerf::SlicePane("A", m_body), new nerf::SlicePane("B", m_body),
               new nerf::SlicePane("B − A", m_body)};
    setLayout(vbox({m_banner, {m_body, 1}, Gap{}}));
    m_body->hide();
    for (nerf::SlicePane* pane : m_panes)
        pane->linkTo(context);
    for (const nerf::OrbitPane* pane : std::array<nerf::OrbitPane*, 3>{m_renders[0], m_renders[1], m_scene})
        connect(pane, &nerf::OrbitPane::cameraMoved, this,
                bindSpec(context.session, &DensitySpec::camera).set);
}

void DensityPairView::probe(const Sides& sides)
{
    const Snapshot& snapshot = m_context.snapshot();
    if (std::exchange(m_probed, {identityOf(snapshot, sides.a), identityOf(snapshot, sides.b)}) == m_probed)
        return;
    const auto work = [snapshot, sides](const Task& task) { return areNerfs(snapshot, sides, task); };
    m_probeJob.start(work, [this](const Result<bool>& isOffered) {
        if (isOffered && std::exchange(m_isOffered, *isOffered) != *isOffered)
            emit offerChanged();
    });
}

void DensityPairView::follow(const Sides& sides)
{
    m_openFeed.want({m_context.snapshot(), sides, sharedDensitySpec(m_context.workspace()).model});
    advance();
}

std::optional<nerf::ResolvedSpec> DensityPairView::resolved() const
{
    return m_pair ? std::optional(nerf::ResolvedSpec(m_pair->b, sharedDensitySpec(m_context.workspace())))
                  : std::nullopt;
}

void DensityPairView::advance()
{
    if (!m_pair || !isVisible())
        return;
    const nerf::ResolvedSpec now = *resolved();
    const nerf::Plane plane = now.planes()[std::size_t(m_context.workspace().spec<CompareSpec>().sliceAxis)];
    const PairSlices slices = m_slices.value_or(PairSlices());
    showBanner();
    m_body->show();
    layout()->activate();

    const std::array<std::optional<ColorScale>, 3> colors{std::nullopt, now.colors, slices.differenceColors};
    const std::array notes{m_pair->notes[0], m_pair->notes[1], plane.label()};
    for (std::size_t index = 0; index < m_panes.size(); ++index) {
        m_panes[index]->setView({.plane = plane,
                                 .bounds = now.loadedField.bounds,
                                 .zoom = now.spec.zoom.value_or(nerf::SliceZoom()),
                                 .crosshair = now.crosshair,
                                 .title = m_panes[index]->accessibleName(),
                                 .note = notes[index],
                                 .names = NameSet({notes[0], notes[1]}),
                                 .colors = colors[index],
                                 .colorLabel = now.valueName()});
        m_panes[index]->setPicture(slices.pictures[index]);
    }
    placePanes();
    advanceRenders(now);
    m_slicesFeed.want(
        {{m_pair->a.field, now.loadedField.field}, plane, m_panes[0]->screenGrid(), now.sliceLook()});

    if (m_slicesFeed.isRunning() || !m_slices || !m_scene->canDraw())
        m_surfacesFeed.pause();
    else
        m_surfacesFeed.want({*m_pair, now});
    m_scene->setNote(pairSceneNote(now));
    m_scene->setScene(pairScene(now, m_surfaces.value_or(PairSurfaces())),
                      now.spec.camera.value_or(nerf::Camera()));
    emit settingChanged();
}

void DensityPairView::advanceRenders(const nerf::ResolvedSpec& resolved)
{
    const std::array sides = m_pair->sides(resolved.spec);
    for (std::size_t side = 0; side < sides.size(); ++side) {
        if (m_pair->hasColour())
            m_renders[side]->display(sides[side], m_panes[side]->accessibleName());
        else
            m_renders[side]->clear();
        m_renders[side]->setVisible(m_pair->hasColour());
    }
}

void DensityPairView::placePanes()
{
    // A has no colour bar, so it needs that much less to have a plot as large as the others'.
    constexpr int spared = colorBarWidth - 6;
    const int wide = (m_body->width() + spared) / 3;
    const int height = std::min(m_body->height() * (m_pair->hasColour() ? 5 : 6) / 10, wide - spared);
    m_panes[0]->setGeometry(0, 0, wide - spared, height);
    m_panes[1]->setGeometry(wide - spared, 0, wide, height);
    m_panes[2]->setGeometry(2 * wide - spared, 0, wide, height);

    const int rest = m_body->height() - height;
    const int renderWidth = m_pair->hasColour() ? m_body->width() / 3 : 0;
    m_renders[0]->setGeometry(0, height, renderWidth, rest);
    m_renders[1]->setGeometry(renderWidth, height, renderWidth, rest);
    m_scene->setGeometry(2 * renderWidth, height, m_body->width() - 2 * renderWidth, rest);
}

void DensityPairView::pause()
{
    m_openFeed.pause();
    m_slicesFeed.pause();
    m_surfacesFeed.pause();
}

void DensityPairView::forget()
{
    m_probed = {};
    m_openFeed.forget();
    m_slicesFeed.forget();
    m_surfacesFeed.forget();
    m_scene->forget();
    std::ranges::for_each(m_renders, &nerf::RenderView::forget);
}

void DensityPairView::fit()
{
    m_context.session.editSpec<DensitySpec>([](DensitySpec& spec) {
        spec.zoom.reset();
        spec.camera.reset();
    });
}

void DensityPairView::resizeEvent(QResizeEvent*)
{
    advance();
}

} // namespace tensorscope
