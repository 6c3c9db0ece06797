#pragma once

#include "model/curves/TableCell.h"
#include "model/plot/ValueScale.h"

namespace tensorscope {

/// Places one column of the table of runs along an axis, in fractions of its length. Numbers get a scale,
/// which is logarithmic where that spreads them more evenly. Whatever has no place on it is a category at its
/// foot.
struct SweepAxis {
    SweepAxis(QString axisName, std::vector<TableCell> runCells, Interval alsoShown = {});

    QString name;
    /// One of each for every run.
    std::vector<TableCell> cells;
    std::vector<double> places;

    /// Their labels, by their places.
    std::map<double, QString> categories;
    std::optional<ValueScale> scale;
    /// The part of the axis that the scale takes.
    Interval span{0, 1};
    /// A hyperparameter's values, if they are few enough to have a tick each.
    std::vector<double> levels;

    /// For an axis with a scale. What lies beyond it is at its end.
    double placeOf(double value) const { return span.at(std::clamp(scale->fractionOf(value), 0.0, 1.0)); }
};

} // namespace tensorscope
