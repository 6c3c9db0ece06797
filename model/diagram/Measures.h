#pragma once

#include "model/diagram/GraphChoice.h"
#include "model/diagram/Outline.h"

// The numbers that a graph is coloured by.
namespace tensorscope {

struct WeightChanges {
    /// Of the checkpoint that they are from.
    QString baselineTitle;
    /// By the tensors' names, for those that pair.
    QHash<QString, Difference> differences;
    /// Weights that have no partner of their shape, or cannot be read.
    int unmeasured = 0;
};

/// From the choice's baseline. It reads both checkpoints whole. Throws if there is no baseline.
WeightChanges measureChanges(const GraphChoice& choice, const Task& task);
QString unmeasuredText(const WeightChanges& changes);

std::int64_t parameterCount(const Outline& outline, int item);

/// Nothing for an item that has no weights, or no known shapes.
/// - Activations are the values in all its ops' outputs, with an unknown size counted as 1.
/// - A change is ‖B − A‖ / ‖A‖ over all its weights: infinite if they were 0, and NaN if one has become that.
std::optional<double> measureOf(const Outline& outline, int item, GraphColor color,
                                const WeightChanges* changes);

} // namespace tensorscope
