#pragma once

#include "model/nerf/Geometry.h"
#include "model/spec/Field.h"

namespace tensorscope {

/// `LO,HI` or `X0,X1,Y0,Y1,Z0,Z1`
TENSORSCOPE_DECLARE_SPELLING(nerf::Box);
/// `X,Y,Z`
TENSORSCOPE_DECLARE_SPELLING(nerf::Vec3);
/// `z=0.1`, or `A,B,C=D` for the plane Ax + By + Cz = D
TENSORSCOPE_DECLARE_SPELLING(nerf::Plane);

namespace nerf {

/// What the user may say about how weights become a field. `Auto` leaves it to the files, or to custom.
struct FieldOptions {
    enum class NetworkChoice { Auto, Fine, Coarse };
    enum class SkipChoice { Auto, PositionFirst, PositionLast };
    enum class ActivationChoice { Auto, Relu, Softplus };
    enum class SpacingChoice { Auto, Doubling, Even };
    enum class UpChoice { Auto, X, Y, Z, MinusX, MinusY, MinusZ };

    NetworkChoice network = NetworkChoice::Auto;
    std::optional<Box> bounds;
    SkipChoice skip = SkipChoice::Auto;
    ActivationChoice activation = ActivationChoice::Auto;
    SpacingChoice spacing = SpacingChoice::Auto;
    bool multipliesByPi = false;
    UpChoice up = UpChoice::Auto;

    Fields fields();
    bool operator==(const FieldOptions&) const = default;
};

/// Throws unless each range runs upwards, and is one that floats can tell apart.
void requireUsable(const Box& bounds);

} // namespace nerf
} // namespace tensorscope
