#pragma once

#include "model/plot/ValueScale.h"
#include "model/spec/Field.h"

namespace tensorscope {
namespace nerf {

/// How opaque a volume rendering draws each density. It runs straight between its points, as they lie on the
/// colour bar, and level beyond them.
struct OpacityCurve {
    struct Point {
        double density;
        /// From 0, which is clear, to 1.
        double opacity;

        bool operator==(const Point&) const = default;
    };

    /// Matter turns from clear to dense around the threshold.
    static OpacityCurve around(double threshold, const ValueScale& scale);

    /// At least two, by rising density.
    std::vector<Point> points;

    /// At a fraction of the way along the scale.
    double at(double fraction, const ValueScale& scale) const;
    bool operator==(const OpacityCurve&) const = default;
};

/// Where a density lies along a scale, from 0 to 1; one beyond the scale is at its end.
double placeOn(const ValueScale& scale, double density);

} // namespace nerf

/// `SIGMA:OPACITY,SIGMA:OPACITY,…`
TENSORSCOPE_DECLARE_SPELLING(nerf::OpacityCurve);

} // namespace tensorscope
