#include "views/pages/compare/tensors/PairCanvas.h"

#include "model/core/Numbers.h"
#include "views/heatmap/HeatmapPane.h"
#include "views/plot/PlotGestures.h"

namespace tensorscope {

PairCanvas::PairCanvas(ViewContext& context)
    : m_context(context)
{
    setMinimumHeight(150);
    auto* gestures = new PlotGestures(this);
    connect(gestures, &PlotGestures::hovered, this, &PairCanvas::hover);
    connect(gestures, &PlotGestures::left, this, [this] { m_context.showReadout({}); });
    onOutdated = [this] { arrange(); };
    for (HeatmapPane*& pane : m_panes) {
        pane = new HeatmapPane(context.activity, this);
        pane->setMinimumSize(0, 0);
        pane->hide();
    }
}

void PairCanvas::setPictures(const PairScenes& scenes, std::optional<PairHistograms> histograms,
                             const QString& message)
{
    m_scenes = scenes;
    m_histograms = std::move(histograms);
    m_message = message;
    arrange();
    for (std::size_t index = 0; index < m_panes.size(); ++index) {
        m_panes[index]->setScene(scenes[index]);
        m_panes[index]->setVisible(scenes[index] != nullptr);
        m_panes[index]->setAccessibleName(scenes[index] ? scenes[index]->title : QString());
    }
}

void PairCanvas::arrange()
{
    Figure histograms;
    if (m_histograms)
        addHistograms(histograms, *m_histograms, Theme::of(this));
    setFigure(std::move(histograms), m_message);

    const std::array<QRectF, 3> areas = pairAreas(m_scenes, rect());
    for (std::size_t index = 0; index < m_panes.size(); ++index) {
        if (m_scenes[index])
            m_panes[index]->setGeometry(areas[index].toRect());
    }
}

void PairCanvas::hover(QPointF position)
{
    if (!m_histograms)
        return;
    const QRectF plot = area();
    if (!plot.contains(position))
        return m_context.showReadout({});

    const auto& [range, counts, labels] = *m_histograms;
    const auto buckets = double(std::max(counts[0].size(), counts[1].size()));
    const double bucket =
        std::min(buckets - 1, std::floor((position.x() - plot.left()) / plot.width() * buckets));
    QString text =
        tr("%1 to %2")
            .arg(roundedText(range.at(bucket / buckets)), roundedText(range.at((bucket + 1) / buckets)));
    for (const int side : {0, 1}) {
        if (!counts[side].empty())
            text += QString("   %1 %2")
                        .arg(side == 0 ? "A" : "B", groupedText(counts[side][std::size_t(bucket)]));
    }
    m_context.showReadout(text);
}

} // namespace tensorscope
