#include "model/inference/Blocks.h"
#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"

#include <algorithm>
#include <cmath>

namespace tensorscope::inference {
namespace {

/// How many times in a row each of the array's values comes, if that and repeating them all fills `shape`: 1
/// for a bias on the last axis, and a plane's size for one on the channels before it.
std::optional<std::int64_t> runLengthIn(const Array& array, const Shape& shape)
{
    const auto isVaried = [](std::int64_t size) { return size != 1; };
    const Shape& own = array.shape();
    const auto first = std::ranges::find_if(own, isVaried);
    const auto last = std::find_if(own.rbegin(), std::reverse_iterator(first), isVaried).base();
    if (first == own.end())
        return elementCount(shape);
    if (!std::equal(first, last, shape.end() - (own.end() - first)))
        return std::nullopt;
    return elementCount({shape.end() - (own.end() - last), shape.end()});
}

/// Two operands of one dtype: the left of the result's shape, and the right repeating into it.
struct Aligned {
    Aligned(const Array& first, const Array& second, DType dtype)
        : left(broadcastTo(cast(first, dtype), broadcastShape(first.shape(), second.shape())))
        , right(cast(second, dtype))
    {
        if (const std::optional<std::int64_t> length = runLengthIn(right, left.shape()))
            runLength = *length;
        else
            right = broadcastTo(right, left.shape());
    }

