#pragma once

#include "views/compare/PairPictures.h"

#include <array>
#include <optional>

namespace tensorscope {

/// Where a pair's heatmaps lie in an exported figure. In a narrow one, upright colour bars would leave the
/// cells little room, so the bars lie below them.
class PairLayout {
public:
    PairLayout(PairScenes scenes, const QRectF& area, const std::optional<QRectF>& zoom);

    /// Without their own colour bars, if paintKeys() draws those.
    const PairScenes& scenes() const { return m_scenes; }
    /// Of a scene that is not null.
    HeatmapGeometry geometry(std::size_t index) const { return {*m_scenes[index], m_areas[index], m_zoom}; }
    void paintKeys(QPainter& painter, const Theme& theme) const;

private:
    void giveUpSideKeys();
    void makeRoomForKeysBelow(const QRectF& area);

    PairScenes m_scenes;
    std::optional<QRectF> m_zoom;
    std::array<QRectF, 3> m_areas;
    /// Empty if the heatmaps have their own colour bars.
    QRectF m_keys;
};

} // namespace tensorscope
