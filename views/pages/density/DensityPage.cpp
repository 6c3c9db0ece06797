#include "views/pages/density/DensityPage.h"

#include "model/core/Numbers.h"
#include "model/core/Paths.h"
#include "model/nerf/FieldKind.h"
#include "model/run/TensorTrack.h"
#include "views/common/Widgets.h"

namespace tensorscope {

using namespace nerf;

namespace {

/// Other JSON files, such as a trainer's state, are logs, and are opened.
bool namesCameras(const QString& path)
{
    const QString name = fileNameOf(path).toLower();
    return name.endsWith(".json") && name.contains("transforms");
}

} // namespace

template <class T>
std::function<void(Result<T>)> DensityPage::storeIn(T& place)
{
    return [this, &place](Result<T> result) {
        if (result)
            place = std::move(*result);
        else
            m_failure = result.error();
        advance();
    };
}

template <class Action>
void DensityPage::forEachPictureFeed(Action action)
{
    std::ranges::for_each(m_sliceFeeds, action);
    std::ranges::for_each(m_scenePlaneFeeds, action);
    action(m_volumeFeed);
    action(m_sceneContentFeed);
}

DensityPage::DensityPage(ViewContext& context)
    : Page(context)
    , m_controls(*options(), context.session, [this] { fitToContent(); })
    , m_surveyFeed(
          context.activity, tr("Reading the network"),
          [cache = m_cache](const SurveyRequest& request, const Task& task,
                            const auto&) -> std::optional<Surveyed> {
              const std::optional<Origin> origin = request.origins.choose(request.options, *cache, task);
              if (!origin)
                  return std::nullopt;
              return survey(*origin, request.options, request.channel, *cache, task);
          },
          [this](Result<std::optional<Surveyed>> surveyed) { takeSurvey(std::move(surveyed)); })
    , m_volumeFeed(context.activity, tr("Evaluating the volume"), volumeRefinement(m_cache),
                   storeIn(m_volume))
    , m_sceneContentFeed(
          context.activity, tr("Finding the surface"),
          [](const SceneContentRequest& request, const Task& task, const auto&) {
              return sceneContentOf(request, task);
          },
          storeIn(m_sceneContent))
{
    for (std::size_t index = 0; index < m_slices.size(); ++index) {
        m_sliceFeeds.emplace_back(context.activity, tr("Evaluating slices"), sliceRefinement(m_cache),
                                  storeIn(m_slices[index]));
        m_scenePlaneFeeds.emplace_back(context.activity, tr("Evaluating slices"), sliceRefinement(m_cache),
                                       storeIn(m_scenePlanes[index]));
    }

    m_title->setAccessibleName(tr("Shown"));
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_recognised->setWordWrap(true);
    setLayout(vbox({m_banner, m_header, {m_empty, 1}, {m_panes, 1}}));
    showNothing({}, {});
    connectPanes();
    connectRender();
    addContextMenu(this, std::bind_front(&DensityPage::fillMenu, this));
}

void DensityPage::connectPanes()
{
    for (int index = 0; index < int(DensitySpec::Pane::None); ++index) {
        const auto which = DensitySpec::Pane(index);
        const Pane* pane = &m_panes->pane(which);
        connect(pane, &Pane::resized, this, &Page::scheduleRefresh);
        connect(pane, &Pane::touched, this, [this, which] { m_touched = which; });
        connect(pane, &Pane::maximiseToggled, this, [this, which] {
            m_touched = which;
            edit([&](DensitySpec& spec) {
                spec.maximised = spec.maximised == which ? DensitySpec::Pane::None : which;
            });
        });
    }
    for (std::size_t index = 0; index < m_slices.size(); ++index)
        m_panes->slice(index).linkTo(context());
    const SceneView* scene = &m_panes->scene();
    connect(scene, &SceneView::cameraMoved, this, bindSpec(context().session, &DensitySpec::camera).set);
    connect(scene, &SceneView::planeMoved, this, [this](std::size_t index, double offset) {
        edit([&](DensitySpec& spec) {
            if (!m_surveyed)
                return;
            const ResolvedSpec resolved(*m_surveyed, spec);
            if (index >= resolved.planes().size())
                return;
            const Vec3 normal = resolved.planes()[index].normal;
            spec.crosshair = resolved.loadedField.bounds.clamped(
                resolved.crosshair - normal * normal.dot(resolved.crosshair) + normal * offset);
        });
    });
}

void DensityPage::connectRender()
{
    Session& session = context().session;
    const RenderView* rendering = &m_panes->rendering();
    connect(rendering, &RenderView::cameraMoved, this, [this](const std::optional<Camera>& camera) {
        edit([&](DensitySpec& spec) {
            spec.camera = camera;
            spec.frame.reset();
            // The first half of a double click has picked a pixel.
            if (!camera)
                spec.ray.reset();
        });
    });
    connect(rendering, &RenderView::pixelPicked, this, bindSpec(session, &DensitySpec::ray).set);
    connect(rendering, &RenderView::changed, this, &Page::scheduleRefresh);
    connect(&m_panes->scene(), &SceneView::framePicked, this, bindSpec(session, &DensitySpec::frame).set);

    const RayPane* ray = &m_panes->ray();
    connect(ray, &RayPane::pointAsked, this, bindSpec(session, &DensitySpec::crosshair).set);
    connect(ray, &RayPane::readout, this, context().showReadout);
    connect(ray, &RayPane::closeAsked, this, [this] {
        edit([](DensitySpec& spec) {
            spec.ray.reset();
            if (spec.maximised == DensitySpec::Pane::Ray)
                spec.maximised = DensitySpec::Pane::None;
        });
    });
}

bool DensityPage::takeDroppedFile(const QString& path)
{
    if (!m_surveyed || !m_surveyed->loadedField.field->hasColour() || !namesCameras(path))
        return false;
    useCamerasFile(context().session, path);
    return true;
}

void DensityPage::edit(const std::function<void(DensitySpec&)>& change) const
{
    context().session.editSpec<DensitySpec>(change);
}

std::optional<Origin> DensityPage::shownOrigin(const Workspace& workspace) const
{
    const Origins origins = Origins::of(context().snapshot(), workspace);
    const bool showsPart = m_surveyed && !m_surveyed->loadedField.address.part.isEmpty();
    if (origins.logged && !showsPart)
        return origins.logged;
    const auto isShown = [&](const Origin& origin) {
        const TensorAddress& shown = m_surveyed->loadedField.address;
        return origin.address.runAddress() == shown.runAddress();
    };
    if (!showsPart || !origins.part || isShown(*origins.part))
        return origins.part;
    const auto other = std::ranges::find_if(origins.others, isShown);
    return other == origins.others.end() ? origins.part : *other;
}

std::optional<TensorAddress> DensityPage::shownAddress() const
{
    const std::optional<Origin> origin = shownOrigin(context().workspace());
    return origin ? std::optional(origin->address) : std::nullopt;
}

std::vector<FigureRecipe> DensityPage::figures(const Workspace& workspace) const
{
    const std::optional<Origin> origin = shownOrigin(workspace);
    if (!origin || !m_surveyed)
        return {};
    prepareSceneRendering();
    const Recipes::Offer offer{m_surveyed->loadedField.field->hasColour(),
                               m_panes->rendering().rendered().likeness.has_value()};
    DensitySpec::Pane first = m_touched;
    if (!m_panes->pane(first).isVisible())
        first = DensitySpec::Pane::Scene;
    if (first == DensitySpec::Pane::Scene && !m_panes->scene().canDraw())
        first = DensitySpec::Pane::Z;

    // What was chosen for another run, and does not show in this one, must not fail its figures.
    ResolvedSpec shown(*m_surveyed, workspace.spec<DensitySpec>());
    shown.cameras = m_viewFeeds.cameras();
    shown.spec.frame = shown.viewpoint().frame;
    shown.spec.showsFrusta &= shown.cameras != nullptr;
    if (!shown.hasRay())
        shown.spec.ray.reset();
    return Recipes(*origin, shown.spec, m_cache).all(first, offer);
}

std::vector<Step> DensityPage::steps() const
{
    const std::optional<Origin> origin = shownOrigin(context().workspace());
    return origin ? TensorTrack(origin->snapshot, origin->address).steps() : std::vector<Step>();
}

void DensityPage::fit()
{
    edit([](DensitySpec& spec) {
        spec.zoom.reset();
        spec.camera.reset();
    });
}

void DensityPage::fitToContent()
{
    if (!m_surveyed)
        return;
    const ResolvedSpec resolved(*m_surveyed, context().workspace().spec<DensitySpec>());
    const auto search = [resolved](const Task& task) {
        return nerf::fitToContent(*resolved.loadedField.field, resolved.loadedField.bounds,
                                  resolved.threshold, task);
    };
    m_fitJob.start(search, [this](const Result<Box>& bounds) {
        if (!bounds)
            return context().showMessage(sentence(bounds.error()));
        edit([&](DensitySpec& spec) {
            spec.model.bounds = *bounds;
            spec.zoom.reset();
        });
    });
}

void DensityPage::fillMenu(QMenu& menu, QPoint)
{
    if (!m_surveyed)
        return;
    menu.addAction(tr("Reset zoom and camera"), this, &DensityPage::fit);
    menu.addAction(tr("Centre the crosshair"), this,
                   [this] { edit([](DensitySpec& spec) { spec.crosshair.reset(); }); });
    menu.addAction(tr("Fit bounds to content"), this, &DensityPage::fitToContent)
        ->setEnabled(!m_surveyed->loadedField.isStoredVolume());
    menu.addAction(tr("Reset bounds"), this,
                   [this] { edit([](DensitySpec& spec) { spec.model.bounds.reset(); }); });
    menu.addSeparator();
    menu.addAction(tr("Export…"), this, [this] { context().exportFigures(); });
}

void DensityPage::forget()
{
    m_surveyFeed.forget();
    forEachPictureFeed([](auto& feed) { feed.forget(); });
    m_viewFeeds.forget();
    m_panes->scene().forget();
    m_panes->rendering().forget();
    m_failure.reset();
}

void DensityPage::pause()
{
    m_surveyFeed.pause();
    forEachPictureFeed([](auto& feed) { feed.pause(); });
    m_viewFeeds.pause();
    m_fitJob.cancel();
}

void DensityPage::refresh()
{
    const Origins origins = Origins::of(context().snapshot(), context().workspace());
    if (!origins.logged && !origins.part) {
        forget();
        m_cache->clear();
        m_lastRequest = {};
        return showHint();
    }
    const auto spec = context().workspace().spec<DensitySpec>();
    const std::pair request(origins, settingsOf(spec));
    if (std::exchange(m_lastRequest, request) != request && m_failure)
        forget();
    m_surveyFeed.want({origins, spec.model, spec.channel});
    advance();
}

void DensityPage::takeSurvey(Result<std::optional<Surveyed>> surveyed)
{
    if (!surveyed && surveyed.error().kind() != Error::Kind::Cancelled)
        return showNothing(tr("No density to show"), sentence(surveyed.error()));
    if (surveyed && !*surveyed)
        return showHint();

    if (!surveyed) {
        m_failure = surveyed.error();
    } else {
        // Another step's pictures stay until their successors are ready, but another subject's would mislead.
        const std::optional<Surveyed> previous = std::exchange(m_surveyed, std::move(*surveyed));
        if (!previous || previous->loadedField.address != m_surveyed->loadedField.address) {
            forEachPictureFeed([](auto& feed) { feed.forget(); });
            m_slices = m_scenePlanes = {};
            m_volume.reset();
            m_sceneContent = {};
            emit stepsChanged();
            context().noteShown(pageName::density, m_surveyed->loadedField.address);
        }
    }
    advance();
}

void DensityPage::showHint()
{
    showNothing(tr("No NeRF is open"),
                tr("Open a NeRF's checkpoint or its folder, or select a tensor with three axes."));
}

void DensityPage::showNothing(const QString& heading, const QString& hint)
{
    forEachPictureFeed([](auto& feed) { feed.forget(); });
    m_viewFeeds.forget();
    m_panes->rendering().clear();
    m_surveyed.reset();
    m_empty->setText(heading, hint);
    m_empty->show();
    m_header->hide();
    m_panes->hide();
    m_banner->clear();
    m_controls.present(nullptr, {});
}

void DensityPage::advance()
{
    if (m_failure) {
        m_banner->showProblem(*m_failure);
        m_banner->offer(tr("Try again"), [this] {
            forget();
            scheduleRefresh();
        });
    }
    if (!m_surveyed || m_failure || !isVisible())
        return;
    DensitySpec spec = context().workspace().spec<DensitySpec>();
    // While the next survey is under way, the spec may name a layer that this one knows nothing of.
    spec.channel = m_surveyed->channel;
    ResolvedSpec resolved(*m_surveyed, spec);
    m_viewFeeds.complete(resolved, context().snapshot());

    showTexts(resolved);
    m_empty->hide();
    m_header->show();
    m_panes->show();
    layout()->activate();
    m_panes->arrange({.hasOblique = spec.oblique.has_value(),
                      .hasRender = resolved.loadedField.field->hasColour(),
                      .hasPhotograph = m_panes->rendering().rendered().likeness.has_value(),
                      .hasRay = resolved.hasRay(),
                      .maximised = spec.maximised});
    m_panes->setColorBar(resolved.colors, resolved.valueName(), specialValuesIn(m_slices));
    m_controls.present(&resolved, m_sceneContent);
    advanceRender(resolved);
    advanceSlices(resolved);
    advanceScene(resolved);
}

void DensityPage::advanceRender(const ResolvedSpec& resolved)
{
    m_panes->ray().display(resolved.ray, resolved.densityColors.scale(), resolved.crosshair);
    if (!resolved.loadedField.field->hasColour() || m_viewFeeds.awaitsCamera(resolved))
        return m_panes->rendering().clear();
    const TrainingCamera* chosen = resolved.chosenCamera();
    if (chosen)
        m_panes->rendering().display(resolved, chosen->name,
                                     chosen->photograph.isEmpty() ? tr("no photograph found") : QString());
    else
        m_panes->rendering().display(resolved, tr("Render"),
                                     resolved.ray ? QString() : tr("click a pixel for its ray"));
}

void DensityPage::advanceSlices(const ResolvedSpec& resolved)
{
    const LoadedField& loadedField = resolved.loadedField;
    const SliceZoom zoom = resolved.spec.zoom.value_or(SliceZoom());
    const std::vector<Plane> planes = resolved.planes();
    for (std::size_t index = 0; index < m_slices.size(); ++index) {
        SlicePane& pane = m_panes->slice(index);
        if (!pane.isVisible()) {
            m_sliceFeeds[index].forget();
            m_slices[index].reset();
            continue;
        }
        const Plane& plane = planes[index];
        pane.setView({.plane = plane,
                      .bounds = loadedField.bounds,
                      .zoom = zoom,
                      .crosshair = resolved.crosshair,
                      .title = index < 3 ? plane.label() : tr("oblique"),
                      .note = index < 3 ? QString() : plane.label(),
                      .colorLabel = resolved.valueName(),
                      .ray = resolved.ray});
        pane.setPicture(m_slices[index]);
        const bool hasOwnCells = loadedField.isStoredVolume() && plane.axis();
        m_sliceFeeds[index].want(
            {loadedField.field, resolved.spec.channel, plane,
             hasOwnCells ? sliceGrid(loadedField, plane, zoom, std::nullopt, 0) : pane.screenGrid(),
             resolved.sliceLook()});
    }
}

void DensityPage::advanceScene(const ResolvedSpec& resolved)
{
    SceneView& view = m_panes->scene();
    const bool isSeen = view.isVisible() && view.canDraw();
    const std::vector<Plane> planes = resolved.planes();
    for (std::size_t index = 0; index < m_scenePlanes.size(); ++index) {
        if (isSeen && !resolved.spec.hidesPlanes && index < planes.size())
            m_scenePlaneFeeds[index].want(scenePlaneRequest(resolved, planes[index]));
        else
            m_scenePlaneFeeds[index].pause();
    }

    // With no scene to fill, the volume serves only the histogram.
    const Grid grid = isSeen ? volumeGrid(resolved.loadedField, resolved.spec.resolution)
                             : volumeGrid(resolved.loadedField, std::nullopt, 32);
    if (std::ranges::any_of(m_sliceFeeds, &SliceFeed::isRunning))
        m_volumeFeed.pause();
    else
        m_volumeFeed.want({resolved.loadedField.field, grid});
    if (m_volume) {
        SceneContentRequest request(m_volume, resolved);
        request.wantsSurface &= isSeen;
        request.wantsCloud &= isSeen;
        m_sceneContentFeed.want(request);
    }
    view.setScene(sceneOf(resolved, m_sceneContent, m_scenePlanes, Theme::of(this)),
                  resolved.spec.camera.value_or(Camera()));
}

void DensityPage::showTexts(const ResolvedSpec& resolved)
{
    const LoadedField& loadedField = resolved.loadedField;
    m_title->setText(loadedField.title);
    m_title->setToolTip(plainTip(loadedField.path));
    QString description = tr("Found: %1.").arg(loadedField.recognised.join(", "));
    if (!loadedField.assumed.isEmpty())
        description += ' ' + tr("Assumed: %1.").arg(loadedField.assumed.join(", "));
    m_recognised->setText(description);
    QStringList warnings = loadedField.warnings + m_viewFeeds.warnings(resolved);
    if (const std::optional<Error>& problem = m_panes->rendering().rendered().photographProblem)
        warnings << tr("No photograph: %1.").arg(problem->message());
    if (warnings.join(' ') != m_banner->text())
        m_banner->showText(Banner::Tone::Warning, warnings.join(' '));

    QString note;
    if (const auto [x, y, z] = m_sceneContent.counts; x > 0) {
        const QString points =
            x == y && y == z ? QString::number(x) + u'³' : QString("%1×%2×%3").arg(x).arg(y).arg(z);
        note = tr("%1 points, %2% above %3")
                   .arg(points, roundedText(100 * m_sceneContent.histogram.shareAboveThreshold, 2),
                        roundedText(resolved.threshold));
    }
    m_panes->scene().setNote(note);
}

PageKind densityPage()
{
    PageKind kind = pageKindOf<DensityPage, DensitySpec>(
        Text::tr("Density"), Text::tr("A radiance field in colour, and its density in slices and in 3D"),
        densityFigures);
    kind.suits = [](const Snapshot& snapshot, const Workspace& workspace) {
        const std::optional<TensorAddress> part = selectedPart(snapshot, workspace);
        const auto isNerf = [&] {
            return looksLikeNerf(
                *snapshot.findRun(part->runAddress())->findPart(part->part)->nearest({}).catalog());
        };
        return part && attempt(isNerf).value_or(true);
    };
    return kind;
}

} // namespace tensorscope
