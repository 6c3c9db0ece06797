#pragma once

#include "model/compare/CompareSpec.h"
#include "model/compare/PairLook.h"
#include "views/heatmap/HeatmapScene.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// A, B and B - A. A side that lacks the tensor is null, and so is the difference of two shapes.
using PairHeatmaps = std::array<HeatmapPointer, 3>;
using PairScenes = std::array<HeatmapScenePointer, 3>;

/// Unless `axes` says how, it is arranged as the tensor of that side would be.
HeatmapPointer sideHeatmap(const Tensor& tensor, const SideTensor& like,
                           const std::optional<Arrangement>& axes, const Task& task);
/// One for all of them. Some may be null.
ValueScale sharedScale(std::span<const HeatmapPointer> sides, const HeatmapSpec& look, const Task& task);

/// Makes a pass over each. Throws, saying why, if the pair has nothing to draw.
PairHeatmaps pairHeatmaps(const ComparedPair& pair, const std::optional<Arrangement>& axes, const Task& task);

/// A and B get one colour scale. Those that `spec` does not show are null; with histograms, all are.
PairScenes pairScenes(const PairHeatmaps& heatmaps, const Comparison& comparison, const CompareSpec& spec,
                      const HeatmapSpec& look, const Task& task);

/// Side by side, so that their cells have one size. A null scene gets an empty area.
std::array<QRectF, 3> pairAreas(const PairScenes& scenes, const QRectF& area);

/// "[24, 24] · relative change 0.12 · …"
QString pairNote(const ComparedPair& pair);

struct PairHistograms {
    Interval range;
    /// Empty for a side that lacks the tensor.
    std::array<std::vector<std::int64_t>, 2> counts;
    std::array<QString, 2> labels;

    /// The bounds and counts of the bucket that lies at this fraction of the range.
    QString describeAt(double fraction) const;
};

PairHistograms pairHistograms(const PairHeatmaps& heatmaps, const Comparison& comparison,
                              const HeatmapSpec& look, const Task& task);
/// Adds them to a figure, with their legend.
void addHistograms(Figure& figure, const PairHistograms& histograms, const Theme& theme);

} // namespace tensorscope
