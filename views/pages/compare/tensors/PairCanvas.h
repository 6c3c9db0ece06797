#pragma once

#include "views/common/ViewContext.h"
#include "views/pages/compare/tensors/PairPictures.h"
#include "views/plot/PlotWidget.h"

namespace tensorscope {

class HeatmapPane;

/// Holds a pair's three panes in a row; in their place it can show histograms, or a message.
class PairCanvas : public PlotWidget {
    Q_OBJECT

public:
    explicit PairCanvas(ViewContext& context);

    void setPictures(const PairScenes& scenes, std::optional<PairHistograms> histograms,
                     const QString& message);
    const std::array<HeatmapPane*, 3>& panes() const { return m_panes; }

private:
    void arrange();
    void hover(QPointF position);

    ViewContext& m_context;
    std::array<HeatmapPane*, 3> m_panes{};
    PairScenes m_scenes;
    std::optional<PairHistograms> m_histograms;
    QString m_message;
};

} // namespace tensorscope
