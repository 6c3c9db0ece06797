#include "model/inference/Elementwise.h"

#include "model/inference/ShapeOperations.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tensorscope::inference {
namespace {

template <class Function>
Array mapped(const Array& x, DType dtype, Function function)
{
    if (x.isOutline())
        return x;
    std::vector<float> values = valuesFor(x.shape());
    std::ranges::transform(x.values(), values.begin(), function);
    return {x.shape(), std::move(values), dtype};
}

/// Whether repeating the array's values, as they lie, fills `shape`: true of a scalar and of a bias.
bool repeatsInto(const Array& array, const Shape& shape)
{
    const auto first = std::ranges::find_if(array.shape(), [](std::int64_t size) { return size != 1; });
    return std::equal(first, array.shape().end(), shape.end() - (array.shape().end() - first));
}

using Combine = float (*)(float, float);

template <Combine combine>
Array zipped(const Array& left, const Array& right, DType dtype)
{
    const Shape shape = broadcastShape(left.shape(), right.shape());
    if (left.isOutline() || right.isOutline())
        return Array::outline(shape);
    const Array whole = broadcastTo(left, shape);
    const Array repeated = repeatsInto(right, shape) ? right : broadcastTo(right, shape);
    const std::span<const float> lefts = whole.values();
    const std::span<const float> rights = repeated.values();

    std::vector<float> values = valuesFor(shape);
    for (std::size_t start = 0; start < values.size(); start += rights.size()) {
        for (std::size_t index = 0; index < rights.size(); ++index)
            values[start + index] = combine(lefts[start + index], rights[index]);
    }
    return {shape, std::move(values), dtype};
}

float sigmoid(float x)
{
    return 1 / (1 + std::exp(-x));
}

float softplus(float x)
{
    return std::max(x, 0.F) + std::log1p(std::exp(-std::abs(x)));
}

float selu(float x)
{
    constexpr float scale = 1.0507009873554805F;
    constexpr float alpha = 1.6732632423543772F;
    return scale * (x > 0 ? x : alpha * std::expm1(x));
}

float geluTanh(float x)
{
    constexpr float rootOfTwoOverPi = std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
    return 0.5F * x * (1 + std::tanh(rootOfTwoOverPi * (x + 0.044715F * x * x * x)));
}

float leaky(float x, float slope)
{
    return x < 0 ? x * slope : x;
}

float floorModulo(float left, float right)
{
    const float rest = std::fmod(left, right);
    return rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest;
}

struct UnaryRule {
    Unary function;
    float (*compute)(float);
    /// Nothing where the type stays as it is.
    std::optional<DType> dtype = DType::Float32;
};

constexpr UnaryRule unaryRules[] = {
    {Unary::Abs, [](float x) { return std::abs(x); }, std::nullopt},
    {Unary::Atan, [](float x) { return std::atan(x); }},
    {Unary::Ceil, [](float x) { return std::ceil(x); }, std::nullopt},
    {Unary::Cos, [](float x) { return std::cos(x); }},
    {Unary::Elu, [](float x) { return x > 0 ? x : std::expm1(x); }},
    {Unary::Erf, [](float x) { return std::erf(x); }},
    {Unary::Erfc, [](float x) { return std::erfc(x); }},
    {Unary::Exp, [](float x) { return std::exp(x); }},
    {Unary::Expm1, [](float x) { return std::expm1(x); }},
    {Unary::Floor, [](float x) { return std::floor(x); }, std::nullopt},
    {Unary::Gelu, [](float x) { return 0.5F * x * std::erfc(-x / std::numbers::sqrt2_v<float>); }},
    {Unary::GeluTanh, geluTanh},
    {Unary::IsFinite, [](float x) { return float(std::isfinite(x)); }, DType::Bool},
    {Unary::IsNan, [](float x) { return float(std::isnan(x)); }, DType::Bool},
    {Unary::Log, [](float x) { return std::log(x); }},
    {Unary::Log1p, [](float x) { return std::log1p(x); }},
    {Unary::Mish, [](float x) { return x * std::tanh(softplus(x)); }},
    {Unary::Negate, [](float x) { return -x; }, std::nullopt},
    {Unary::Not, [](float x) { return float(x == 0); }, DType::Bool},
    {Unary::Reciprocal, [](float x) { return 1 / x; }},
    {Unary::Relu, [](float x) { return std::max(x, 0.F); }, std::nullopt},
    {Unary::Relu6, [](float x) { return std::clamp(x, 0.F, 6.F); }, std::nullopt},
    {Unary::Round, [](float x) { return std::nearbyint(x); }, std::nullopt},
    {Unary::Rsqrt, [](float x) { return 1 / std::sqrt(x); }},
    {Unary::Selu, selu},
    {Unary::Sigmoid, sigmoid},
    {Unary::Sign, [](float x) { return x == 0 || std::isnan(x) ? x : std::copysign(1.F, x); }, std::nullopt},
    {Unary::Silu, [](float x) { return x * sigmoid(x); }},
    {Unary::Sin, [](float x) { return std::sin(x); }},
    {Unary::Softplus, softplus},
    {Unary::Softsign, [](float x) { return x / (1 + std::abs(x)); }},
    {Unary::Sqrt, [](float x) { return std::sqrt(x); }},
    {Unary::Square, [](float x) { return x * x; }, std::nullopt},
    {Unary::Tan, [](float x) { return std::tan(x); }},
    {Unary::Tanh, [](float x) { return std::tanh(x); }},
};

struct BinaryRule {
    Binary function;
    Array (*compute)(const Array&, const Array&, DType);
    /// Nothing where the type is that of the operands.
    std::optional<DType> dtype;
};

constexpr BinaryRule binaryRules[] = {
    {Binary::Add, zipped<+[](float a, float b) { return a + b; }>},
    {Binary::Subtract, zipped<+[](float a, float b) { return a - b; }>},
    {Binary::Multiply, zipped<+[](float a, float b) { return a * b; }>},
    {Binary::Divide, zipped<+[](float a, float b) { return a / b; }>, DType::Float32},
    {Binary::DivideOrZero, zipped<+[](float a, float b) { return b == 0 ? 0 : a / b; }>, DType::Float32},
    {Binary::FloorDivide, zipped<+[](float a, float b) { return std::floor(a / b); }>},
    {Binary::FloorModulo, zipped<floorModulo>},
    {Binary::Power, zipped<+[](float a, float b) { return std::pow(a, b); }>},
    {Binary::Maximum, zipped<+[](float a, float b) { return std::isnan(b) ? b : std::max(a, b); }>},
    {Binary::Minimum, zipped<+[](float a, float b) { return std::isnan(b) ? b : std::min(a, b); }>},
    {Binary::SquaredDifference, zipped<+[](float a, float b) { return (a - b) * (a - b); }>},
    {Binary::Equal, zipped<+[](float a, float b) { return float(a == b); }>, DType::Bool},
    {Binary::NotEqual, zipped<+[](float a, float b) { return float(a != b); }>, DType::Bool},
    {Binary::Less, zipped<+[](float a, float b) { return float(a < b); }>, DType::Bool},
    {Binary::LessEqual, zipped<+[](float a, float b) { return float(a <= b); }>, DType::Bool},
    {Binary::Greater, zipped<+[](float a, float b) { return float(a > b); }>, DType::Bool},
    {Binary::GreaterEqual, zipped<+[](float a, float b) { return float(a >= b); }>, DType::Bool},
    {Binary::And, zipped<+[](float a, float b) { return float(a != 0 && b != 0); }>, DType::Bool},
    {Binary::Or, zipped<+[](float a, float b) { return float(a != 0 || b != 0); }>, DType::Bool},
};

DType commonType(const Array& left, const Array& right)
{
    for (const DType dtype : {DType::Float32, DType::Int64}) {
        if (left.dtype() == dtype || right.dtype() == dtype)
            return dtype;
    }
    return DType::Int32;
}

} // namespace

