#include "views/pages/compare/drift/DriftPicture.h"

#include "model/core/Numbers.h"
#include "views/pages/compare/drift/DriftFigure.h"
#include "views/plot/FigureLayout.h"

#include <numeric>

namespace tensorscope {
namespace {

constexpr std::size_t mostPaintedCells = 4000;

Interval shownPart(Interval whole, const std::optional<Interval>& zoom)
{
    if (!zoom)
        return whole;
    const Interval shown{std::max(whole.low, zoom->low), std::min(whole.high, zoom->high)};
    return shown.size() > 0 ? shown : whole;
}

/// A change fills its interval, and another measure the stretch around its step.
std::vector<double> edgesOf(const Drift& drift)
{
    std::vector<double> steps(drift.steps.begin(), drift.steps.end());
    if (drift.isOfIntervals())
        return steps;
    const double before = steps.size() > 1 ? steps[1] - steps[0] : 1;
    const double after = steps.size() > 1 ? steps.back() - steps[steps.size() - 2] : 1;
    std::vector<double> edges{steps.front() - before / 2};
    for (std::size_t index = 1; index < steps.size(); ++index)
        edges.push_back(std::midpoint(steps[index - 1], steps[index]));
    edges.push_back(steps.back() + after / 2);
    return edges;
}

/// Over all steps, so that the colours mean the same while one zooms or steps through a grid.
void chooseColors(DriftPicture& picture, const std::vector<const DriftRow*>& rows, const Task& task)
{
    Interval values;
    double logs = 0;
    double count = 0;
    for (const DriftRow* row : rows) {
        task.throwIfStopped();
        for (const DriftCell& cell : row->cells.all()) {
            if (cell.toMeasured > 0)
                continue;
            if (cell.kind != DriftCell::Kind::Moved || !cell.value) {
                picture.kinds.insert(cell.kind);
            } else if (*cell.value > 0 && std::isfinite(*cell.value)) {
                values.include(*cell.value);
                logs += std::ilogb(*cell.value);
                ++count;
            }
        }
    }

    // A learning rate that is set to 1e20 must not leave one colour for all the rest.
    if (picture.choice.dividesRows()) {
        const double reach =
            std::clamp(values.isEmpty() ? 0 : std::max(values.high, 1 / values.low), 1.01, 10.0);
        picture.colors = ColorScale(ValueScale({1 / reach, reach}, ScaleKind::Log), ColorMap::Diverging);
    } else if (picture.choice.measure == DriftMeasure::Zeros) {
        picture.colors = ColorScale(ValueScale({0, values.isEmpty() ? 1 : values.high}));
    } else {
        constexpr double largestChange = 100;
        constexpr double farthestFromUsual = 1e4;
        const double usual = count > 0 ? std::exp2(logs / count) : 1;
        if (!picture.drift->isOfIntervals())
            values.high = std::min(values.high, usual * farthestFromUsual);
        else if (values.low < 1)
            values.high = std::min(values.high, largestChange);
        values.low = std::max(values.low, values.high * 1e-6);
        picture.colors =
            ColorScale(ValueScale(values.isEmpty() ? Interval{1e-3, 1} : values, ScaleKind::Log));
    }
}

QImage rasterOf(const DriftPicture& picture, QSize size, const Theme& theme, const Task& task)
{
    const auto pixelsOf = [](const Interval& view, double from, double to, int count) {
        const int first = std::clamp(int(std::clamp(view.fractionOf(from), 0.0, 1.0) * count), 0, count - 1);
        return std::pair(first, std::max(first + 1, int(std::clamp(view.fractionOf(to), 0.0, 1.0) * count)));
    };
    QImage raster(size, QImage::Format_RGB32);
    raster.fill(picture.colorOf({}, theme).rgb());
    auto* const pixels = reinterpret_cast<QRgb*>(raster.bits());
    std::vector<std::optional<std::pair<int, double>>> shown(std::size_t(size.width()) * size.height());
    const Segment rows = picture.visibleRows();
    const Segment columns = picture.visibleColumns();
    for (std::size_t row = rows.first; row < rows.last; ++row) {
        task.throwIfStopped();
        const auto [top, bottom] = pixelsOf(picture.rowRange, double(row), double(row + 1), size.height());
        const DriftRow& own = picture.drift->rows[row];
        for (std::size_t column = columns.first; column < columns.last; ++column) {
            const DriftCell cell = own.cells[own.measuredColumn(column)];
            const auto [left, right] =
                pixelsOf(picture.steps, picture.edges[column], picture.edges[column + 1], size.width());
            const std::optional rank = picture.notability(cell);
            std::optional<QRgb> color;
            for (int y = top; y < bottom; ++y) {
                for (int x = left; x < right; ++x) {
                    const std::size_t pixel = std::size_t(y) * size.width() + x;
                    if (rank <= shown[pixel])
                        continue;
                    if (!color)
                        color = picture.colorOf(cell, theme).rgb();
                    shown[pixel] = rank;
                    pixels[pixel] = *color;
                }
            }
        }
    }
    return raster;
}

void addCurve(DriftPicture& picture, const DriftCurve& curve, int columns, const Task& task)
{
    const ColumnChain steps(curve.series, &SeriesChunk::steps);
    const ColumnChain values(curve.series, &SeriesChunk::values);
    const auto offset = double(curve.offset);
    const Interval shown{picture.steps.low - offset, picture.steps.high - offset};
    picture.trace =
        traceOf(steps, values, curve.series.segments(), {.x = ValueScale(shown), .columns = columns}, task);
    for (Vertex& vertex : picture.trace.path.vertices)
        vertex.x += offset;
    for (Mark& mark : picture.trace.marks)
        mark.place += offset;

    Interval range;
    for (const Vertex& vertex : picture.trace.path.vertices) {
        if (picture.steps.contains(vertex.x))
            range.include(vertex.y);
    }
    picture.curveScale = ValueScale::around(range.isEmpty() ? values.extent().finite : range, false, 0.08);
}

void prepareGrid(DriftPicture& picture, const DriftPictureRequest& request, const Task& task)
{
    picture.drift = request.drift;
    const DepthGrid& grid =
        picture.grid.emplace(depthGrid(*request.drift, picture.choice, request.spec.filter));
    std::vector<const DriftRow*> rows;
    for (const std::optional<DriftRow>& row : grid.rows) {
        if (row)
            rows.push_back(&*row);
    }
    chooseColors(picture, rows, task);
    picture.kinds.clear();
    picture.gridColumn = request.drift->columnAt(request.step);
    picture.table = {grid.blocks, grid.kinds};
    for (std::size_t index = 0; index < grid.rows.size(); ++index) {
        const DriftCell cell =
            grid.cellAt(index / grid.kinds.size(), index % grid.kinds.size(), picture.gridColumn);
        picture.table.cells.emplace_back(picture.colorOf(cell, *request.theme), picture.textOf(cell, 2));
        if (cell.kind != DriftCell::Kind::Moved || !cell.value)
            picture.kinds.insert(cell.kind);
    }
}

void prepareMap(DriftPicture& picture, const DriftPictureRequest& request, const Task& task)
{
    picture.drift = shownDrift(request.drift, picture.choice, request.spec.filter);
    const std::vector<DriftRow>& all = picture.drift->rows;
    picture.edges = edgesOf(*picture.drift);
    const double first = picture.edges.front();
    picture.steps = shownPart({first, std::max(picture.edges.back(), std::nextafter(first, HUGE_VAL))},
                              request.spec.stepRange);
    picture.rowRange = shownPart({0, double(all.size())}, request.spec.rowRange);

    std::vector<const DriftRow*> rows;
    std::ranges::transform(all, std::back_inserter(rows), [](const DriftRow& row) { return &row; });
    chooseColors(picture, rows, task);
    const Segment visible = picture.visibleRows();
    for (std::size_t row = visible.first; row <= visible.last; ++row) {
        if (row == visible.first || row == visible.last || all[row].block != all[row - 1].block)
            picture.blockStarts.push_back(row);
    }
    if (request.curve && picture.drift->steps.size() > 1) {
        picture.curveTag = request.curve->tag;
        addCurve(picture, *request.curve, std::max(1, request.style.pixelSize().width()), task);
    }
}

} // namespace

Segment DriftPicture::visibleRows() const
{
    return {std::size_t(rowRange.low), std::min(drift->rows.size(), std::size_t(std::ceil(rowRange.high)))};
}

Segment DriftPicture::visibleColumns() const
{
    const auto first = std::upper_bound(edges.begin() + 1, edges.end(), steps.low) - 1;
    const auto last = std::lower_bound(edges.begin(), edges.end() - 1, steps.high);
    return {std::size_t(first - edges.begin()), std::size_t(std::max(first, last) - edges.begin())};
}

QColor DriftPicture::colorOf(const DriftCell& cell, const Theme& theme) const
{
    switch (cell.kind) {
    case DriftCell::Kind::Moved:
        return cell.value ? QColor(colors.colorOf(*cell.value)) : theme.border;
    case DriftCell::Kind::Frozen:
    case DriftCell::Kind::Zero:
        return {0xc4e6ff};
    case DriftCell::Kind::Reset:
        return {0xff9d3b};
    case DriftCell::Kind::Exploded:
        return {0xd7263d};
    case DriftCell::Kind::Nonfinite:
        return {ColorScale::nanColor};
    case DriftCell::Kind::Reshaped:
        return theme.mutedText;
    case DriftCell::Kind::Missing:
        break;
    }
    return theme.panel;
}

QString DriftPicture::textOf(const DriftCell& cell, int digits) const
{
    if (cell.kind == DriftCell::Kind::Missing)
        return {};
    if (cell.kind != DriftCell::Kind::Moved)
        return driftKindText(cell.kind, choice.measure);
    // A size moves little beside what it is.
    if (cell.value)
        return roundedText(*cell.value, drift->isOfIntervals() || choice.measure == DriftMeasure::AdamUpdate
                                            ? digits
                                            : digits + 1);
    return drift->isOfIntervals() ? Text::tr("from 0") : driftKindText(cell.kind, choice.measure);
}

std::pair<int, double> DriftPicture::notability(const DriftCell& cell) const
{
    if (!cell.value)
        return {alarmOf(cell.kind), -HUGE_VAL};
    if (choice.dividesRows())
        return {alarmOf(cell.kind), std::abs(std::log(*cell.value))};
    return {alarmOf(cell.kind), choice.measure == DriftMeasure::StableRank ? -*cell.value : *cell.value};
}

DriftPicturePointer prepareDriftPicture(const DriftPictureRequest& request, const Task& task)
{
    const auto shared = std::make_shared<DriftPicture>(DriftPicture{.choice = request.spec.map});
    DriftPicture& picture = *shared;
    if (picture.choice.isGrid) {
        prepareGrid(picture, request, task);
        return shared;
    }
    prepareMap(picture, request, task);

    const FigureStyle& style = request.style;
    const FigureLayout layout = layOut(driftFigure(shared, style, *request.theme), {QPointF(), style.size});
    const QSize pixels = (layout.panels.back().area.size() * style.scale).toSize();
    const Segment rows = picture.visibleRows();
    const Segment columns = picture.visibleColumns();
    const std::size_t rowCount = rows.last - rows.first;
    if (rowCount * (columns.last - columns.first) > mostPaintedCells
        || rowCount > std::size_t(pixels.height() / 2))
        picture.raster =
            rasterOf(picture, pixels.boundedTo({4096, 4096}).expandedTo({1, 1}), *request.theme, task);
    return shared;
}

} // namespace tensorscope
