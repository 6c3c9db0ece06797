#pragma once

#include "model/core/Task.h"
#include "model/curves/ColumnChain.h"
#include "model/curves/Lineage.h"

namespace tensorscope {

/// TensorBoard's smoothing: an exponential moving average, corrected for having started from nothing.
/// NaN and Inf stay in their places and leave the average alone. A resumed run takes the average up where
/// it was at that step. The smoother remembers its work, so a series that has grown costs only its new
/// chunks.
class Smoother {
public:
    /// `weight` is what each point keeps of the past, from 0 to below 1.
    ColumnChain smooth(const Series& series, const Lineage& lineage, double weight, const Task& task = {});

private:
    struct Average {
        double mean = 0;
        /// The weight to the power of the number of points so far.
        double decay = 1;

        double take(double value, double weight);
    };
    struct Smoothed {
        std::shared_ptr<const SeriesChunk> source;
        ColumnPointer column;
        Average atEnd;
    };

    void keepReusable(const Series& series, const Lineage& lineage, double weight);

    double m_weight = 0;
    std::vector<Smoothed> m_chunks;
};

} // namespace tensorscope
