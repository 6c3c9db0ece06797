#pragma once

#include "model/core/Step.h"
#include "model/tensor/Tensor.h"

namespace tensorscope {

/// What a tag holds, and the tensors that one of its points loads as.
enum class SeriesKind {
    Scalar, ///< Kept in memory, as a Series.
    Histogram, ///< One float64 `[buckets, 3]`: left edge, right edge, count.
    Image, ///< A uint8 `[height, width, channels]` for each of the step's images.
    Text, ///< One string tensor of rank 0, 1 or 2.
    Audio, ///< A string scalar for each clip, holding a whole sound file.
    Tensor, ///< The tensor itself.
    PrCurve, ///< One `[6, thresholds]`: TP, FP, TN, FN, precision, recall.
    Mesh, ///< The vertices, faces or colours, as stored.
};

/// As `ls` spells it: `pr_curve`.
QString kindName(SeriesKind kind);

struct LoggedPoint;

/// Fetches bulky values from the log that holds them. One serves all points of a file.
class LoggedValueSource {
public:
    virtual ~LoggedValueSource() = default;
    virtual std::vector<Tensor> load(const LoggedPoint& point, SeriesKind kind) const = 0;
};

/// A value that stays on disk until it is shown.
struct LoggedPoint {
    Step step = 0;
    double wallTime = 0;
    std::shared_ptr<const LoggedValueSource> source;
    /// Where the source finds it: a record, and which of its values.
    std::int64_t offset = 0;
    std::uint32_t item = 0;
};

/// Every point of one tag that is no scalar, in file order.
struct LoggedSeries {
    SeriesKind kind = SeriesKind::Tensor;
    StepUnit unit = StepUnit::Iterations;
    std::vector<LoggedPoint> points;

    /// Reads the file. There may be no tensors, as for a step that logged no images.
    std::vector<Tensor> load(std::size_t position) const;
    /// The point whose step is nearest, or the newest for no step; of several, the last written.
    std::size_t nearestPosition(std::optional<Step> step) const;
};

} // namespace tensorscope
