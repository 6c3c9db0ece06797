#include "model/spec/Field.h"

#include "model/core/Numbers.h"

#include <cmath>

namespace tensorscope {

template <>
QString Spelling<QString>::write(const QString& value)
{
    return value;
}

template <>
QString Spelling<QString>::read(const QString& text)
{
    return text;
}

template <>
QString Spelling<std::int64_t>::write(const std::int64_t& value)
{
    return QString::number(value);
}

template <>
std::int64_t Spelling<std::int64_t>::read(const QString& text)
{
    if (const auto value = parseInteger(text))
        return *value;
    throw Error(Text::tr("\"%1\" is no whole number").arg(text));
}

template <>
QString Spelling<int>::write(const int& value)
{
    return QString::number(value);
}

template <>
int Spelling<int>::read(const QString& text)
{
    const std::int64_t value = Spelling<std::int64_t>::read(text);
    if (!std::in_range<int>(value))
        throw Error(Text::tr("%1 is too large").arg(text));
    return int(value);
}

template <>
QString Spelling<double>::write(const double& value)
{
    return exactText(value);
}

template <>
double Spelling<double>::read(const QString& text)
{
    const auto value = parseNumber(text);
    if (!value || !std::isfinite(*value))
        throw Error(Text::tr("\"%1\" is no finite number").arg(text));
    return *value;
}

template <>
QString Spelling<Interval>::write(const Interval& value)
{
    return exactText(value.low) + ',' + exactText(value.high);
}

template <>
Interval Spelling<Interval>::read(const QString& text)
{
    const std::vector<double> ends = readNumberList(text);
    if (ends.size() != 2 || ends[0] >= ends[1])
        throw Error(Text::tr("\"%1\" is no range: write LO,HI with LO below HI").arg(text));
    return {ends[0], ends[1]};
}

template <>
QString Spelling<Shape>::write(const Shape& value)
{
    QStringList sizes;
    for (const std::int64_t size : value)
        sizes << QString::number(size);
    return sizes.join(',');
}

template <>
Shape Spelling<Shape>::read(const QString& text)
{
    QString bare = text;
    bare.remove('[').remove(']').remove('(').remove(')').replace('x', ',').replace(u'×', ',').replace(' ',
                                                                                                      ',');
    Shape shape;
    for (const QString& size : bare.split(',', Qt::SkipEmptyParts))
        shape.push_back(Spelling<std::int64_t>::read(size));
    return shape;
}

template <>
QString Spelling<DType>::write(const DType& value)
{
    return dtypeName(value);
}

template <>
DType Spelling<DType>::read(const QString& text)
{
    const QStringList names = numericDtypeNames();
    return *dtypeNamed(names[readChoice(text, names)]);
}

std::vector<double> readNumberList(const QString& text)
{
    std::vector<double> numbers;
    for (const QString& item : text.split(','))
        numbers.push_back(Spelling<double>::read(item));
    return numbers;
}

int readChoice(const QString& text, const QStringList& names)
{
    const qsizetype position = names.indexOf(text.toLower());
    if (position < 0)
        throw Error(Text::tr("\"%1\" is not one of %2").arg(text, names.join(", ")));
    return int(position);
}

Field flag(QString name, bool& member, QString help)
{
    const auto get = [&member] { return member ? QStringList{QString()} : QStringList(); };
    const auto set = [&member](const QStringList& items) { member = !items.isEmpty(); };
    return {std::move(name), {}, std::move(help), Field::Arity::Flag, get, set};
}

Field field(QString name, QStringList& member, QString valueName, QString help)
{
    const auto get = [&member] { return member; };
    const auto set = [&member](const QStringList& items) { member = items; };
    return {std::move(name), std::move(valueName), std::move(help), Field::Arity::Many, get, set};
}

Field windowOnly(Field field)
{
    field.isFlag = false;
    return field;
}

Field within(Interval allowed, Field field)
{
    field.set = [allowed, set = std::move(field.set)](const QStringList& items) {
        for (const QString& item : items) {
            if (!allowed.contains(Spelling<double>::read(item))) {
                const QString cause = Text::tr("%1 is not between %2 and %3");
                throw Error(cause.arg(item, exactText(allowed.low), exactText(allowed.high)));
            }
        }
        set(items);
    };
    return field;
}

Fields operator+(Fields first, const Fields& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Settings changedSettings(const Fields& fields, const Fields& defaults)
{
    Settings settings;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        const QStringList items = fields[index].get();
        if (items != defaults[index].get())
            settings[fields[index].name] = items;
    }
    return settings;
}

void applySettings(const Settings& settings, const Fields& fields)
{
    for (const Field& target : fields) {
        const auto found = settings.find(target.name);
        if (found == settings.end())
            continue;
        const Result<void> applied = attempt([&] { target.set(found->second); });
        if (!applied)
            throw Error("--" + target.name + ": " + applied.error().cause());
    }
}

QStringList changedFlags(const Fields& fields, const Fields& defaults)
{
    const Settings settings = changedSettings(fields, defaults);
    QStringList flags;
    for (const Field& source : fields) {
        if (!source.isFlag || !settings.contains(source.name))
            continue;
        for (const QString& item : settings.at(source.name))
            flags << (source.arity == Field::Arity::Flag ? "--" + source.name
                                                         : "--" + source.name + '=' + item);
    }
    return flags;
}

} // namespace tensorscope
