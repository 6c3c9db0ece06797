#pragma once

#include "views/pages/compare/tensors/PairPictures.h"

#include <array>
#include <optional>

namespace tensorscope {

/// Where a pair's heatmaps lie in an exported figure. In a narrow one, upright colour bars would leave the
/// cells little room, so the bars lie below them.
class PairLayout {
public:
    PairLayout(PairScenes scenes, const QRectF& area, const std::optional<QRectF>& zoom);

    using Frames = std::array<HeatmapFrame, 3>;
    /// It may read the files.
    Frames prepareFrames(double pixelRatio, const Task& task) const;
    void paint(QPainter& painter, const Frames& frames, const std::optional<Shape>& mark,
               const Theme& theme) const;

private:
    /// Of a scene that is not null.
    HeatmapGeometry geometry(std::size_t index) const { return {*m_scenes[index], m_areas[index], m_zoom}; }
    bool hasKeysBelow() const { return !m_keys.isEmpty(); }
    QRectF narrowTitleArea(std::size_t index) const;
    void paintKeys(QPainter& painter, const Frames& frames, const Theme& theme) const;
    void giveUpSideKeys();
    void makeRoomForKeysBelow(const QRectF& area);

    PairScenes m_scenes;
    std::optional<QRectF> m_zoom;
    std::array<QRectF, 3> m_areas;
    QRectF m_keys;
};

} // namespace tensorscope
