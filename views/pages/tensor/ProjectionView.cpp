#include "views/pages/tensor/ProjectionView.h"

#include "model/run/RunState.h"
#include "views/projection/ProjectionRecipe.h"

namespace tensorscope {

ProjectionView::ProjectionView(ViewContext& context, OptionsPanel& panel)
    : StepView(context, panel)
{
    m_rows = m_options->rows();
    addWidget(m_body);
    setCurrentWidget(m_body);
    watch(m_flat->gestures());
    watch(*m_scene->view().gestures());
    connect(m_flat, &ScatterPane::zoomAsked, this,
            [this](std::optional<Interval> x, std::optional<Interval> y) {
                m_options->edit([&](ProjectionSpec& spec) {
                    std::tie(spec.choices.x, spec.choices.y) = std::pair(x, y);
                });
            });
    connect(&m_scene->view(), &nerf::SceneView::cameraMoved, this,
            bindSpec(context.session, &ProjectionSpec::camera).set);
}

void ProjectionView::watch(PlotGestures& gestures)
{
    connect(&gestures, &PlotGestures::hovered, this, [this](QPointF pixel) {
        pick(pixel, m_hoverJob, [this, picture = m_picture](std::optional<std::int64_t> row) {
            m_context.showReadout(row ? picture->describe(*row) : QString());
        });
    });
    connect(&gestures, &PlotGestures::left, this, [this] {
        m_hoverJob.cancel();
        m_context.showReadout({});
    });
    connect(&gestures, &PlotGestures::clicked, this, [this](QPointF pixel) {
        pick(pixel, m_clickJob, [this](std::optional<std::int64_t> row) {
            m_options->edit(
                [&](ProjectionSpec& spec) { spec.choices.near = row ? QString::number(*row) : QString(); });
        });
    });
}

void ProjectionView::pick(QPointF pixel, LatestJob& job,
                          const std::function<void(std::optional<std::int64_t>)>& done)
{
    if (!m_picture)
        return;
    std::function<QPointF(const nerf::Vec3&)> pixelOf = [place =
                                                             m_flat->transform()](const nerf::Vec3& point) {
        return place.map(QPointF(point.x(), point.y()));
    };
    if (const nerf::SceneView& view = m_scene->view(); m_picture->projection->method.dimensions == 3)
        pixelOf =
            std::bind_front(&nerf::Projection::pixelOf, view.scene().projection(view.camera(), view.size()));
    job.start([=, picture = m_picture](const Task&) { return picture->rowAt(pixel, pixelOf); },
              [done](const Result<std::optional<std::int64_t>>& row) { done(row.value_or(std::nullopt)); });
}

ProjectionRequest ProjectionView::requestOf(const TensorStep& tensor, const ProjectionSpec& spec) const
{
    ProjectionRequest request = projectionRequestOf(tensor, spec);
    request.cache = m_cache;
    return request;
}

void ProjectionView::display(const TensorStep& tensor)
{
    m_options->showTensor(commandLineName(tensor.address()), tensor.track().size() > 1);
    project(requestOf(tensor, m_options->spec()));
    search();
    color();
    draw();
}

void ProjectionView::project(const ProjectionRequest& request)
{
    const auto work = [request](const Task& task, const LatestJob::Publish<ProjectionPointer>& publish) {
        return projectionOf(request, task, publish);
    };
    const auto accept = [this, request](const Result<ProjectionPointer>& projection) {
        if (!projection)
            return fail(projection.error());
        m_request = request;
        m_projection = *projection;
        search();
        color();
    };
    // The last picture stays meanwhile, but the spec's choices may no longer be for its rows.
    if (m_projectionFeed.wantInStages<ProjectionPointer>(request.key(), work, accept)) {
        m_projection.reset();
        m_searchFeed.pause();
        m_colorFeed.pause();
    }
}

void ProjectionView::search()
{
    if (!m_projection)
        return;
    const ProjectionSpec spec = m_options->spec();
    using Outcome = std::pair<FoundPointer, std::optional<Error>>;
    const auto work = [request = *m_request, spec](const Task& task) -> Outcome {
        const LabelledRows rows = labelledRowsOf(request.tensor, request.labelTensor, task);
        const Result<FoundRows> found = attempt([&] { return findRows(rows, spec, task); });
        // A mistyped row is no reason to take the picture away.
        return {std::make_shared<FoundRows>(found ? *found : findRows(rows, {}, task)),
                found ? std::nullopt : std::optional(found.error())};
    };
    const auto accept = [this](const Result<Outcome>& outcome) {
        if (!outcome)
            return fail(outcome.error());
        m_found = outcome->first;
        outcome->second ? m_banner->showProblem(*outcome->second) : m_banner->clear();
        color();
    };
    const PointChoices& choices = spec.choices;
    if (m_searchFeed.want({m_request->key(), choices.labelBy, choices.search, choices.near, spec.nearCount},
                          work, accept))
        m_found.reset();
}

void ProjectionView::color()
{
    if (!m_projection || !m_found)
        return;
    ProjectionSpec spec = m_options->spec();
    // Another step's metadata may have other columns.
    if (!m_projection->labels.names.contains(spec.choices.colorBy)
        && spec.choices.colorBy != ProjectionSpec::noColors)
        spec.choices.colorBy.clear();
    const auto work = [projection = m_projection, found = m_found, spec,
                       theme = &Theme::of(this)](const Task&) {
        return std::make_shared<const PointPicture>(projection, found, spec, *theme);
    };
    m_colorFeed.want({m_projection, m_found, spec.choices.colorBy, &Theme::of(this)}, work,
                     [this](const Result<PointPicturePointer>& picture) {
                         if (!picture)
                             return fail(picture.error());
                         m_picture = *picture;
                         m_options->showPicture(m_picture);
                         draw();
                     });
}

void ProjectionView::draw()
{
    if (!m_picture)
        return;
    const ProjectionSpec spec = m_options->spec();
    setCurrentWidget(m_body);
    if (m_picture->projection->method.dimensions == 3) {
        m_panes->setCurrentWidget(m_scene);
        m_scene->display(m_picture->frame, m_picture->scene, spec.camera.value_or(nerf::Camera()));
    } else {
        m_panes->setCurrentWidget(m_flat);
        m_flat->display(m_picture, spec.choices.x, spec.choices.y);
    }
}

void ProjectionView::fail(const Error& error)
{
    m_projection.reset();
    m_picture.reset();
    m_searchFeed.forget();
    m_colorFeed.forget();
    m_options->showPicture(nullptr);
    showProblem(error, tr("No projection"));
}

void ProjectionView::forget()
{
    m_projectionFeed.forget();
    m_searchFeed.forget();
    m_colorFeed.forget();
    m_hoverJob.cancel();
    m_clickJob.cancel();
    m_flat->forget();
    m_scene->view().forget();
}

void ProjectionView::fit()
{
    m_options->edit([](ProjectionSpec& spec) {
        spec.choices.x = spec.choices.y = std::nullopt;
        spec.camera.reset();
    });
}

FigureRecipe ProjectionView::recipe(const TensorStep& tensor, const Workspace& workspace) const
{
    const ProjectionSpec spec = workspace.spec<ProjectionSpec>().forTensor(commandLineName(tensor.address()));
    return projectionRecipe(requestOf(tensor, spec), spec);
}

} // namespace tensorscope
