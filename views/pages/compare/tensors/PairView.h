#pragma once

#include "model/core/Feed.h"
#include "views/common/ViewContext.h"
#include "views/common/Widgets.h"
#include "views/pages/compare/tensors/PairPictures.h"
#include "views/plot/PlotWidget.h"

#include <QWidget>

namespace tensorscope {

class HeatmapPane;

/// One pair of a comparison: A, B and B - A with one zoom and one cursor, or its histograms.
class PairView : public QWidget {
    Q_OBJECT

public:
    explicit PairView(ViewContext& context);

    /// `pair` is one of the comparison's, or null while none is chosen.
    void follow(const std::shared_ptr<const Comparison>& comparison, const ComparedPair* pair);
    void pause() { m_feed.pause(); }
    void forget() { m_feed.forget(); }
    void fit();

    /// The pair whose pictures are up.
    const ComparedPair* shownPair() const
    {
        return m_shown.heatmaps[0] || m_shown.heatmaps[1] ? &m_shown.pair : nullptr;
    }

    /// How the first of its heatmaps is arranged; empty while it has none.
    Arrangement arrangement() const;
    void arrangeAs(const Arrangement& axes);

signals:
    void picturesChanged();

private:
    /// What a pair's heatmaps are made from.
    using Source = std::tuple<std::shared_ptr<const SideTensor>, std::shared_ptr<const SideTensor>,
                              std::optional<Arrangement>>;
    using Request = std::tuple<Source, HeatmapSpec, CompareSpec::Detail, bool>;

    struct Pictures {
        Source source;
        ComparedPair pair;
        PairHeatmaps heatmaps;
        PairScenes scenes;
        std::optional<PairHistograms> histograms;
        /// In place of them all.
        QString message;
    };

    QWidget* makeHeader();
    HeatmapPane* makePane();
    void arrange();
    void load(const std::shared_ptr<const Comparison>& comparison, const Request& request);
    void showPictures(Pictures pictures);
    void showFraming();
    void editFraming(const std::function<void(Framing&)>& edit);
    void hover(const HeatmapPane* pane, const std::optional<Cell>& cell);
    void goToLargestChange();
    void flip();

    ViewContext& m_context;
    QLabel* m_name = elidedHeading();
    QLabel* m_note = elidedNote();
    QToolButton* m_largest;
    QToolButton* m_flip;
    QTabBar* m_details = nullptr;
    /// It holds the panes in a row, or shows the histograms or a message.
    PlotWidget* m_canvas = new PlotWidget;
    std::array<HeatmapPane*, 3> m_panes{makePane(), makePane(), makePane()};

    Feed<Request> m_feed{m_context.activity, tr("Reading the pair")};
    LatestJob m_readoutJob{m_context.activity, tr("Reading a value")};
    std::optional<ComparedPair> m_pair;
    Pictures m_shown;
    std::optional<Cell> m_hovered;
};

} // namespace tensorscope
