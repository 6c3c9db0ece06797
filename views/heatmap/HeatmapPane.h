#pragma once

#include "model/core/Feed.h"
#include "views/heatmap/HeatmapFigure.h"
#include "views/plot/PlotGestures.h"

#include <QWidget>

namespace tensorscope {

/// Shows a HeatmapScene, and prepares its frames in the background. It only asks for a zoom or a mark:
/// its owner keeps them in the spec and sets them, on as many linked panes as it likes.
class HeatmapPane : public QWidget {
    Q_OBJECT

public:
    explicit HeatmapPane(Activity& activity, QWidget* parent = nullptr);

    /// The old picture stays until the new one is ready. Null clears it.
    void setScene(HeatmapScenePointer scene);
    void setZoom(const std::optional<QRectF>& zoom);
    void setMark(const std::optional<Cell>& cell);

    const HeatmapScenePointer& scene() const { return m_scene; }
    /// A zoom that shows the cell among its neighbours, large enough for their numbers.
    QRectF zoomAround(const Cell& cell) const;
    /// The middle of the cell, in the pane's pixels.
    QPointF positionOf(const Cell& cell) const;
    std::optional<Cell> cellAt(QPointF position) const;

signals:
    void zoomAsked(const std::optional<QRectF>& zoom);
    void cellClicked(const tensorscope::Cell& cell);
    void cellHovered(const std::optional<tensorscope::Cell>& cell);
    /// The index and exact value under the pointer, once they are read; empty when there is none.
    void readout(const QString& text);
    void failed(const tensorscope::Error& error);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    struct Picture {
        HeatmapScenePointer scene;
        std::optional<QRectF> zoom;
        QSize size;
        HeatmapFramePointer frame;
        /// The whole mosaic, to show around the frame while a pan outruns it.
        HeatmapFramePointer backdrop;
    };

    /// Kept until the scene, the zoom or the size changes.
    const HeatmapFigure& figureOf(const HeatmapScenePointer& scene, const std::optional<QRectF>& zoom) const;
    HeatmapGeometry geometry() const { return figureOf(m_scene, m_zoom).geometry(); }
    void prepare();
    void zoom(const ZoomGesture& gesture);

    void hover(const std::optional<Cell>& cell);

    Feed<std::tuple<HeatmapScenePointer, std::optional<QRectF>, QSize>> m_frameFeed;
    LatestJob m_valueJob;
    HeatmapScenePointer m_scene;
    std::optional<QRectF> m_zoom;
    std::optional<Cell> m_mark;
    std::optional<Cell> m_hovered;
    Picture m_picture;
    FigurePainter m_painter;
    mutable std::optional<HeatmapFigure> m_figure;
    mutable std::tuple<HeatmapScenePointer, std::optional<QRectF>, QSize> m_figureKey;
};

} // namespace tensorscope
