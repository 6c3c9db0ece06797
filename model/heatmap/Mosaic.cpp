#include "model/heatmap/Mosaic.h"

#include <limits>
#include <numeric>

namespace tensorscope {
namespace {

double sortKeyOf(const Statistics& tile, TileOrder order)
{
    const bool needsFiniteValues =
        order == TileOrder::Mean || order == TileOrder::Deviation || order == TileOrder::Norm;
    if (needsFiniteValues && tile.finite() == 0)
        return -std::numeric_limits<double>::infinity();
    switch (order) {
    case TileOrder::Mean:
        return double(tile.mean);
    case TileOrder::Max:
        return double(tile.max);
    case TileOrder::Deviation:
        return tile.deviation();
    case TileOrder::Norm:
        return tile.norm();
    case TileOrder::Zeros:
        return double(tile.zeros);
    case TileOrder::NonFinite:
        return double(tile.nan + tile.inf);
    case TileOrder::Index:
        break;
    }
    return 0;
}

std::int64_t gridColumnsFor(const ArrangedTensor& arranged, double tileAspect, TileOrder order, QSizeF pane)
{
    const std::int64_t tiles = arranged.tiles();
    const double ideal =
        std::clamp(std::sqrt(double(tiles) * pane.width() / pane.height() / tileAspect), 1.0, double(tiles));
    const auto isNear = [ideal](std::int64_t columns, double factor) {
        return ideal / factor < double(columns) && double(columns) < ideal * factor;
    };

    // Two tile axes read best as the grid's own rows and columns, and a full last row is tidier.
    const Shape tileShape = arranged.tileShape();
    if (tileShape.size() > 1 && order == TileOrder::Index && isNear(tileShape.back(), 2.2))
        return tileShape.back();
    std::optional<std::int64_t> best;
    for (auto columns = std::int64_t(ideal / 1.3) + 1; isNear(columns, 1.3); ++columns) {
        if (tiles % columns == 0
            && (!best || std::abs(double(columns) - ideal) < std::abs(double(*best) - ideal)))
            best = columns;
    }
    return best.value_or(std::int64_t(std::ceil(ideal)));
}

} // namespace

Mosaic::Mosaic(const Heatmap& heatmap, TileOrder order, QSizeF pane)
    : m_tileSize(double(heatmap.arranged().columns()), double(heatmap.arranged().rows()))
    , m_tileAtSlot(heatmap.arranged().tiles())
    , m_slotOfTile(m_tileAtSlot.size())
{
    std::iota(m_tileAtSlot.begin(), m_tileAtSlot.end(), 0);
    std::ranges::stable_sort(m_tileAtSlot, std::greater(), [&](std::int64_t tile) {
        return sortKeyOf(heatmap.tileStatistics()[tile], order);
    });
    for (std::size_t slot = 0; slot < m_tileAtSlot.size(); ++slot)
        m_slotOfTile[m_tileAtSlot[slot]] = std::int64_t(slot);

    const double naturalAspect = m_tileSize.width() / m_tileSize.height();
    double tileAspect = std::clamp(naturalAspect, 1 / 3.0, 4.5);
    // A feature has no shape to keep, and each token needs a line for its text.
    if (heatmap.arranged().labelOf(AxisRole::Columns).meaning == AxisMeaning::Feature
        && m_tileSize.height() > 1)
        tileAspect = m_tileAtSlot.size() == 1 ? pane.width() / pane.height() : 1;
    m_cellAspect = tileAspect / naturalAspect;
    if (m_tileAtSlot.size() == 1)
        return;

    m_gridColumns = gridColumnsFor(heatmap.arranged(), tileAspect, order, pane);
    const double tileHeightInPixels = pane.width() / double(m_gridColumns) / tileAspect;
    const double labelShare = tileHeightInPixels >= 34 ? 22 / tileHeightInPixels : 0.14;
    const double sideShare = std::clamp(8 * double(m_gridColumns) / pane.width(), 0.02, 0.14);
    m_gap = {m_tileSize.width() * sideShare, m_tileSize.height() * labelShare};
}

QRectF Mosaic::bounds() const
{
    const std::int64_t gridRows = (std::ssize(m_tileAtSlot) + m_gridColumns - 1) / m_gridColumns;
    const QSizeF pitch = m_tileSize + m_gap;
    return {0, 0, double(m_gridColumns) * pitch.width() - m_gap.width(), double(gridRows) * pitch.height()};
}

QRectF Mosaic::tileRect(std::int64_t tile) const
{
    const auto [gridRow, gridColumn] = std::div(m_slotOfTile[tile], m_gridColumns);
    const QSizeF pitch = m_tileSize + m_gap;
    return {QPointF(double(gridColumn) * pitch.width(), double(gridRow) * pitch.height() + m_gap.height()),
            m_tileSize};
}

QRectF Mosaic::cellRect(const Cell& cell) const
{
    return {tileRect(cell.tile).topLeft() + QPointF(double(cell.column), double(cell.row)), QSizeF(1, 1)};
}

std::optional<Cell> Mosaic::cellAt(QPointF point) const
{
    if (!bounds().contains(point))
        return std::nullopt;
    const QSizeF pitch = m_tileSize + m_gap;
    const auto slot =
        std::int64_t(point.y() / pitch.height()) * m_gridColumns + std::int64_t(point.x() / pitch.width());
    if (slot >= std::ssize(m_tileAtSlot))
        return std::nullopt;
    const QPointF inTile = point - tileRect(m_tileAtSlot[slot]).topLeft();
    if (inTile.x() < 0 || inTile.y() < 0 || inTile.x() >= m_tileSize.width()
        || inTile.y() >= m_tileSize.height())
        return std::nullopt;
    return Cell{m_tileAtSlot[slot], std::int64_t(inTile.y()), std::int64_t(inTile.x())};
}

std::vector<std::int64_t> Mosaic::tilesIn(const QRectF& box) const
{
    std::vector<std::int64_t> tiles;
    for (const std::int64_t tile : m_tileAtSlot) {
        if (tileRect(tile).intersects(box))
            tiles.push_back(tile);
    }
    return tiles;
}

} // namespace tensorscope
