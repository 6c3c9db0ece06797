#pragma once

#include "model/core/Feed.h"
#include "views/common/ViewContext.h"
#include "views/pages/compare/drift/DriftPicture.h"
#include "views/plot/PlotGestures.h"
#include "views/plot/PlotWidget.h"

namespace tensorscope {

/// The drift map on screen. A click on a cell opens that comparison, or that tensor, or unfolds its block.
class DriftView : public PlotWidget {
    Q_OBJECT

public:
    explicit DriftView(ViewContext& context);

    void follow(const RunAddress& run);
    /// Stops unfinished work; the next follow() takes it up again.
    void pause();
    /// The next follow() measures afresh.
    void forget();

    /// That drift, if it is what it has measured in full.
    std::shared_ptr<const Drift> measured(const DriftRequest& request) const;
    const std::vector<Error>& problems() const { return m_problems; }
    /// Where the cell of a tensor or a folded block is drawn. A grid has only one step.
    QRectF cellRect(const QString& name, Step step) const;
    const DriftPicturePointer& picture() const { return m_picture; }

signals:
    void problemsChanged();

private:
    void redraw();
    /// Without a picture, the message shows.
    void setPicture(DriftPicturePointer picture, const QString& message = {});
    void paintOverlay(QPainter& painter, const QRectF& first, const Theme& theme) const;
    void setProblems(std::vector<Error> problems);
    QRectF cellArea() const;
    std::optional<CellPlace> placeAt(QPointF position) const;
    /// The row and the drift's column that a place stands for. The row is null where a grid has a gap.
    std::pair<const DriftRow*, std::size_t> contentsAt(CellPlace place) const;
    void hover(std::optional<QPointF> position);
    void open(QPointF position);
    void zoom(const ZoomGesture& gesture);

    ViewContext& m_context;
    Feed<std::pair<DriftRequest, std::vector<std::shared_ptr<const void>>>> m_measureFeed{
        m_context.activity, tr("Measuring drift")};
    LatestJob m_drawJob{m_context.activity, tr("Drawing the drift map")};
    /// Only the measuring job touches what it points to.
    std::shared_ptr<DriftCache> m_cache = std::make_shared<DriftCache>(driftCacheFolder());
    std::shared_ptr<const Drift> m_drift;
    DriftPicturePointer m_picture;
    std::vector<Error> m_problems;
    std::optional<QPointF> m_pointer;
};

} // namespace tensorscope