    Array left;
    Array right;
    std::int64_t runLength = 1;
};

template <class T, class Combine>
Array zipped(const Aligned& operands, Combine combine)
{
    constexpr bool isTest = std::is_same_v<decltype(combine(T(), T())), bool>;
    const T* const lefts = operands.left.values<T>().data();
    const std::span<const T> rights = operands.right.values<T>();
    Buffer<std::conditional_t<isTest, std::int64_t, T>> values(operands.left.shape());
    const std::int64_t period = operands.runLength > 1 ? operands.runLength : std::ssize(rights);
    blocksOfRows(values.size()).forEach({}, [&](std::int64_t first, std::int64_t count) {
        for (std::int64_t start = first, end = 0; start < first + count; start = end) {
            end = std::min(first + count, (start / period + 1) * period);
            if (operands.runLength > 1) {
                const T right = rights[start / period % std::ssize(rights)];
                std::transform(lefts + start, lefts + end, values.data() + start,
                               [=](T left) { return combine(left, right); });
            } else {
                std::transform(lefts + start, lefts + end, rights.data() + start % period,
                               values.data() + start, combine);
            }
        }
    });
    return {operands.left.shape(), std::move(values), isTest ? DType::Bool : operands.left.dtype()};
}

template <class T>
T quotient(T left, T right)
{
    if constexpr (std::is_integral_v<T>) {
        if (right == 0)
            throw Error(Text::tr("it divides an integer by zero"));
        // The processor traps on the lowest integer over -1.
        if (std::is_signed_v<T> && right == T(-1))
            return T(-Wrapping<T>(left));
    }
    return left / right;
}

/// With the sign of `left`.
template <class T>
T restOf(T left, T right)
{
    if constexpr (std::is_integral_v<T>)
        return T(Wrapping<T>(left) - Wrapping<T>(quotient(left, right)) * Wrapping<T>(right));
    else
        return std::fmod(left, right);
}

template <class T>
bool opposes(T rest, T divisor)
{
    return rest != 0 && std::signbit(rest) != std::signbit(divisor);
}

template <class T>
T floorModulo(T left, T right)
{
    const T rest = restOf(left, right);
    return opposes(rest, right) ? rest + right : rest;
}

template <class T>
T power(T base, T exponent)
{
    if constexpr (std::is_integral_v<T>) {
        if (std::signbit(exponent))
            throw Error(Text::tr("it raises an integer to a negative power"));
        Wrapping<T> result = 1;
        for (auto factor = Wrapping<T>(base); exponent != 0; exponent /= 2, factor *= factor)
            result *= exponent % 2 == 1 ? factor : 1;
        return T(result);
    } else {
        return std::pow(base, exponent);
    }
}

template <class T>
T combinedBits(Binary function, T left, T right)
{
    if (function == Binary::BitwiseAnd)
        return left & right;
    return function == Binary::BitwiseOr ? left | right : left ^ right;
}

template <class T>
Array combined(Binary function, const Aligned& in)
{
    using W = Wrapping<T>;
    switch (function) {
    case Binary::Add:
        return zipped<T>(in, [](T a, T b) { return T(W(a) + W(b)); });
    case Binary::Subtract:
        return zipped<T>(in, [](T a, T b) { return T(W(a) - W(b)); });
    case Binary::Multiply:
        return zipped<T>(in, [](T a, T b) { return T(W(a) * W(b)); });
    case Binary::Divide:
    case Binary::Quotient:
        return zipped<T>(in, [](T a, T b) { return quotient(a, b); });
    case Binary::DivideOrZero:
        return zipped<T>(in, [](T a, T b) { return b == 0 ? T(0) : quotient(a, b); });
    case Binary::FloorDivide:
        if constexpr (std::is_integral_v<T>)
            return zipped<T>(in, [](T a, T b) { return quotient(a, b) - T(opposes(restOf(a, b), b)); });
        else
            return apply(Unary::Floor, combined<T>(Binary::Divide, in));
    case Binary::FloorModulo:
        return zipped<T>(in, floorModulo<T>);
    case Binary::Remainder:
        return zipped<T>(in, restOf<T>);
    case Binary::BitwiseAnd:
    case Binary::BitwiseOr:
    case Binary::BitwiseXor:
        if constexpr (std::is_integral_v<T>)
            return zipped<T>(in, [=](T a, T b) { return combinedBits(function, a, b); });
        else
            throw Error(Text::tr("it is only for integers"));
    case Binary::Power:
        return zipped<T>(in, power<T>);
    case Binary::Maximum:
    case Binary::Or:
        return zipped<T>(in, [](T a, T b) { return std::isnan(b) ? b : std::max(a, b); });
    case Binary::Minimum:
    case Binary::And:
        return zipped<T>(in, [](T a, T b) { return std::isnan(b) ? b : std::min(a, b); });
    case Binary::SquaredDifference:
        return apply(Unary::Square, combined<T>(Binary::Subtract, in));
    case Binary::Equal:
        return zipped<T>(in, std::equal_to<T>());
    case Binary::NotEqual:
        return zipped<T>(in, std::not_equal_to<T>());
    case Binary::Less:
        return zipped<T>(in, std::less<T>());
    case Binary::LessEqual:
        return zipped<T>(in, std::less_equal<T>());
    case Binary::Greater:
        return zipped<T>(in, std::greater<T>());
    case Binary::GreaterEqual:
        break;
    }
    return zipped<T>(in, std::greater_equal<T>());
}

} // namespace

Array apply(Binary function, const Array& left, const Array& right)
{
    if (left.isOutline() || right.isOutline())
        return Array::outline(broadcastShape(left.shape(), right.shape()));
    DType dtype = commonType(left.dtype(), right.dtype());
    if (function == Binary::And || function == Binary::Or)
        dtype = DType::Bool;
    else if (function == Binary::Divide || function == Binary::DivideOrZero)
        dtype = floatType(dtype);
    // The left one is copied out to the full shape, so it had better be the larger.
    const bool swaps =
        (function == Binary::Add || function == Binary::Multiply) && left.bytes() < right.bytes();
    const Aligned operands(swaps ? right : left, swaps ? left : right, dtype);
    return dispatch(dtype, [&]<class T>(T) { return combined<T>(function, operands); });
}

Array fold(Binary function, const Arrays& arrays)
{
    if (arrays.empty())
        throw Error(Text::tr("it has no inputs"));
    Array result = arrays.front();
    for (const Array& array : std::span(arrays).subspan(1))
        result = apply(function, result, array);
    return result;
}

Array operator+(const Array& left, const Array& right)
{
    return apply(Binary::Add, left, right);
}

Array operator-(const Array& left, const Array& right)
{
    return apply(Binary::Subtract, left, right);
}

Array operator*(const Array& left, const Array& right)
{
    return apply(Binary::Multiply, left, right);
}

Array operator/(const Array& left, const Array& right)
{
    return apply(Binary::Divide, left, right);
}

Array operator+(const Array& x, double number)
{
    return x + scalarFor(x, number);
}

Array operator*(const Array& x, double number)
{
    return x * scalarFor(x, number);
}

Array operator/(const Array& x, double number)
{
    return x / scalarFor(x, number);
}

Array select(const Array& condition, const Array& ifTrue, const Array& ifFalse)
{
    const Shape shape = broadcastShape(condition.shape(), broadcastShape(ifTrue.shape(), ifFalse.shape()));
    if (condition.isOutline() || ifTrue.isOutline() || ifFalse.isOutline())
        return Array::outline(shape);
    const DType dtype = commonType(ifTrue.dtype(), ifFalse.dtype());
    const Arrays whole{broadcastTo(cast(condition, DType::Bool), shape),
                       broadcastTo(cast(ifTrue, dtype), shape), broadcastTo(cast(ifFalse, dtype), shape)};
    return dispatch(dtype, [&]<class T>(T) {
        const std::span<const std::int64_t> conditions = whole[0].values<std::int64_t>();
        const std::span<const T> trues = whole[1].values<T>();
        const std::span<const T> falses = whole[2].values<T>();
        std::vector<T> values = valuesFor<T>(shape);
        for (std::size_t index = 0; index < values.size(); ++index)
            values[index] = conditions[index] != 0 ? trues[index] : falses[index];
        return Array(shape, std::move(values), dtype);
    });
}

Array clip(const Array& x, const Array& low, const Array& high)
{
    return apply(Binary::Maximum, apply(Binary::Minimum, x, high), low);
}

Array clip(const Array& x, double low, double high)
{
    return clip(x, scalarFor(x, low), scalarFor(x, high));
}

Array leakyRelu(const Array& x, const Array& slope)
{
    if (x.isOutline() || slope.isOutline())
        return Array::outline(broadcastShape(x.shape(), slope.shape()));
    const Aligned operands(x, slope, floatType(commonType(x.dtype(), slope.dtype())));
    return dispatchFloat(operands.left.dtype(), [&]<class T>(T) {
        return zipped<T>(operands, [](T value, T factor) { return value < 0 ? value * factor : value; });
    });
}

} // namespace tensorscope::inference
