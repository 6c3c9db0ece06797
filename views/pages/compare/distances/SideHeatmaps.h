#pragma once

#include "model/core/Feed.h"
#include "views/common/ViewContext.h"
#include "views/pages/compare/distances/SidePictures.h"
#include "views/plot/PlotWidget.h"

namespace tensorscope {

class HeatmapPane;

/// One tensor of every side, with one scale, one zoom and one cursor.
class SideHeatmaps : public QWidget {
    Q_OBJECT

public:
    explicit SideHeatmaps(ViewContext& context);

    void follow(const std::shared_ptr<const Distances>& distances);
    void pause() { m_feed.pause(); }
    void fit();

    const SideScenes& shown() const { return m_shown; }
    void arrangeAs(const Arrangement& axes);

signals:
    void picturesChanged();

private:
    /// What the heatmaps are made from: the tensor's name, the slice, the axes, and the shape that they suit.
    using Source = std::tuple<std::shared_ptr<const Distances>, QString, QString, std::optional<Arrangement>,
                              std::optional<Shape>>;

    HeatmapPane* makePane();
    void arrange();
    void showFraming();
    void editFraming(const std::function<void(Framing&)>& edit);
    void hover(const std::optional<Cell>& cell);

    ViewContext& m_context;
    /// It holds the panes, or shows a message.
    PlotWidget* m_canvas = new PlotWidget;
    PlotWidget* m_bar = new PlotWidget;
    std::vector<HeatmapPane*> m_panes;
    Feed<std::pair<Source, HeatmapSpec>> m_feed{m_context.activity, tr("Reading the tensors")};
    LatestJob m_readoutJob{m_context.activity, tr("Reading a value")};
    Source m_source;
    SideScenes m_shown;
    std::optional<Cell> m_hovered;
};

} // namespace tensorscope
