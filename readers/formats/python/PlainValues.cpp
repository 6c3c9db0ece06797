#include "readers/formats/python/PlainValues.h"

#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"

#include <span>

namespace tensorscope {
namespace {

QString describe(const pickle::Value& value, int levelsLeft);

QString describeAll(std::span<pickle::Value* const> items, int levelsLeft)
{
    constexpr std::size_t mostShown = 16;
    constexpr qsizetype longestItem = 200;
    const std::size_t shown = levelsLeft > 0 ? std::min(items.size(), mostShown) : 0;
    QStringList texts;
    for (const pickle::Value* item : items.first(shown)) {
        const QString text = describe(*item, levelsLeft - 1);
        texts << (text.size() > longestItem ? text.first(longestItem) + u'…' : text);
    }
    if (shown < items.size())
        texts << Text::tr("… %1 in all").arg(items.size());
    return texts.join(", ");
}

QString describe(const pickle::Value& value, int levelsLeft)
{
    if (value.isNone())
        return "None";
    if (value.as<pickle::Items>())
        return '[' + describeAll(value.items(), levelsLeft) + ']';
    if (const pickle::Object* object = value.object())
        return object->type + '(' + describeAll(object->arguments, levelsLeft) + ')';
    if (const auto* text = value.as<pickle::LongText>())
        return Text::tr("(%1 of text)").arg(byteSizeText(text->utf8.size()));
    if (const auto* bytes = value.as<ByteRange>(); bytes && bytes->size() > pickle::shortStringBytes)
        return '(' + byteSizeText(bytes->size()) + ')';
    return value.number() || value.as<bool>() ? propertyText(propertyOf(value)) : value.text();
}

} // namespace

bool isPlain(const pickle::Value& value)
{
    return !value.object() && !value.as<pickle::Items>();
}

Property propertyOf(const pickle::Value& value)
{
    if (const auto* truth = value.as<bool>())
        return *truth;
    if (const auto* integer = value.as<std::int64_t>())
        return *integer;
    if (const auto* number = value.as<double>())
        return *number;
    return describe(value, 2);
}

QString keyText(const pickle::Value& key)
{
    return propertyText(propertyOf(key));
}

Property propertyOf(const Tensor& scalar)
{
    QString text = scalar.textAt(Shape(scalar.rank(), 0));
    if (const auto integer = parseInteger(text); integer && isInteger(scalar.dtype()))
        return *integer;
    if (const auto number = parseNumber(text); number && scalar.isNumeric())
        return *number;
    return text;
}

std::optional<Tensor> tensorOfPlainItems(std::span<pickle::Value* const> items)
{
    std::vector<std::int64_t> integers;
    std::vector<double> numbers;
    QByteArrayList strings;
    for (const pickle::Value* item : items) {
        if (const auto* integer = item->as<std::int64_t>())
            integers.push_back(*integer);
        if (const auto number = item->number())
            numbers.push_back(*number);
        else if (const auto* text = item->as<QString>())
            strings << text->toUtf8();
        else
            return std::nullopt;
    }
    const Shape shape{std::ssize(items)};
    if (integers.size() == items.size())
        return memoryTensor(shape, std::move(integers));
    if (numbers.size() == items.size())
        return memoryTensor(shape, std::move(numbers));
    return numbers.empty() ? std::optional(stringTensor(shape, std::move(strings))) : std::nullopt;
}

} // namespace tensorscope
