#include "views/pages/compare/drift/DriftPicture.h"

#include "model/health/CurveScan.h"
#include "model/spec/Cursor.h"
#include "views/pages/compare/drift/DriftFigure.h"
#include "views/plot/FigureLayout.h"

namespace tensorscope {
namespace {

constexpr std::size_t mostPaintedCells = 4000;

constexpr double largestColoredChange = 100;

Interval shownPart(Interval whole, const std::optional<Interval>& zoom)
{
    if (!zoom)
        return whole;
    const Interval shown{std::max(whole.low, zoom->low), std::min(whole.high, zoom->high)};
    return shown.size() > 0 ? shown : whole;
}

/// Which of two cells a pixel shows.
std::pair<int, double> notability(const DriftCell& cell)
{
    using enum DriftCell::Kind;
    static constexpr std::array order{Missing, Moved, Frozen, Reshaped, Reset, Exploded, Nonfinite};
    return {int(std::ranges::find(order, cell.kind) - order.begin()), cell.relativeL2.value_or(0)};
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
        for (std::size_t column = columns.first; column < columns.last; ++column) {
            const DriftCell cell = picture.rowAt(row).cells[picture.rowAt(row).measuredColumn(column)];
            const auto [left, right] = pixelsOf(picture.steps, double(picture.drift->steps[column]),
                                                double(picture.drift->steps[column + 1]), size.width());
            const std::optional rank = notability(cell);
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

/// Calls `visit(tag, series, offset)` for each curve whose steps count what the run's checkpoints' do, less
/// `offset`.
template <class Visit>
void forEachCurveBeside(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run,
                        Visit visit)
{
    const Timeline timeline = timelineOf(snapshot, workspace, run);
    const std::optional<StepScale> saved = stepScaleOf(snapshot, workspace, {run.source, run.run});
    for (const RunAddress& address : curveRunsOf(snapshot, workspace, run)) {
        const RunPointer logged = snapshot.findRun(address);
        if (!logged || !saved)
            continue;
        for (const auto& [tag, series] : logged->scalars) {
            if (series.unit() == saved->unit)
                visit(tag, series, timeline.scaleOf(series.unit()).offset - saved->offset);
        }
    }
}

} // namespace

QStringList driftTags(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run)
{
    QStringList tags;
    forEachCurveBeside(snapshot, workspace, run,
                       [&](const QString& tag, const Series&, Step) { tags << tag; });
    tags.removeDuplicates();
    return tags;
}

std::optional<DriftCurve> driftCurve(const Snapshot& snapshot, const Workspace& workspace,
                                     const RunAddress& run)
{
    const QString wanted = workspace.spec<CompareSpec>().tag;
    std::optional<DriftCurve> best;
    std::pair<bool, CurveRank> bestRank;
    forEachCurveBeside(snapshot, workspace, run, [&](const QString& tag, const Series& series, Step offset) {
        const std::pair rank(!matchesPattern(tag, wanted), curveRank(tag, meaningOfTag(tag), series));
        if (!best || rank < bestRank) {
            best = DriftCurve{tag, series, offset};
            bestRank = rank;
        }
    });
    return best;
}

std::vector<std::size_t> driftRowsFitting(const Drift& drift, const QString& filter)
{
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < drift.rows.size(); ++row) {
        if (matchesFilter(drift.rows[row].name, filter) || matchesFilter(drift.rows[row].label, filter))
            rows.push_back(row);
    }
    return rows;
}

Segment DriftPicture::visibleRows() const
{
    return {std::size_t(rowRange.low), std::min(rows.size(), std::size_t(std::ceil(rowRange.high)))};
}

Segment DriftPicture::visibleColumns() const
{
    const std::vector<Step>& all = drift->steps;
    const auto asDouble = [](Step step) { return double(step); };
    const auto first = std::ranges::upper_bound(all.begin() + 1, all.end(), steps.low, {}, asDouble) - 1;
    const auto last = std::ranges::lower_bound(all.begin(), all.end() - 1, steps.high, {}, asDouble);
    return {std::size_t(first - all.begin()), std::size_t(std::max(first, last) - all.begin())};
}

QColor DriftPicture::colorOf(const DriftCell& cell, const Theme& theme) const
{
    switch (cell.kind) {
    case DriftCell::Kind::Moved:
        return cell.relativeL2 ? QColor(colors.colorOf(*cell.relativeL2)) : theme.border;
    case DriftCell::Kind::Frozen:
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

DriftPicturePointer prepareDriftPicture(const DriftPictureRequest& request, const Task& task)
{
    const Drift& drift = *request.drift;
    const auto shared = std::make_shared<DriftPicture>(
        DriftPicture{request.drift, driftRowsFitting(drift, request.spec.filter)});
    DriftPicture& picture = *shared;
    if (picture.rows.empty()) {
        throw Error(request.spec.filter.isEmpty()
                        ? Text::tr("the checkpoints hold no tensors")
                        : Text::tr("no tensor fits the filter \"%1\"").arg(request.spec.filter));
    }
    const auto firstStep = double(drift.steps.front());
    const double lastStep = std::max(double(drift.steps.back()), std::nextafter(firstStep, HUGE_VAL));
    picture.steps = shownPart({firstStep, lastStep}, request.spec.stepRange);
    picture.rowRange = shownPart({0, double(picture.rows.size())}, request.spec.rowRange);

    Interval changes;
    for (const std::size_t row : picture.rows) {
        task.throwIfStopped();
        for (const DriftCell& cell : drift.rows[row].cells.all()) {
            if (cell.toMeasured > 0)
                continue;
            if (cell.kind != DriftCell::Kind::Moved || !cell.relativeL2)
                picture.kinds.insert(cell.kind);
            else if (cell.relativeL2.value_or(0) > 0)
                changes.include(*cell.relativeL2);
        }
    }
    // A learning rate that is set to 1e20 must not leave one colour for all the rest.
    if (changes.low < 1)
        changes.high = std::min(changes.high, largestColoredChange);
    changes.low = std::max(changes.low, changes.high * 1e-6);
    picture.colors = ColorScale(ValueScale(changes.isEmpty() ? Interval{1e-3, 1} : changes, ScaleKind::Log));

    picture.curveTag = request.curve ? request.curve->tag : QString();
    const FigureStyle& style = request.style;
    if (request.curve)
        addCurve(picture, *request.curve, std::max(1, style.pixelSize().width()), task);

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