Array apply(Unary function, const Array& x)
{
    const UnaryRule& rule = *std::ranges::find(unaryRules, function, &UnaryRule::function);
    return mapped(x, rule.dtype.value_or(x.dtype()), rule.compute);
}

Array apply(Binary function, const Array& left, const Array& right)
{
    const BinaryRule& rule = *std::ranges::find(binaryRules, function, &BinaryRule::function);
    return rule.compute(left, right, rule.dtype.value_or(commonType(left, right)));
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

Array select(const Array& condition, const Array& ifTrue, const Array& ifFalse)
{
    const Shape shape = broadcastShape(condition.shape(), broadcastShape(ifTrue.shape(), ifFalse.shape()));
    if (condition.isOutline() || ifTrue.isOutline() || ifFalse.isOutline())
        return Array::outline(shape);
    const Arrays whole{broadcastTo(condition, shape), broadcastTo(ifTrue, shape),
                       broadcastTo(ifFalse, shape)};
    const std::span<const float> conditions = whole[0].values();
    const std::span<const float> trues = whole[1].values();
    const std::span<const float> falses = whole[2].values();
    std::vector<float> values = valuesFor(shape);
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = conditions[index] != 0 ? trues[index] : falses[index];
    return {shape, std::move(values), ifTrue.dtype()};
}

Array clip(const Array& x, float low, float high)
{
    return mapped(x, x.dtype(), [=](float value) { return std::min(std::max(value, low), high); });
}

Array leakyRelu(const Array& x, const Array& slope)
{
    return zipped<leaky>(x, slope, DType::Float32);
}

Array cast(const Array& x, DType dtype)
{
    if (dtype == DType::String || isComplex(dtype))
        throw Error(Text::tr("%1 values cannot be computed with").arg(dtypeName(dtype)));
    if (dtype == DType::Bool)
        return mapped(x, dtype, [](float value) { return float(value != 0); });
    if (isInteger(dtype))
        return mapped(x, dtype, [](float value) { return std::trunc(value); });
    return x.withDType(dtype);
}

} // namespace tensorscope::inference
