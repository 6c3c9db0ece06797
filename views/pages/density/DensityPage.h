#pragma once

#include "views/common/Banner.h"
#include "views/pages/Page.h"
#include "views/pages/density/DensityOptions.h"
#include "views/pages/density/DensityRecipes.h"
#include "views/pages/density/PaneGrid.h"
#include "views/pages/density/ViewFeeds.h"

#include <deque>

namespace tensorscope {

/// A NeRF's density, or a stored volume, as linked slices and a 3D scene; and its colour, as a render.
///
/// Work flows from the checkpoint to the slices, and once they are sharp, to the volume and its surface.
/// Each step is a feed. After any result advance() asks all of them for what is now wanted, and those
/// whose request is unchanged do nothing.
class DensityPage : public Page {
    Q_OBJECT

public:
    explicit DensityPage(ViewContext& context);

    std::vector<FigureRecipe> figures(const Workspace& workspace) const override;
    std::vector<Step> steps() const override;
    void fit() override;
    std::optional<TensorAddress> shownAddress() const override;
    void forget() override;
    bool takeDroppedFile(const QString& path) override;

protected:
    void refresh() override;
    void pause() override;

private:
    struct SurveyRequest {
        nerf::Origins origins;
        nerf::FieldOptions options;
        nerf::Channel channel;

        bool operator==(const SurveyRequest&) const = default;
    };

    void fillMenu(QMenu& menu, QPoint);
    void connectPanes();
    void connectRender();
    void edit(const std::function<void(DensitySpec&)>& change) const;
    void fitToContent();
    template <class Action>
    void forEachPictureFeed(Action action);

    /// Stores a feed's result, or shows its failure, and goes on.
    template <class T>
    std::function<void(Result<T>)> storeIn(T& place);
    /// Of the workspace's origins, the kind that the last survey settled on.
    std::optional<nerf::Origin> shownOrigin(const Workspace& workspace) const;
    void takeSurvey(Result<std::optional<nerf::Surveyed>> surveyed);
    void advance();
    void advanceSlices(const nerf::ResolvedSpec& resolved);
    void advanceScene(const nerf::ResolvedSpec& resolved);
    void advanceRender(const nerf::ResolvedSpec& resolved);
    void showNothing(const QString& heading, const QString& hint);
    void showHint();
    void showTexts(const nerf::ResolvedSpec& resolved);

    std::shared_ptr<nerf::Cache> m_cache = std::make_shared<nerf::Cache>();
    std::optional<nerf::Surveyed> m_surveyed;
    std::array<nerf::SlicePointer, 4> m_slices;
    std::array<nerf::SlicePointer, 4> m_scenePlanes;
    nerf::SamplesPointer m_volume;
    nerf::SceneContent m_sceneContent;
    /// Nothing more is started after one, until something changes or the user asks.
    std::optional<Error> m_failure;
    std::pair<nerf::Origins, Settings> m_lastRequest;
    DensitySpec::Pane m_touched = DensitySpec::Pane::Render;

    nerf::DensityOptions m_controls;
    QLabel* m_title = headingLabel();
    QLabel* m_recognised = mutedLabel();
    QWidget* m_header = widgetWith(vbox({m_title, m_recognised}, {10, 6, 10, 6}, 1));
    Banner* m_banner = new Banner;
    EmptyState* m_empty = new EmptyState;
    nerf::PaneGrid* m_panes = new nerf::PaneGrid(context().activity);

    Feed<SurveyRequest, std::optional<nerf::Surveyed>> m_surveyFeed;
    std::deque<nerf::SliceFeed> m_sliceFeeds;
    std::deque<nerf::SliceFeed> m_scenePlaneFeeds;
    nerf::VolumeFeed m_volumeFeed;
    Feed<nerf::SceneContentRequest, nerf::SceneContent> m_sceneContentFeed;
    nerf::ViewFeeds m_viewFeeds{context().activity, [this] { advance(); }};
    LatestJob m_fitJob{context().activity, tr("Looking for the content")};
};

PageKind densityPage();

} // namespace tensorscope
