#include "model/inference/Arguments.h"

#include "model/core/Limits.h"

#include <QSet>

namespace tensorscope::inference {
namespace {

bool isPlainNumber(const QVariant& value)
{
    return isWholeNumber(value) || value.typeId() == QMetaType::Double || value.typeId() == QMetaType::Bool;
}

QString argumentText(const QString& name, const QVariant& value)
{
    constexpr qsizetype longestValue = 40;
    const bool isShown = isPlainNumber(value) || isText(value);
    return '"' + name + '"' + (isShown ? " = " + value.toString().left(longestValue) : QString());
}

Error refusalOf(const QStringList& arguments)
{
    const QString text = arguments.size() == 1 ? Text::tr("its argument %1 is not supported")
                                               : Text::tr("its arguments %1 are not supported");
    return Error(text.arg(arguments.join(", ")));
}

} // namespace

struct Arguments::Record {
    QVariantMap given;
    QSet<QString> consumed;
};

Arguments::Arguments(QVariantMap values)
    : m_values(std::move(values))
{
}

void Arguments::rename(const QString& spelling, const QString& name)
{
    if (has(spelling) && (!has(name) || m_values.value(name) == m_values.value(spelling)))
        set(name, m_values.take(spelling));
}

void Arguments::bind(const QVariantList& positional, const QStringList& parameters)
{
    for (qsizetype position = 0; position < positional.size(); ++position) {
        if (positional[position].isValid())
            set(parameters.value(position, '#' + QString::number(position + 1)), positional[position]);
    }
}

QVariant Arguments::value(const QString& name) const
{
    if (m_record)
        m_record->consumed.insert(m_prefix + name);
    return m_values.value(name);
}

QString Arguments::text(const QString& name, const QString& otherwise) const
{
    if (has(name) && !isText(value(name)))
        throw notUnderstood(name);
    return has(name) ? value(name).toString() : otherwise;
}

bool Arguments::flag(const QString& name, bool otherwise) const
{
    return number(name, otherwise ? 1 : 0) != 0;
}

double Arguments::number(const QString& name, std::optional<double> otherwise) const
{
    if (!has(name) && otherwise)
        return *otherwise;
    if (!isPlainNumber(value(name)))
        throw notUnderstood(name);
    return value(name).toDouble();
}

std::int64_t Arguments::integer(const QString& name, std::optional<std::int64_t> otherwise) const
{
    return integers(name, 1, otherwise).front();
}

Integers Arguments::integers(const QString& name) const
{
    Integers integers;
    for (const QVariant& item : has(name) ? flattened(value(name)) : QVariantList()) {
        const std::int64_t integer = item.toLongLong();
        if (!isWholeNumber(item) || integer > limits::elements || integer < -limits::elements)
            throw notUnderstood(name);
        integers.push_back(integer);
    }
    return integers;
}

Integers Arguments::integers(const QString& name, int count, std::optional<std::int64_t> otherwise) const
{
    Integers list = !has(name) && otherwise ? Integers{*otherwise} : integers(name);
    if (list.size() == 1)
        list.assign(count, std::int64_t(list.front()));
    if (std::ssize(list) != count)
        throw notUnderstood(name);
    return list;
}

std::optional<DType> Arguments::dtype(const QString& name) const
{
    const std::optional<DType> named = dtypeNamed(text(name));
    if (has(name) && !named)
        throw unsupported(name);
    return named;
}

Arguments Arguments::nested(const QString& name) const
{
    Arguments members(isMap(m_values.value(name)) ? value(name).toMap() : QVariantMap());
    members.m_prefix = m_prefix + name + '.';
    members.m_record = m_record;
    members.enter();
    return members;
}

void Arguments::ignore(const char* names) const
{
    for (const QString& name : QString(names).split(' '))
        value(name);
}

void Arguments::ignoreIf(const QString& name, const QVariant& harmless) const
{
    if (m_values.value(name) == harmless)
        value(name);
}

Arguments Arguments::tracked() const
{
    Arguments copy(m_values);
    copy.m_record = std::make_shared<Record>();
    copy.enter();
    return copy;
}

void Arguments::enter() const
{
    if (!m_record)
        return;
    for (const auto& [name, given] : m_values.asKeyValueRange())
        m_record->given.insert(m_prefix + name, given);
}

void Arguments::requireAllConsumed() const
{
    QStringList left;
    for (const auto& [name, given] : m_record->given.asKeyValueRange()) {
        if (given.isValid() && !m_record->consumed.contains(name))
            left << argumentText(name, given);
    }
    if (!left.isEmpty())
        throw refusalOf(left);
}

Error Arguments::unsupported(const QString& name) const
{
    return refusalOf({argumentText(m_prefix + name, m_values.value(name))});
}

Error Arguments::notUnderstood(const QString& name) const
{
    return Error(Text::tr("its argument \"%1\" is missing or not understood").arg(m_prefix + name));
}

Properties propertiesOf(const Arguments& arguments)
{
    constexpr qsizetype longestList = 32;
    Properties properties;
    for (const auto& [name, value] : arguments.values().asKeyValueRange()) {
        if (isList(value)) {
            const QVariantList items = flattened(value);
            const auto isPlain = [](const QVariant& item) { return item.canConvert<QString>(); };
            if (items.size() <= longestList && std::ranges::all_of(items, isPlain))
                properties[name] = '[' + QVariant(items).toStringList().join(", ") + ']';
        } else if (value.canConvert<QString>()) {
            properties[name] = value.toString();
        }
    }
    return properties;
}

bool isList(const QVariant& value)
{
    return value.typeId() == QMetaType::QVariantList;
}

bool isMap(const QVariant& value)
{
    return value.typeId() == QMetaType::QVariantMap;
}

bool isText(const QVariant& value)
{
    return value.typeId() == QMetaType::QString;
}

bool isWholeNumber(const QVariant& value)
{
    return value.typeId() == QMetaType::LongLong;
}

QVariantList flattened(const QVariant& value)
{
    if (!isList(value) && !isMap(value))
        return {value};
    QVariantList items;
    for (const QVariant& item : isList(value) ? value.toList() : value.toMap().values())
        items += flattened(item);
    return items;
}

Array arrayOf(const QVariant& numbers, DType dtype)
{
    Shape shape;
    for (QVariant level = numbers; isList(level); level = level.toList().value(0))
        shape.push_back(level.toList().size());
    const QVariantList items = flattened(numbers);
    if (isMap(numbers) || !std::ranges::all_of(items, isPlainNumber))
        throw Error(Text::tr("one of its arguments is missing or not understood"));

    // By way of the widest type of their kind, so that only the cast changes them.
    if (std::ranges::all_of(items, isWholeNumber)) {
        Integers integers;
        for (const QVariant& item : items)
            integers.push_back(item.toLongLong());
        return cast(Array(shape, std::move(integers), DType::Int64), dtype);
    }
    std::vector<double> reals;
    for (const QVariant& item : items)
        reals.push_back(item.toDouble());
    return cast(Array(shape, std::move(reals), DType::Float64), dtype);
}

} // namespace tensorscope::inference
