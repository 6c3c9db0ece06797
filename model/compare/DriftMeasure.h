#pragma once

#include <QStringList>

namespace tensorscope {

/// What the cells of a drift map hold. The first is taken between two checkpoints, and the others in one.
enum class DriftMeasure { Change, Norm, Rms, MaxAbs, Zeros, Kurtosis, StableRank, AdamUpdate };

/// As `--measure` and JSON spell them, and as people read them; in the order of the enumeration.
QStringList driftMeasureNames();
QStringList driftMeasureTexts();

/// What a row of the map is. The last two only choose rows: all but the optimizer's, and all.
enum class DriftRole { Weights, Buffers, Activations, Gradients, Optimizer, Model, All };

QStringList driftRoleNames();
QStringList driftRoleTexts();
bool isAmong(DriftRole role, DriftRole chosen);

/// What the user has chosen of a drift map, but for its zoom and its curve.
struct DriftChoice {
    DriftMeasure measure = DriftMeasure::Change;
    DriftRole role = DriftRole::Model;
    bool isFolded = false;
    /// The blocks that keep a row for each tensor all the same.
    QStringList unfolded;
    /// Each row is divided by its first value.
    bool isRelative = false;
    /// One step as depth × kind, in place of layers × steps.
    bool isGrid = false;

    bool dividesRows() const { return isRelative && measure != DriftMeasure::Change; }
};

} // namespace tensorscope
