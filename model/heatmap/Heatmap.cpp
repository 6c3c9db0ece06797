#include "model/heatmap/Heatmap.h"

#include "model/core/Parallel.h"

#include <QDeadlineTimer>

#include <numeric>
#include <shared_mutex>

namespace tensorscope {
namespace {

constexpr std::int64_t overviewBins = 1 << 22;
constexpr std::int64_t blockCells = 1 << 17;
constexpr std::int64_t mostRowStripes = 32;

/// Doubles the bins of whichever axis has more of them, until the overview is small enough.
std::pair<Binning, Binning> overviewBinning(const ArrangedTensor& arranged)
{
    Binning rows{0, arranged.rows()};
    Binning columns{0, arranged.columns()};
    while (arranged.tiles() * arranged.channels() * rows.count() * columns.count() > overviewBins)
        (rows.count() > columns.count() ? rows : columns).cellsEach *= 2;
    return {rows, columns};
}

/// Calls `visit(values, rows, columns)` for blocks that cover those cells, of one tile or of all.
template <class T, class Visit>
void forEachBlock(const ArrangedTensor& arranged, std::optional<std::int64_t> tile, AxisRange rows,
                  AxisRange columns, const Task& task, Visit visit)
{
    const std::int64_t planes = (tile ? 1 : arranged.tiles()) * arranged.channels();
    // With many planes, a block must still hold enough of each to be worth a read.
    const std::int64_t cellsEach = std::max<std::int64_t>(blockCells / planes, 256);
    const std::int64_t width = std::min(columns.count, cellsEach);
    const std::int64_t height = std::int64_t(std::bit_floor(std::uint64_t(cellsEach / width)));
    for (std::int64_t row = 0; row < rows.count; row += height) {
        for (std::int64_t column = 0; column < columns.count; column += width) {
            task.throwIfStopped();
            const AxisRange blockRows{rows.start + row, std::min(height, rows.count - row)};
            const AxisRange blockColumns{columns.start + column, std::min(width, columns.count - column)};
            const std::vector<T> values = arranged.read<T>(tile, blockRows, blockColumns, task);
            visit(std::span<const T>(values), blockRows, blockColumns);
        }
    }
}

/// Stripes of whole bins, for threads to share out. Small planes are one stripe, and so one read.
std::vector<AxisRange> stripesOf(const ArrangedTensor& arranged, const Binning& rows, std::int64_t columns)
{
    const std::int64_t worthwhile = std::clamp<std::int64_t>(rows.cells * columns / 4096, 1, mostRowStripes);
    const std::int64_t count =
        arranged.tensor().source()->hasRandomAccess() ? std::min(rows.count(), worthwhile) : 1;
    std::vector<AxisRange> stripes;
    for (std::int64_t stripe = 0; stripe < count; ++stripe) {
        const std::int64_t start = rows.startOf(rows.count() * stripe / count);
        stripes.push_back({start, rows.startOf(rows.count() * (stripe + 1) / count) - start});
    }
    return stripes;
}

template <class T>
void addToGrids(std::vector<BinGrid>& grids, std::span<const T> values, AxisRange rows, AxisRange columns)
{
    const std::size_t cells = rows.count * columns.count;
    for (std::size_t plane = 0; plane < grids.size(); ++plane)
        grids[plane].add(values.subspan(plane * cells, cells), rows, columns);
}

/// Widens `wanted` to whole multiples of its bins, which are first made whole multiples of the overview's.
Binning alignedTo(const Binning& overview, Binning wanted, bool usesOverview)
{
    const std::int64_t unit = usesOverview ? overview.cellsEach : 1;
    const Binning whole{0, overview.cells, (wanted.cellsEach + unit - 1) / unit * unit};
    const std::int64_t first = whole.startOf(whole.binOf(wanted.first));
    return {first, whole.startOf(whole.binOf(wanted.first + wanted.cells - 1) + 1) - first, whole.cellsEach};
}

} // namespace

Heatmap::Heatmap(ArrangedTensor arranged, const Task& task)
    : Heatmap(std::move(arranged), task, {})
{
}

Heatmap::Heatmap(ArrangedTensor arranged, const Task& task, const Preview& preview)
    : m_arranged(std::move(arranged))
{
    if (fitsFloat(m_arranged.tensor().dtype()))
        summarise<float>(task, preview);
    else
        summarise<double>(task, preview);
}

void Heatmap::setTileStatistics(const std::vector<std::vector<Statistics>>& parts)
{
    m_tileStatistics.resize(m_arranged.tiles());
    for (const std::vector<Statistics>& part : parts) {
        for (std::size_t tile = 0; tile < part.size(); ++tile)
            m_tileStatistics[tile].merge(part[tile]);
    }
    m_statistics = {};
    for (const Statistics& tile : m_tileStatistics)
        m_statistics.merge(tile);
}

template <class T>
Heatmap Heatmap::sampled(const Task& task, const Preview& preview) const
{
    constexpr std::int64_t mostBands = 256;
    constexpr std::int64_t mostColumns = 1024;
    constexpr std::int64_t longestRow = 1 << 22;
    auto [rows, columns] = overviewBinning(m_arranged);
    while (rows.count() > mostBands)
        rows.cellsEach *= 2;
    while (columns.count() > mostColumns)
        columns.cellsEach *= 2;
    const std::int64_t planes = m_arranged.tiles() * m_arranged.channels();
    Heatmap sample = *this;
    sample.m_overview.assign(planes, BinGrid(rows, columns));
    sample.m_shareRead = 0;

    std::vector<Statistics> statistics(m_arranged.tiles());
    const bool isWorthIt = planes * rows.cells * columns.cells >= preview.leastSampled
                        && planes * columns.cells <= longestRow
                        && m_arranged.tensor().source()->hasRandomAccess();
    const QDeadlineTimer deadline(400);
    for (std::int64_t turn = 0; isWorthIt && turn < mostBands && !deadline.hasExpired(); ++turn) {
        // A stride that shares no factor with their number spreads the bands that a slow disk has time for.
        const std::int64_t band = turn * 157 % mostBands;
        const auto takeBlock = [&](std::span<const T> values, AxisRange blockRows, AxisRange blockColumns) {
            addToGrids(sample.m_overview, values, blockRows, blockColumns);
            const std::size_t cells = values.size() / statistics.size();
            for (std::size_t tile = 0; tile < statistics.size(); ++tile)
                statistics[tile].merge(statisticsOf(values.subspan(tile * cells, cells)));
        };
        if (band < rows.count())
            forEachBlock<T>(m_arranged, std::nullopt, {rows.startOf(band), 1}, {0, columns.cells}, task,
                            takeBlock);
    }
    sample.setTileStatistics({statistics});
    return sample;
}

template <class T>
void Heatmap::summarise(const Task& task, const Preview& preview)
{
    const std::optional<Heatmap> sample =
        preview.show ? std::optional(sampled<T>(task, preview)) : std::nullopt;
    if (sample && sample->m_statistics.count > 0)
        preview.show(std::make_shared<Heatmap>(*sample));
    if (m_arranged.showsAll())
        m_arranged.tensor().source()->verify(task);

    const auto [rows, columns] = overviewBinning(m_arranged);
    const std::int64_t tiles = m_arranged.tiles();
    m_overview.reserve(tiles * m_arranged.channels());
    for (std::int64_t plane = 0; plane < tiles * m_arranged.channels(); ++plane)
        m_overview.emplace_back(rows, columns);

    const std::vector<AxisRange> stripes = stripesOf(m_arranged, rows, columns.cells);
    std::vector<std::vector<Statistics>> statistics(stripes.size(), std::vector<Statistics>(tiles));
    std::atomic<bool> hasPositiveInf = false;
    std::atomic<bool> hasNegativeInf = false;
    // Threads add to their own bins side by side, and a preview is taken between their blocks.
    std::shared_mutex adding;
    std::mutex previewing;
    QDeadlineTimer nextPreview(preview.pause);
    const auto previewIfDue = [&] {
        const std::scoped_lock turn(previewing);
        if (!nextPreview.hasExpired())
            return;
        const std::scoped_lock alone(adding);
        const auto soFar = std::make_shared<Heatmap>(*sample);
        for (std::size_t plane = 0; plane < m_overview.size(); ++plane)
            soFar->m_overview[plane].add(m_overview[plane]);
        soFar->setTileStatistics(statistics);
        soFar->m_shareRead = double(soFar->m_statistics.count - sample->m_statistics.count)
                           / (double(m_overview.size()) * double(rows.cells) * double(columns.cells));
        preview.show(soFar);
        nextPreview = QDeadlineTimer(preview.pause);
    };
    parallelFor(std::ssize(stripes), task, [&](std::int64_t stripe) {
        const auto takeBlock = [&](std::span<const T> values, AxisRange blockRows, AxisRange blockColumns) {
            if (sample)
                previewIfDue();
            const std::shared_lock beside(adding);
            addToGrids(m_overview, values, blockRows, blockColumns);
            const std::size_t cells = values.size() / tiles;
            for (std::int64_t tile = 0; tile < tiles; ++tile) {
                const std::span<const T> own = values.subspan(tile * cells, cells);
                const Statistics block = statisticsOf(own);
                statistics[stripe][tile].merge(block);
                if (block.inf == 0)
                    continue;
                const auto positives = std::ranges::count(own, std::numeric_limits<T>::infinity());
                if (positives > 0)
                    hasPositiveInf = true;
                if (positives < block.inf)
                    hasNegativeInf = true;
            }
        };
        forEachBlock<T>(m_arranged, std::nullopt, stripes[stripe], {0, m_arranged.columns()}, task,
                        takeBlock);
    });

    m_hasPositiveInf = hasPositiveInf;
    m_hasNegativeInf = hasNegativeInf;
    setTileStatistics(statistics);
}

std::int64_t Heatmap::deadTiles() const
{
    return m_shareRead ? 0 : std::ranges::count_if(m_tileStatistics, [](const Statistics& tile) {
        return tile.zeros == tile.count;
    });
}

std::vector<BinGrid> Heatmap::bins(std::int64_t tile, Binning rows, Binning columns, const Task& task) const
{
    const BinGrid& sample = m_overview.front();
    const bool isTooMuchToRead = m_shareRead && rows.cells * columns.cells > 4 * overviewBins;
    const bool usesOverview =
        isTooMuchToRead
        || (rows.cellsEach >= sample.rows().cellsEach && columns.cellsEach >= sample.columns().cellsEach);
    rows = alignedTo(sample.rows(), rows, usesOverview);
    columns = alignedTo(sample.columns(), columns, usesOverview);
    std::vector<BinGrid> grids;
    grids.reserve(m_arranged.channels());
    for (int channel = 0; channel < m_arranged.channels(); ++channel)
        grids.emplace_back(rows, columns);
    if (usesOverview) {
        for (std::size_t channel = 0; channel < grids.size(); ++channel)
            grids[channel].add(m_overview[tile * grids.size() + channel]);
        return grids;
    }

    const std::vector<AxisRange> stripes = stripesOf(m_arranged, rows, columns.cells / 64);
    parallelFor(std::ssize(stripes), task.quiet(), [&](std::int64_t stripe) {
        const auto takeBlock = [&](auto values, AxisRange blockRows, AxisRange blockColumns) {
            addToGrids(grids, values, blockRows, blockColumns);
        };
        if (fitsFloat(m_arranged.tensor().dtype()))
            forEachBlock<float>(m_arranged, tile, stripes[stripe], {columns.first, columns.cells}, task,
                                takeBlock);
        else
            forEachBlock<double>(m_arranged, tile, stripes[stripe], {columns.first, columns.cells}, task,
                                 takeBlock);
    });
    return grids;
}

ValueHistogram Heatmap::histogram(Interval range, int buckets, const Task& task) const
{
    ValueHistogram total{range, std::vector<std::int64_t>(buckets)};
    const std::vector<AxisRange> stripes =
        stripesOf(m_arranged, {0, m_arranged.rows()}, m_arranged.columns());
    std::vector<ValueHistogram> parts(stripes.size(), total);
    parallelFor(range.isEmpty() ? 0 : std::ssize(stripes), task, [&](std::int64_t stripe) {
        const auto takeBlock = [&](std::span<const double> values, AxisRange, AxisRange) {
            parts[stripe].add(values);
        };
        forEachBlock<double>(m_arranged, std::nullopt, stripes[stripe], {0, m_arranged.columns()}, task,
                             takeBlock);
    });
    for (const ValueHistogram& part : parts)
        total.merge(part);
    return total;
}

Interval Heatmap::percentileRange(double percent, const Task& task) const
{
    constexpr int buckets = 4096;
    constexpr int mostPasses = 12;
    const auto lowRank = std::int64_t(double(m_statistics.finite() - 1) * percent / 100);
    const std::int64_t highRank = m_statistics.finite() - 1 - lowRank;

    // An outlier can leave all else in one bucket, so the search closes in until the ends lie well apart.
    Interval range = m_statistics.range();
    for (int pass = 0; pass < mostPasses && range.size() > 0 && !m_shareRead; ++pass) {
        ValueHistogram counted = histogram(range, buckets, task);
        std::inclusive_scan(counted.counts.begin(), counted.counts.end(), counted.counts.begin(), std::plus(),
                            counted.below);
        const auto bucketOf = [&](std::int64_t rank) {
            return std::min(buckets - 1,
                            int(std::ranges::upper_bound(counted.counts, rank) - counted.counts.begin()));
        };
        const int first = bucketOf(lowRank);
        const int last = bucketOf(highRank) + 1;
        range = {std::lerp(range.low, range.high, double(first) / buckets),
                 std::lerp(range.low, range.high, double(last) / buckets)};
        if (last - first >= 200)
            break;
    }
    return range;
}

} // namespace tensorscope
