#pragma once

#include "model/inference/Array.h"

// Operations on each element. A NaN stays a NaN in all that give numbers.
namespace tensorscope::inference {

/// Of integers, those whose results are whole keep the dtype, and the others give float32.
enum class Unary {
    Abs,
    Acos,
    Acosh,
    Asin,
    Asinh,
    Atan,
    Atanh,
    Ceil,
    Cos,
    Cosh,
    Elu,
    Erf,
    Erfc,
    Exp,
    Expm1,
    Floor,
    Gelu,
    /// The approximation by tanh.
    GeluTanh,
    IsFinite,
    IsNan,
    Log,
    Log1p,
    Mish,
    Negate,
    Not,
    Reciprocal,
    Relu,
    Relu6,
    /// Halves go to the even neighbour.
    Round,
    Rsqrt,
    Selu,
    Sigmoid,
    Sign,
    Silu,
    Sin,
    Sinh,
    Softplus,
    Softsign,
    Sqrt,
    Square,
    Tan,
    Tanh,
};

/// Dividing an integer by zero, or raising one to a negative power, throws.
enum class Binary {
    Add,
    Subtract,
    Multiply,
    /// Gives floats, also for integers.
    Divide,
    /// Like Divide, but integers stay integers, and are cut toward zero.
    Quotient,
    /// 0 where the divisor is 0.
    DivideOrZero,
    FloorDivide,
    FloorModulo,
    /// With the sign of the left operand, as C's fmod.
    Remainder,
    Power,
    Maximum,
    Minimum,
    SquaredDifference,
    /// These three are for integers and booleans.
    BitwiseAnd,
    BitwiseOr,
    BitwiseXor,
    // The rest give booleans.
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    And,
    Or,
};

Array apply(Unary function, const Array& x);
/// Broadcasts as NumPy does.
Array apply(Binary function, const Array& left, const Array& right);
/// Joins one or more arrays from left to right.
Array fold(Binary function, const Arrays& arrays);

Array operator+(const Array& left, const Array& right);
Array operator-(const Array& left, const Array& right);
Array operator*(const Array& left, const Array& right);
Array operator/(const Array& left, const Array& right);
/// With scalarFor() the number.
Array operator+(const Array& x, double number);
Array operator*(const Array& x, double number);
Array operator/(const Array& x, double number);

/// Broadcasts all three.
Array select(const Array& condition, const Array& ifTrue, const Array& ifFalse);
/// Where the bounds cross, `low` wins.
Array clip(const Array& x, const Array& low, const Array& high);
Array clip(const Array& x, double low, double high);
/// The slope is a scalar, or broadcasts.
Array leakyRelu(const Array& x, const Array& slope);

} // namespace tensorscope::inference
