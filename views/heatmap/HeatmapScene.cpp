#include "views/heatmap/HeatmapScene.h"

#include "model/core/Parallel.h"

namespace tensorscope {
namespace {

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

bool isUnread(const Bin& bin)
{
    return bin.low > bin.high;
}

QImage withUnreadLeftOut(const QImage& cells, const BinGrid& grid)
{
    QImage image = cells.convertToFormat(QImage::Format_ARGB32);
    for (int row = 0; row < image.height(); ++row) {
        for (int column = 0; column < image.width(); ++column) {
            if (isUnread(grid.at(row, column)))
                image.setPixel(column, row, 0);
        }
    }
    return image;
}

QImage translucent(const QImage& cells)
{
    constexpr int opacity = 150;
    QImage alpha(cells.size(), QImage::Format_Alpha8);
    alpha.fill(opacity);
    QImage image = cells;
    image.setAlphaChannel(alpha);
    return image;
}

/// Through the lowest and the highest value of each bin of a vector.
Trace lineThrough(const BinGrid& grid, const QRectF& box)
{
    Trace line;
    bool isBroken = true;
    const std::int64_t count = grid.columns().count();
    for (std::int64_t column = 0; column < count; ++column) {
        const auto [low, high] = grid.at(0, column);
        const double x = box.left() + (double(column) + 0.5) * box.width() / double(count);
        const bool startsLine = std::exchange(isBroken, !std::isfinite(low) || !std::isfinite(high));
        if (isUnread(grid.at(0, column)))
            continue;
        if (isBroken) {
            using enum Mark::Kind;
            line.marks.push_back({std::isnan(high)               ? Nan
                                  : std::isinf(high) && high > 0 ? PositiveInf
                                                                 : NegativeInf,
                                  x});
            continue;
        }
        line.path.vertices.push_back({x, low, startsLine});
        if (low != high)
            line.path.vertices.push_back({x, high});
    }
    return line;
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
    if (const std::optional<double> share = heatmap->shareRead())
        note = Text::tr("partial: %1 % read").arg(int(100 * *share)) + "  ·  " + note;
    Mosaic mosaic(*heatmap, spec.order);
    return std::make_shared<HeatmapScene>(HeatmapScene{std::move(heatmap), std::move(mosaic), resolved,
                                                       ColorScale(*scale, resolved.colorMap),
                                                       std::move(title), std::move(note)});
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
        if (heatmap.shareRead())
            patch.image = withUnreadLeftOut(patch.image, grids.front());
        if (!scene.underlay.isNull())
            patch.image = translucent(patch.image);
        else if (showsNumbers && rows.cellsEach == 1 && columns.cellsEach == 1)
            patch.numbers = numbersOf(arranged, tile, grids.front(), task);
        if (arranged.isLine())
            patch.line = lineThrough(grids.front(), patch.box);
        if (index == 0)
            frame.binSize = QSize(int(std::min<std::int64_t>(columns.cellsEach, INT_MAX)),
                                  int(std::min<std::int64_t>(rows.cellsEach, INT_MAX)));
    });
    return frame;
}

} // namespace tensorscope
