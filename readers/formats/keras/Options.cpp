#include "readers/formats/keras/Options.h"

#include "model/core/Limits.h"
#include "readers/containers/json/Json.h"

namespace tensorscope::keras {
namespace {

Error badSetting(const QString& name)
{
    return Error(Text::tr("its setting \"%1\" is missing or not understood").arg(name));
}

std::int64_t boundedInteger(const QVariant& value, const QString& name)
{
    if (!isWholeNumber(value) || value.toLongLong() > limits::elements
        || value.toLongLong() < -limits::elements)
        throw badSetting(name);
    return value.toLongLong();
}

/// These matter only in training, and are most of a description.
bool concernsTraining(const QString& key)
{
    return key.endsWith("_initializer") || key.endsWith("_regularizer") || key.endsWith("_constraint");
}

QVariant unwrapped(const QVariantMap& object)
{
    const QString wrapper = object.value("class_name").toString();
    QVariant config = object.value("config");
    if (wrapper == "__tuple__" && object.contains("items"))
        return object.value("items");
    if (wrapper == "TensorShape")
        return object.value("items");
    if (wrapper == "__tuple__" || wrapper == "__numpy__" || wrapper == "__tensor__")
        return isMap(config) ? config.toMap().value("value") : config;
    if (wrapper == "__slice__")
        return config;
    if (object.value("type") == "ndarray")
        return object.value("value");
    return object;
}

QVariant variantOf(const Json& json)
{
    if (json.is_array()) {
        QVariantList list;
        for (const Json& item : json)
            list.append(variantOf(item));
        return list;
    }
    if (json.is_object()) {
        QVariantMap map;
        for (const auto& [name, item] : json.items()) {
            const QString key = QString::fromStdString(name);
            if (!concernsTraining(key))
                map.insert(key, variantOf(item));
        }
        return unwrapped(map);
    }
    if (json.is_string())
        return textOf(json);
    if (json.is_boolean())
        return json.get<bool>();
    if (json.is_number_integer() && integerOf(json))
        return qlonglong(*integerOf(json));
    return json.is_number() ? QVariant(json.get<double>()) : QVariant();
}

} // namespace

Options::Options(QVariantMap values)
    : m_values(std::move(values))
{
}

Options Options::with(const Options& more) const
{
    Options joined = *this;
    joined.m_values.insert(more.m_values);
    return joined;
}

QString Options::text(const QString& name, const QString& otherwise) const
{
    return isText(value(name)) ? value(name).toString() : otherwise;
}

bool Options::flag(const QString& name, bool otherwise) const
{
    return has(name) ? value(name).toBool() : otherwise;
}

float Options::number(const QString& name, float otherwise) const
{
    bool isNumber = true;
    const double number = has(name) ? value(name).toDouble(&isNumber) : otherwise;
    if (!isNumber)
        throw badSetting(name);
    return float(number);
}

std::int64_t Options::integer(const QString& name, std::optional<std::int64_t> otherwise) const
{
    return integers(name, 1, otherwise).front();
}

inference::Integers Options::integers(const QString& name, int count,
                                      std::optional<std::int64_t> otherwise) const
{
    inference::Integers integers;
    for (const QVariant& item : flattened(!has(name) && otherwise ? qlonglong(*otherwise) : value(name)))
        integers.push_back(boundedInteger(item, name));
    if (integers.size() == 1)
        integers.assign(count, std::int64_t(integers.front()));
    if (std::ssize(integers) != count)
        throw badSetting(name);
    return integers;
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

std::optional<Shape> shapeFrom(const QVariant& value)
{
    if (!isList(value))
        return std::nullopt;
    Shape shape;
    for (const QVariant& size : value.toList()) {
        if (size.isValid() && (!isWholeNumber(size) || size.toLongLong() < 0))
            return std::nullopt;
        shape.push_back(size.isValid() ? size.toLongLong() : unknownSize);
    }
    return shape;
}

QVariant parseConfig(const QByteArray& json)
{
    return variantOf(parseJson(json));
}

} // namespace tensorscope::keras
