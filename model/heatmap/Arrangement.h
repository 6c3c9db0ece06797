#pragma once

#include "model/catalog/Catalog.h"
#include "model/spec/Field.h"
#include "model/tensor/AxisLabels.h"

namespace tensorscope {

/// What one axis of a tensor becomes in its heatmap.
enum class AxisRole { Rows, Columns, Tiles, Slider, Rgb, Mean, Max, Norm };

struct AxisUse {
    AxisRole role = AxisRole::Slider;
    /// Where a slider stands.
    std::int64_t index = 0;

    bool operator==(const AxisUse&) const = default;
};

using Arrangement = std::vector<AxisUse>;

/// `0,rows,cols,tiles`: a role or a slider's index for each axis.
TENSORSCOPE_DECLARE_SPELLING(Arrangement);

inline constexpr std::int64_t mostTiles = 16384;

struct ArrangementHints {
    AxisOrder order = AxisOrder::Unknown;
    bool isWeight = false;
    bool isPicture = false;
};

/// An activation becomes a grid of its channels, a convolution kernel a grid of filters, a picture RGB.
Arrangement defaultArrangement(const Shape& shape, const ArrangementHints& hints = {});
/// Where the axes' meanings are known, nothing is guessed: tokens and queries are rows, and heads and
/// channels tiles. None if one of them is unknown.
std::optional<Arrangement> arrangementByMeaning(const Shape& shape, const AxisLabels& labels);
/// Throws an Error that says what is wrong with it for this shape.
void requireArrangement(const Arrangement& arrangement, const Shape& shape);
/// Gives an axis a role. The axis that had it, if only one can, takes this one's old role.
Arrangement withRole(Arrangement arrangement, std::size_t axis, AxisRole role);
/// The axis that has the role; -1 if none has.
int axisWith(const Arrangement& arrangement, AxisRole role);

} // namespace tensorscope
