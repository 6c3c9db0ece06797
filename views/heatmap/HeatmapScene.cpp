#include "views/heatmap/HeatmapScene.h"

#include "model/core/Parallel.h"
#include "views/plot/FigureParts.h"

namespace tensorscope {
namespace {

constexpr double outerMargin = 10;
constexpr double stripHeight = 22;
/// In cells.
constexpr double smallestZoom = 0.01;

/// A stretch of `length` about `centre`, moved to lie within 0 … `limit`.
std::pair<double, double> stretchWithin(double centre, double length, double limit)
{
    length = std::min(length, limit);
    return {std::clamp(centre - length / 2, 0.0, limit - length), length};
}

Binning visibleBinning(double from, double to, std::int64_t cells, double pixelsPerCell)
{
    const std::int64_t first = std::clamp<std::int64_t>(std::int64_t(std::floor(from)), 0, cells - 1);
    const std::int64_t end = std::clamp<std::int64_t>(std::int64_t(std::ceil(to)), first + 1, cells);
    return {first, end - first,
            std::int64_t(std::clamp(std::ceil(1 / pixelsPerCell - 1e-9), 1.0, double(cells)))};
}

QRgb pictureColor(const std::vector<BinGrid>& grids, std::int64_t row, std::int64_t column,
                  const ColorScale& colors, double centre)
{
    std::array<int, 3> levels{};
    for (std::size_t channel = 0; channel < levels.size(); ++channel) {
        const double value = grids[channel].at(row, column).mostExtreme(centre);
        if (!std::isfinite(value))
            return colors.colorOf(value);
        levels[channel] = qRed(colors.colorOf(value));
    }
    return qRgb(levels[0], levels[1], levels[2]);
}

QImage colorise(const std::vector<BinGrid>& grids, const ColorScale& colors, double centre)
{
    const BinGrid& first = grids.front();
    QImage image(int(first.columns().count()), int(first.rows().count()), QImage::Format_RGB32);
    auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
    const std::int64_t width = image.width();
    const std::int64_t height = image.height();
    const std::int64_t bands = std::clamp<std::int64_t>(width * height >> 15, 1, height);
    parallelFor(bands, {}, [&](std::int64_t band) {
        for (std::int64_t row = height * band / bands; row < height * (band + 1) / bands; ++row) {
            for (std::int64_t column = 0; column < width; ++column) {
                pixels[row * width + column] = grids.size() == 1
                                                 ? colors.colorOf(first.at(row, column).mostExtreme(centre))
                                                 : pictureColor(grids, row, column, colors, centre);
            }
        }
    });
    return image;
}

/// Of a grid with one cell in each bin. Bins are doubles, so integers past 2^53 are read again.
std::vector<long double> numbersOf(const ArrangedTensor& arranged, std::int64_t tile, const BinGrid& grid,
                                   const Task& task)
{
    const Binning& rows = grid.rows();
    const Binning& columns = grid.columns();
    std::vector<long double> numbers;
    for (std::int64_t cell = 0; cell < rows.cells * columns.cells; ++cell) {
        numbers.push_back(grid.at(cell / columns.cells, cell % columns.cells).high);
        if (isInteger(arranged.tensor().dtype()) && std::abs(numbers.back()) >= 0x1p53)
            return arranged.readExactly(tile, {rows.first, rows.cells}, {columns.first, columns.cells}, task);
    }
    return numbers;
}

} // namespace

HeatmapScenePointer makeHeatmapScene(HeatmapPointer heatmap, const HeatmapSpec& spec, QString title,
                                     QString note, const Task& task, std::optional<ValueScale> scale)
{
    if (!scale)
        scale = scaleFor(*heatmap, spec, task);
    HeatmapSpec resolved = spec;
    const bool isRgb = heatmap->arranged().channels() == 3;
    resolved.colorMap = isRgb ? ColorMap::Grey : resolvedMap(spec.colorMap, scale->range());
    Mosaic mosaic(*heatmap, spec.order);
    return std::make_shared<HeatmapScene>(HeatmapScene{std::move(heatmap), std::move(mosaic), resolved,
                                                       ColorScale(*scale, resolved.colorMap),
                                                       std::move(title), std::move(note)});
}

HeatmapGeometry::HeatmapGeometry(const HeatmapScene& scene, const QRectF& area,
                                 const std::optional<QRectF>& zoom)
{
    const ArrangedTensor& arranged = scene.heatmap->arranged();
    const bool hasAxes = arranged.tiles() == 1 && arranged.rows() * arranged.columns() > 1;
    titleArea =
        QRectF(area.left() + outerMargin, area.top() + 4, area.width() - 2 * outerMargin, titleHeight);
    room = area.adjusted(hasAxes && scene.showsLeftAxis ? leftAxisWidth + 4 : outerMargin,
                         titleHeight + outerMargin, scene.showsColorBar ? -colorBarWidth : -outerMargin,
                         hasAxes ? -bottomAxisHeight - 4 : -outerMargin);
    hasTileRulers = zoom && arranged.tiles() > 1;
    if (hasTileRulers) {
        constexpr double digitWidth = 7;
        room.adjust(digitWidth * double(QString::number(arranged.rows()).size()), 8, 0, -12);
    }
    room.setSize(room.size().expandedTo({8, stripHeight + 14}));

    const QRectF bounds = scene.mosaic.bounds();
    // A flag may ask for a box so small that a cell's size in pixels would be infinite.
    QRectF wanted = zoom.value_or(bounds);
    wanted.setSize(wanted.size().expandedTo({smallestZoom, smallestZoom}));
    const double aspect = scene.mosaic.cellAspect();
    const double cellHeight = std::min(room.width() / std::min(wanted.width(), bounds.width()) / aspect,
                                       room.height() / std::min(wanted.height(), bounds.height()));
    QSizeF cell(cellHeight * aspect, cellHeight);
    if (arranged.isLine())
        cell = {room.width() / std::min(wanted.width(), bounds.width()), stripHeight};
    else if (bounds.size() == QSizeF(1, 1))
        cell = QSizeF(320, 120).boundedTo(room.size());

    const auto [left, width] =
        stretchWithin(wanted.center().x(), room.width() / cell.width(), bounds.width());
    const auto [top, height] =
        stretchWithin(wanted.center().y(), room.height() / cell.height(), bounds.height());
    visible = QRectF(left, top, width, height);
    plot = QRectF(0, 0, width * cell.width(), height * cell.height());
    plot.moveCenter(room.center());
    if (arranged.isLine()) {
        plot.moveBottom(room.bottom());
        line = room.adjusted(0, 0, 0, -stripHeight - 8);
    }
    plot.moveTopLeft(plot.topLeft().toPoint());

    const double barHeight = std::clamp(plot.united(line).height(), std::min(170.0, room.height()), 420.0);
    colorBar = QRectF(plot.right(), room.center().y() - barHeight / 2, colorBarWidth, barHeight);
}

QRectF HeatmapGeometry::toPixels(const QRectF& box) const
{
    const QSizeF cell = cellSize();
    return {plot.left() + (box.left() - visible.left()) * cell.width(),
            plot.top() + (box.top() - visible.top()) * cell.height(), box.width() * cell.width(),
            box.height() * cell.height()};
}

QPointF HeatmapGeometry::toMosaic(QPointF pixel) const
{
    const QSizeF cell = cellSize();
    return visible.topLeft()
         + QPointF((pixel.x() - plot.left()) / cell.width(), (pixel.y() - plot.top()) / cell.height());
}

bool hasRoomForNumbers(QSizeF cellSize)
{
    return cellSize.width() >= 36 && cellSize.height() >= 15;
}

HeatmapFrame prepareHeatmapFrame(const HeatmapScene& scene, const HeatmapGeometry& geometry,
                                 double pixelRatio, const Task& task)
{
    const Heatmap& heatmap = *scene.heatmap;
    const ArrangedTensor& arranged = heatmap.arranged();
    const QSizeF pixelsPerCell = geometry.cellSize() * pixelRatio;
    const bool showsNumbers = arranged.channels() == 1 && hasRoomForNumbers(geometry.cellSize());
    const std::vector<std::int64_t> tiles = scene.mosaic.tilesIn(geometry.visible);

    HeatmapFrame frame;
    frame.patches.resize(tiles.size());
    parallelFor(std::ssize(tiles), task, [&](std::int64_t index) {
        const std::int64_t tile = tiles[index];
        const QPointF corner = scene.mosaic.tileRect(tile).topLeft();
        const QRectF box = geometry.visible.translated(-corner);
        std::vector<BinGrid> grids = heatmap.bins(
            tile, visibleBinning(box.top(), box.bottom(), arranged.rows(), pixelsPerCell.height()),
            visibleBinning(box.left(), box.right(), arranged.columns(), pixelsPerCell.width()), task);

        const Statistics& own = heatmap.tileStatistics()[tile];
        const ColorScale colors = scene.isPerTile()
                                    ? ColorScale(scaleFor(own.range(), scene.spec), scene.spec.colorMap)
                                    : scene.colors;
        const Binning rows = grids.front().rows();
        const Binning columns = grids.front().columns();
        HeatmapFrame::Patch& patch = frame.patches[index];
        patch.tile = tile;
        patch.box =
            QRectF(double(columns.first), double(rows.first), double(columns.cells), double(rows.cells))
                .translated(corner);
        patch.image = colorise(grids, colors, double(own.mean));
        if (showsNumbers && rows.cellsEach == 1 && columns.cellsEach == 1)
            patch.numbers = numbersOf(arranged, tile, grids.front(), task);
        if (arranged.isLine())
            patch.bins = std::move(grids.front());
        if (index == 0)
            frame.binSize = QSize(int(std::min<std::int64_t>(columns.cellsEach, INT_MAX)),
                                  int(std::min<std::int64_t>(rows.cellsEach, INT_MAX)));
    });
    return frame;
}

} // namespace tensorscope
