#pragma once

#include "model/core/Feed.h"
#include "model/curves/sweep/SweepChart.h"
#include "views/pages/curves/PageState.h"
#include "views/plot/PlotWidget.h"

namespace tensorscope {

/// The parallel coordinates or the scatter chart. It draws hidden runs too, faintly: a brush hides all runs
/// that do not pass through it.
class SweepPlot : public PlotWidget {
public:
    explicit SweepPlot(PageState& state);

    void refresh();
    /// Null until the first is ready.
    const SweepChart* chart() const { return m_drawing.chart.get(); }
    bool isDrawing() const { return m_feed.isRunning(); }

private:
    struct Request {
        std::shared_ptr<const ShownRuns> runs;
        CurveSpec spec;
        std::shared_ptr<const std::set<RunAddress>> hidden;
        QRectF bounds;
        double pixelRatio = 1;
        const Theme* theme = nullptr;

        bool operator==(const Request&) const = default;
    };
    struct Drawing {
        std::shared_ptr<const SweepChart> chart;
        Figure figure;
    };
    class Artist;

    void followBrushes();
    void paintOverlay(QPainter& painter, const Theme& theme) const;
    std::optional<std::size_t> panelAt(QPointF position) const;
    std::optional<std::size_t> runNear(QPointF position) const;
    void hoverAt(std::optional<QPointF> position);
    void dragTo(QPointF position);
    void clickAt(QPointF position);
    void setBrushes(const SweepChart::Brushes& brushes);

    PageState& m_state;
    Feed<Request> m_feed{m_state.view.activity, Text::tr("Drawing runs"), FeedPace::AfterDelivery};
    std::shared_ptr<Artist> m_artist;
    Drawing m_drawing;
    /// The spec's, unless runs have been shown or hidden in some other way since.
    SweepChart::Brushes m_brushes;
    QPointF m_dragStart;
    SweepChart::Brushes m_brushesAtStart;
    std::optional<std::size_t> m_hovered;
};

} // namespace tensorscope
