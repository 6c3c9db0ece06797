#pragma once

#include "model/core/Feed.h"
#include "views/common/ViewContext.h"
#include "views/pages/compare/drift/DriftPicture.h"
#include "views/plot/PlotGestures.h"
#include "views/plot/PlotWidget.h"
#include "views/scene/SceneView.h"

namespace tensorscope {

/// The drift map on screen. A click on a cell opens that comparison.
class DriftView : public PlotWidget {
    Q_OBJECT

public:
    explicit DriftView(ViewContext& context);

    void follow(const RunAddress& run);
    /// Stops unfinished work; the next follow() takes it up again.
    void pause();
    /// The next follow() measures afresh.
    void forget();

    /// The drift of the run that it follows, once that is measured in full.
    std::shared_ptr<const Drift> measured() const { return m_measureFeed.isRunning() ? nullptr : m_drift; }
    const std::vector<Error>& problems() const { return m_problems; }
    /// Where a tensor's cell that ends at a step is drawn.
    QRectF cellRect(const QString& tensor, Step step) const;

signals:
    void problemsChanged();

private:
    struct Place {
        std::size_t row;
        std::size_t column;
    };

    void redraw();
    /// Without a picture, the message shows.
    void setPicture(DriftPicturePointer picture, const QString& message = {});
    void paintOverlay(QPainter& painter, const QRectF& first, const Theme& theme) const;
    void setProblems(std::vector<Error> problems);
    QRectF cellArea() const;
    std::optional<Place> placeAt(QPointF position) const;
    void hover(std::optional<Place> place);
    void open(QPointF position);
    void zoom(const ZoomGesture& gesture);

    ViewContext& m_context;
    Feed<std::pair<DriftRequest, std::vector<std::shared_ptr<const void>>>> m_measureFeed{
        m_context.activity, tr("Measuring drift")};
    LatestJob m_drawJob{m_context.activity, tr("Drawing the drift map")};
    /// Only the measuring job touches what it points to.
    std::shared_ptr<DriftCache> m_cache = std::make_shared<DriftCache>();
    std::shared_ptr<const Drift> m_drift;
    DriftPicturePointer m_picture;
    std::vector<Error> m_problems;
    std::optional<Place> m_hovered;
};

} // namespace tensorscope
