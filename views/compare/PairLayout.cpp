#include "views/compare/PairLayout.h"

#include "model/core/Text.h"
#include "views/common/FigureParts.h"
#include "views/tensor/FlatKeys.h"

#include <algorithm>
#include <cmath>
#include <memory>

namespace tensorscope {

PairLayout::PairLayout(PairScenes scenes, const QRectF& area, const std::optional<QRectF>& zoom)
    : m_scenes(std::move(scenes))
    , m_zoom(zoom)
    , m_areas(pairAreas(m_scenes, area))
{
    const bool isSideBySide = m_scenes[0] && m_scenes[1];
    if (!isSideBySide || geometry(0).room.width() >= 2 * colorBarWidth)
        return;
    giveUpSideKeys();
    makeRoomForKeysBelow(area);
}

void PairLayout::giveUpSideKeys()
{
    const bool linesShareAxis = m_scenes[2] && m_scenes[1]->spec.range;
    for (std::size_t index = 0; index < m_scenes.size(); ++index) {
        if (!m_scenes[index])
            continue;
        auto bare = std::make_shared<HeatmapScene>(*m_scenes[index]);
        bare->showsColorBar = false;
        if (index == 1 && linesShareAxis)
            bare->showsLeftAxis = false;
        m_scenes[index] = std::move(bare);
    }
}

void PairLayout::makeRoomForKeysBelow(const QRectF& area)
{
    constexpr double keysHeight = flatColorBarHeight + keyRowHeight;
    QRectF above = area.adjusted(0, 0, 0, -keysHeight - 4);
    m_areas = pairAreas(m_scenes, above);

    // Titles and bars stay close to the cells; the height that those leave goes above and below it all.
    double spare = above.height();
    for (std::size_t index = 0; index < m_scenes.size(); ++index) {
        if (!m_scenes[index])
            continue;
        const HeatmapGeometry place = geometry(index);
        spare = std::min(spare, place.room.height() - place.plot.united(place.line).height());
    }
    const double margin = std::max(0.0, std::floor(spare / 2));
    above.adjust(0, margin, 0, -margin);
    m_areas = pairAreas(m_scenes, above);
    m_keys = QRectF(area.left() + 10, above.bottom(), area.width() - 20, keysHeight);
}

void PairLayout::paintKeys(QPainter& painter, const Theme& theme) const
{
    if (m_keys.isEmpty())
        return;
    const auto paintBarBelow = [&](std::size_t first, std::size_t last) {
        const QRectF cells = geometry(first).room.united(geometry(last).room);
        const QRectF bar(cells.left(), m_keys.top(), cells.width(), flatColorBarHeight);
        paintFlatColorBar(painter, bar, m_scenes[first]->colors, theme);
    };
    paintBarBelow(0, 1);
    if (m_scenes[2])
        paintBarBelow(2, 2);

    SpecialValues special;
    for (const HeatmapScenePointer& scene : m_scenes) {
        if (!scene)
            continue;
        special.nan |= scene->heatmap->statistics().nan > 0;
        special.positiveInf |= scene->heatmap->hasPositiveInf();
        special.negativeInf |= scene->heatmap->hasNegativeInf();
    }
    const QRectF row = m_keys.adjusted(0, flatColorBarHeight, 0, 0);
    paintSpecialKeyRow(painter, row, special, theme);
    if (m_scenes[0]->heatmap->arranged().channels() == 3)
        painter.drawText(row, Qt::AlignVCenter, Text::tr("R, G, B"));
}

} // namespace tensorscope
