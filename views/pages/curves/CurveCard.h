#pragma once

#include "model/core/Feed.h"
#include "views/pages/curves/CardFrame.h"
#include "views/pages/curves/ChartOverlay.h"
#include "views/pages/curves/ReadoutTable.h"

namespace tensorscope {

class StepSlider;

/// A chart of scalars, of a histogram's percentiles, or of precision against recall. A worker reduces the
/// curves and draws them into an image, so the GUI thread's share of a frame is the same for any data.
class CurveCard : public CardFrame {
    Q_OBJECT

public:
    CurveCard(PageState& state, const Card& card);
    ~CurveCard() override;

    /// Null until the first is ready.
    const ChartPicture* picture() const { return m_picture.get(); }
    PlotWidget& plot() const { return *m_plot; }

protected:
    void refreshBody() override;
    void fillMenu(QMenu& menu, std::optional<QPoint> position) override;

private:
    struct Request {
        std::shared_ptr<const ShownRuns> runs;
        ChartSpec spec;
        QSizeF area;
        double pixelRatio = 1;
        const Theme* theme = nullptr;

        bool operator==(const Request&) const = default;
    };
    struct Drawing {
        std::shared_ptr<const ChartPicture> picture;
        QImage image;
    };

    void request();
    void display(Drawing drawing);
    void showAxes();
    void paintContent(QPainter& painter, const QRectF& area) const;
    void paintOverlay(QPainter& painter, const QRectF& area, const Theme& theme) const;
    std::optional<Pick> pickUnder(QPointF position) const;
    void hoverAt(std::optional<QPointF> position);
    void followPointerAndCursor();
    void choose(const Pick& pick);
    void addRunEntries(QMenu& menu, const ChartCurve& curve);
    void addDerivingEntries(QMenu& menu, const QString& tag);
    void addTagEntries(QMenu& menu);

    PlotWidget* m_plot = new PlotWidget;
    ReadoutTable* m_table = new ReadoutTable;
    GlyphButton* m_log = nullptr;
    StepSlider* m_slider = nullptr;

    Feed<Request> m_feed{state().view.activity, tr("Drawing curves"), FeedPace::AfterDelivery};
    std::shared_ptr<CurveSource> m_source = std::make_shared<CurveSource>();
    /// That of the picture on show.
    Zoom m_drawnZoom;
    std::shared_ptr<const ChartPicture> m_picture;
    QImage m_image;
    QStringList m_reversedTags;

    std::optional<QPointF> m_pointer;
    ChartOverlay m_overlay;
};

} // namespace tensorscope
