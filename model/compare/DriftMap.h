#pragma once

#include "model/compare/Drift.h"

// A drift as it is shown: filtered, folded by block, or as depth × kind.
namespace tensorscope {

/// The rows that fit the filter, folded and divided as chosen. Throws, with the reason, if there are none.
std::shared_ptr<const Drift> shownDrift(const std::shared_ptr<const Drift>& drift, const DriftChoice& choice,
                                        const QString& filter);

/// "RMS", or "RMS over its first value".
QString measureText(const DriftChoice& choice);

/// A model's repeated blocks, with a column for each kind of tensor in them.
struct DepthGrid {
    QStringList blocks;
    /// `q`, `up`, `norm 1`, or else the tensor's name in its block.
    QStringList kinds;
    /// By block and then by kind. An expert's tensor is folded with the other experts'.
    std::vector<std::optional<DriftRow>> rows;

    const std::optional<DriftRow>& at(std::size_t block, std::size_t kind) const
    {
        return rows[block * kinds.size() + kind];
    }
    /// What it holds in one of the drift's columns.
    DriftCell cellAt(std::size_t block, std::size_t kind, std::size_t column) const;
};

/// Of the weights, without their biases; where the rows have none, of those that they have. `drift` must not
/// be folded. Throws if no blocks repeat.
DepthGrid depthGrid(const Drift& drift, const DriftChoice& choice, const QString& filter);

} // namespace tensorscope
