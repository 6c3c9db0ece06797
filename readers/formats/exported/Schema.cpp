#include "readers/formats/exported/Schema.h"

#include "model/core/Limits.h"

#include <numeric>
#include <ranges>

namespace tensorscope::exported {
namespace {

/// A symbolic one has the example's value as a hint, unless it depends on the data.
std::int64_t exampleValueOf(const Json& size)
{
    const Json& hint = member(member(size, "as_expr"), "hint");
    const std::optional<std::int64_t> value = integerOf(member(hint.is_null() ? size : hint, "as_int"));
    return value && *value >= 0 && *value <= limits::elements ? *value : unknownSize;
}

/// From `Symbol('s23', integer=True)`, or in older files `s23`. Any other expression names no range.
QString symbolOf(const Json& size)
{
    const QString expression = textOf(member(member(size, "as_expr"), "expr_str"));
    return expression.startsWith(u"Symbol('") ? expression.section('\'', 1, 1) : expression;
}

/// Whether the axes, outermost first, leave no gaps.
bool liesInOrder(const ValueMeta& meta, const inference::Integers& axes)
{
    std::int64_t stride = 1;
    for (const std::int64_t axis : axes | std::views::reverse) {
        const std::int64_t size = meta.exampleShape[axis];
        if (size < 0 || (size > 1 && (meta.strides[axis] != stride || stride > limits::elements / size)))
            return false;
        stride *= std::max<std::int64_t>(size, 1);
    }
    return true;
}

} // namespace

std::optional<inference::Integers> ValueMeta::storageOrder() const
{
    inference::Integers axes(shape.size());
    std::iota(axes.begin(), axes.end(), 0);
    std::ranges::stable_sort(axes, std::greater(), [this](std::int64_t axis) { return strides[axis]; });
    return offset == 0 && liesInOrder(*this, axes) ? std::optional(axes) : std::nullopt;
}

bool ValueMeta::isContiguous() const
{
    inference::Integers axes(shape.size());
    std::iota(axes.begin(), axes.end(), 0);
    return liesInOrder(*this, axes);
}

Alternative alternativeOf(const Json& object)
{
    if (object.is_object()) {
        for (auto item = object.begin(); item != object.end(); ++item) {
            if (!item->is_null())
                return {item.key(), *item};
        }
    }
    return {{}, object};
}

std::optional<DType> scalarTypeOf(const Json& number)
{
    static const std::map<std::int64_t, DType> types{
        {1, DType::UInt8},           {2, DType::Int8},
        {3, DType::Int16},           {4, DType::Int32},
        {5, DType::Int64},           {6, DType::Float16},
        {7, DType::Float32},         {8, DType::Float64},
        {10, DType::Complex64},      {11, DType::Complex128},
        {12, DType::Bool},           {13, DType::BFloat16},
        {28, DType::UInt16},         {29, DType::Float8E4M3},
        {30, DType::Float8E5M2},     {31, DType::Float8E4M3Fnuz},
        {32, DType::Float8E5M2Fnuz},
    };
    const auto found = types.find(integerOf(number).value_or(0));
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

bool isStridedLayout(const Json& number)
{
    constexpr int strided = 7;
    return number == strided;
}

ValueMeta valueMetaOf(const Json& description)
{
    const Json& sizes = member(description, "sizes");
    const Json& strides = member(description, "strides");
    if (!sizes.is_array() || !strides.is_array() || sizes.size() > limits::rank)
        throw Error(Text::tr("a tensor's description is damaged"));

    // The oldest files have plain numbers for strides and the offset.
    const auto place = [](const Json& value) { return integerOf(value).value_or(exampleValueOf(value)); };
    ValueMeta meta{.dtype = scalarTypeOf(member(description, "dtype")),
                   .offset = place(member(description, "storage_offset")),
                   .isStrided =
                       isStridedLayout(member(description, "layout")) && strides.size() == sizes.size(),
                   .device = textOf(member(member(description, "device"), "type"))};
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        meta.symbols << symbolOf(sizes[axis]);
        meta.exampleShape.push_back(exampleValueOf(sizes[axis]));
        meta.shape.push_back(meta.symbols.back().isEmpty() ? meta.exampleShape.back() : unknownSize);
        meta.strides.push_back(meta.isStrided ? place(strides[axis]) : 0);
    }
    return meta;
}

} // namespace tensorscope::exported
