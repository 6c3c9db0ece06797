#include "views/pages/compare/tensors/PairLayout.h"

#include "model/core/Text.h"
#include "views/heatmap/HeatmapFigure.h"
#include "views/plot/FigureParts.h"
#include "views/plot/HorizontalLegend.h"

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
    constexpr double keysHeight = horizontalColorBarHeight + keyRowHeight;
    QRectF above = area.adjusted(0, 0, 0, -keysHeight - 4);
    m_areas = pairAreas(m_scenes, above);

    // Titles and bars stay close to the cells; the height that those leave goes above and below it all.
    constexpr double leastRoom = 40;
    double spare = above.height();
    for (std::size_t index = 0; index < m_scenes.size(); ++index) {
        if (!m_scenes[index])
            continue;
        const HeatmapGeometry place = geometry(index);
        const double needed = std::max(place.plot.united(place.line).height(), leastRoom);
        spare = std::min(spare, place.room.height() - needed);
    }
    const double margin = std::max(0.0, std::floor(spare / 2));
    above.adjust(0, margin, 0, -margin);
    m_areas = pairAreas(m_scenes, above);
    m_keys = QRectF(area.left() + 10, above.bottom(), area.width() - 20, keysHeight);
}

PairLayout::Frames PairLayout::prepareFrames(double pixelRatio, const Task& task) const
{
    Frames frames;
    for (std::size_t index = 0; index < m_scenes.size(); ++index) {
        if (m_scenes[index])
            frames[index] = prepareHeatmapFrame(*m_scenes[index], geometry(index), pixelRatio, task);
    }
    return frames;
}

void PairLayout::paint(QPainter& painter, const Frames& frames, const std::optional<Shape>& mark,
                       const Theme& theme) const
{
    for (std::size_t index = 0; index < m_scenes.size(); ++index) {
        if (!m_scenes[index])
            continue;
        const HeatmapScene& scene = *m_scenes[index];
        const HeatmapGeometry place = geometry(index);
        HeatmapFigure figure(painter, scene, place, theme);
        if (hasKeysBelow()) {
            paintTitle(painter, narrowTitleArea(index), scene.title, scene.note, theme);
            figure.paintUntitled(frames[index]);
        } else {
            figure.paint(frames[index]);
        }
        if (const std::optional<Cell> cell = scene.heatmap->arranged().shownCell(mark))
            figure.outline(*cell);
    }
    if (hasKeysBelow())
        paintKeys(painter, frames, theme);
}

/// A title runs on up to the next. The difference's is short, so it leaves the room over its axis to B's.
QRectF PairLayout::narrowTitleArea(std::size_t index) const
{
    const auto leftOf = [this](std::size_t scene) {
        return scene == 2 ? geometry(scene).room.left() : geometry(scene).titleArea.left();
    };
    QRectF area = geometry(index).titleArea;
    area.setLeft(leftOf(index));
    if (index + 1 < m_scenes.size() && m_scenes[index + 1])
        area.setRight(leftOf(index + 1) - 6);
    return area;
}

void PairLayout::paintKeys(QPainter& painter, const Frames& frames, const Theme& theme) const
{
    const auto paintBarBelow = [&](std::size_t first, std::size_t last) {
        const QRectF cells = geometry(first).room.united(geometry(last).room);
        const QRectF bar(cells.left(), m_keys.top(), cells.width(), horizontalColorBarHeight);
        paintHorizontalColorBar(painter, bar, m_scenes[first]->colors, theme);
    };
    paintBarBelow(0, 1);
    if (m_scenes[2] && m_scenes[2]->heatmap->statistics().finite() > 0)
        paintBarBelow(2, 2);

    SpecialValues special;
    for (const HeatmapScenePointer& scene : m_scenes) {
        if (!scene)
            continue;
        special.nan |= scene->heatmap->statistics().nan > 0;
        special.positiveInf |= scene->heatmap->hasPositiveInf();
        special.negativeInf |= scene->heatmap->hasNegativeInf();
    }
    const QRectF row = m_keys.adjusted(0, horizontalColorBarHeight, 0, 0);
    const double room = row.width() - paintSpecialKeyRow(painter, row, special, theme);

    const bool isRgb = m_scenes[0]->heatmap->arranged().channels() == 3;
    QStringList notes{isRgb ? Text::tr("R, G, B") : QString(), reductionNote(frames[0]),
                      reductionNote(frames[1])};
    notes.removeAll({});
    notes.removeDuplicates();
    painter.setPen(theme.mutedText);
    painter.drawText(row, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(notes.join("  ·  "), Qt::ElideRight, int(room)));
}

} // namespace tensorscope
