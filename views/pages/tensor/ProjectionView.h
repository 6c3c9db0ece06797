#pragma once

#include "views/common/Banner.h"
#include "views/pages/tensor/ProjectionOptions.h"
#include "views/pages/tensor/StepView.h"
#include "views/projection/ScatterPane.h"
#include "views/scene/ModelScene.h"

namespace tensorscope {

/// A matrix's rows as points. Three jobs each wait only for what they read: project, search, and colour.
class ProjectionView : public StepView {
    Q_OBJECT

public:
    ProjectionView(ViewContext& context, OptionsPanel& panel);

    void display(const TensorStep& tensor) override;
    void forget() override;
    void fit() override;
    FigureRecipe recipe(const TensorStep& tensor, const Workspace& workspace) const override;

    /// Null while there is none.
    const PointPicturePointer& picture() const { return m_picture; }

private:
    using FoundPointer = std::shared_ptr<const FoundRows>;

    ProjectionRequest requestOf(const TensorStep& tensor, const ProjectionSpec& spec) const;
    void project(const ProjectionRequest& request);
    void search();
    void color();
    void draw();
    void fail(const Error& error);
    void watch(PlotGestures& gestures);
    void pick(QPointF pixel, LatestJob& job, const std::function<void(std::optional<std::int64_t>)>& done);

    ProjectionOptions* m_options = new ProjectionOptions(m_context.session, m_panel);
    Banner* m_banner = new Banner;
    ScatterPane* m_flat = new ScatterPane(m_context.activity);
    FramedScene* m_scene = new FramedScene(m_context.activity);
    QStackedWidget* m_panes = stackOf({m_flat, m_scene});
    QWidget* m_body = widgetWith(vbox({m_banner, {m_panes, 1}}));

    std::shared_ptr<ProjectionRequest::Cache> m_cache = std::make_shared<ProjectionRequest::Cache>(32);
    Feed<ProjectionRequest::Key> m_projectionFeed{m_context.activity, tr("Projecting the rows")};
    Feed<std::tuple<ProjectionRequest::Key, QString, QString, QString, int>> m_searchFeed{m_context.activity,
                                                                                          tr("Finding rows")};
    Feed<std::tuple<ProjectionPointer, FoundPointer, QString, const Theme*>> m_colorFeed{
        m_context.activity, tr("Colouring the points")};
    LatestJob m_hoverJob{m_context.activity, tr("Finding the point")};
    LatestJob m_clickJob{m_context.activity, tr("Finding the point")};

    /// What `m_projection` answers.
    std::optional<ProjectionRequest> m_request;
    ProjectionPointer m_projection;
    /// Null while it is being made for that projection.
    FoundPointer m_found;
    PointPicturePointer m_picture;
};

} // namespace tensorscope
