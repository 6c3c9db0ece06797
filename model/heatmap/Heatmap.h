#pragma once

#include "model/heatmap/ArrangedTensor.h"
#include "model/heatmap/BinGrid.h"
#include "model/tensor/Statistics.h"
#include "model/tensor/ValueHistogram.h"

#include <chrono>

namespace tensorscope {

/// An arranged tensor with what one pass over it has learnt: statistics, and an overview of a few million
/// bins. Whatever its size, any view of it then costs about as much as the view's pixels. Immutable.
class Heatmap {
public:
    /// While a long pass goes on, `show` is given what is known so far: first rows from all over, then ever
    /// more.
    struct Preview {
        std::function<void(std::shared_ptr<const Heatmap>)> show;
        std::chrono::milliseconds pause{700};
        /// With fewer cells, it is not worth reading those rows twice.
        std::int64_t leastSampled = std::int64_t(1) << 28;
    };

    /// Makes that pass, on all cores.
    Heatmap(ArrangedTensor arranged, const Task& task);
    Heatmap(ArrangedTensor arranged, const Task& task, const Preview& preview);

    /// Only a preview has it. Its statistics then serve only for colours, and some of its bins may be empty.
    std::optional<double> shareRead() const { return m_shareRead; }

    const ArrangedTensor& arranged() const { return m_arranged; }
    /// Of the cells, which are not all of the tensor where an axis is a slider or is reduced.
    const Statistics& statistics() const { return m_statistics; }
    const std::vector<Statistics>& tileStatistics() const { return m_tileStatistics; }
    /// Tiles that hold nothing but zeros.
    std::int64_t deadTiles() const;
    bool hasPositiveInf() const { return m_hasPositiveInf; }
    bool hasNegativeInf() const { return m_hasNegativeInf; }

    /// A grid for each channel of a tile, over at least those cells, with bins at least that large. It
    /// reads the file, and only those cells, if the overview is too coarse.
    std::vector<BinGrid> bins(std::int64_t tile, Binning rows, Binning columns, const Task& task) const;

    /// These make further passes.
    ValueHistogram histogram(Interval range, int buckets, const Task& task) const;
    /// From the `percent`th percentile to the (100 - `percent`)th, to about a hundredth of their distance.
    Interval percentileRange(double percent, const Task& task) const;

private:
    template <class T>
    void summarise(const Task& task, const Preview& preview);
    /// A coarse preview with nothing in it, or with rows from all over if the tensor is large.
    template <class T>
    Heatmap sampled(const Task& task, const Preview& preview) const;
    void setTileStatistics(const std::vector<std::vector<Statistics>>& parts);

    ArrangedTensor m_arranged;
    Statistics m_statistics;
    std::vector<Statistics> m_tileStatistics;
    /// One for each tile and channel.
    std::vector<BinGrid> m_overview;
    std::optional<double> m_shareRead;
    bool m_hasPositiveInf = false;
    bool m_hasNegativeInf = false;
};

using HeatmapPointer = std::shared_ptr<const Heatmap>;

} // namespace tensorscope
