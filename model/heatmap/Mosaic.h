#pragma once

#include "model/heatmap/Heatmap.h"

#include <QRectF>

namespace tensorscope {

enum class TileOrder { Index, Mean, Max, Deviation, Norm, Zeros, NonFinite };

/// Where the tiles lie on one plane, whose unit is the cell. It does not depend on the size of any
/// window, so a zoom, which is a box on this plane, means the same everywhere.
class Mosaic {
public:
    /// The pixels that the layout is made to suit, wherever a zoom is kept.
    static constexpr QSizeF usualPane{700, 520};

    /// Orders other than by index put the largest first.
    explicit Mosaic(const Heatmap& heatmap, TileOrder order = TileOrder::Index, QSizeF pane = usualPane);

    QRectF bounds() const;
    /// A cell's width over its height: 1, unless that would make a long matrix a sliver.
    double cellAspect() const { return m_cellAspect; }
    /// The room above each tile.
    double labelRoom() const { return m_gap.height(); }
    QRectF tileRect(std::int64_t tile) const;
    QRectF cellRect(const Cell& cell) const;
    std::optional<Cell> cellAt(QPointF point) const;
    std::vector<std::int64_t> tilesIn(const QRectF& box) const;

private:
    QSizeF m_tileSize;
    QSizeF m_gap{0, 0};
    double m_cellAspect = 1;
    std::int64_t m_gridColumns = 1;
    std::vector<std::int64_t> m_tileAtSlot;
    std::vector<std::int64_t> m_slotOfTile;
};

} // namespace tensorscope
