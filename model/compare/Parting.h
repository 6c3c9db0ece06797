#pragma once

#include "model/activations/Overview.h"
#include "model/compare/Difference.h"
#include "model/compare/Side.h"

namespace tensorscope {

/// The relative difference past which two outputs have parted. Rounding in float32 stays well below it.
inline constexpr double partingThreshold = 1e-4;

/// One layer's outputs in two models.
struct ComparedLayer {
    LayerSummary a;
    LayerSummary b;
    bool isFolded = false;
    /// Absent if one has no output, or if their shapes differ.
    std::optional<Difference> difference;

    /// ‖B − A‖ / ‖A‖. Infinite where only one has NaN or Inf, or A is all zeros and B is not.
    std::optional<double> change() const;
};

/// Two models on one input.
struct Parting {
    /// In the order in which A runs them.
    std::vector<ComparedLayer> layers;
    QStringList onlyA;
    QStringList onlyB;

    /// The first layer whose change is past the threshold.
    std::optional<std::size_t> firstParted() const;
};

struct RunPair {
    RunRequest a;
    RunRequest b;

    bool operator==(const RunPair&) const = default;
};

RunPair runPairOf(const Snapshot& snapshot, const Sides& sides, const ModelInput& input);

/// Holds at most `mostHeldBytes` of A's outputs at a time, and runs both again for the rest. Throws if no
/// layers pair, or if none of them runs.
Parting partingOf(const RunPair& requests, const Task& task,
                  std::int64_t mostHeldBytes = std::int64_t(1) << 30);

} // namespace tensorscope
