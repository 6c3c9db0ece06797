#pragma once

#include "model/core/Feed.h"
#include "views/common/ViewContext.h"
#include "views/pages/compare/distances/SidePictures.h"
#include "views/plot/PlotWidget.h"

namespace tensorscope {

namespace nerf {
class SlicePane;
}

/// One slice of every side's density, with one scale and the Density page's crosshair.
class SideSlices : public QWidget {
public:
    explicit SideSlices(ViewContext& context);

    void follow(const std::vector<Side>& sides);
    void pause() { m_feed.pause(); }
    void forget() { m_feed.forget(); }

private:
    void arrange();

    ViewContext& m_context;
    /// It holds the panes, or shows a message.
    PlotWidget* m_canvas = new PlotWidget;
    PlotWidget* m_bar = new PlotWidget;
    std::vector<nerf::SlicePane*> m_panes;
    std::shared_ptr<nerf::Cache> m_cache = std::make_shared<nerf::Cache>();
    Feed<std::tuple<Snapshot, std::vector<Side>, Settings, CompareSpec::SliceAxis>> m_feed{
        m_context.activity, Text::tr("Evaluating slices"), FeedPace::AfterDelivery};
    std::optional<SideDensities> m_shown;
};

} // namespace tensorscope
