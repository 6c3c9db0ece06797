#pragma once

#include "model/tensor/Slicing.h"

#include <QStringList>

namespace tensorscope {

enum class AxisMeaning { Unknown, Batch, Token, Query, Key, Head, Feature, Channel, Height, Width };

/// What one axis of a tensor counts.
struct AxisLabel {
    AxisMeaning meaning = AxisMeaning::Unknown;
    /// A text for each index, such as its token; or none.
    QStringList items;

    /// `head`; empty if its meaning is unknown.
    QString name() const;
    /// The index's text as it is, or else its number.
    QString itemAt(std::int64_t index) const;
};

/// One for each axis, or none at all.
using AxisLabels = std::vector<AxisLabel>;

bool hasItems(const AxisLabels& labels);
/// Those of `sliced(tensor, slice)`, for a tensor of that shape. A part of a picture's side is no longer
/// that.
AxisLabels slicedLabels(const AxisLabels& labels, const Shape& shape, const QString& slice);

/// A token as it is drawn: on one line, and visible even if it is only white space.
QString visibleToken(const QString& token);

} // namespace tensorscope
