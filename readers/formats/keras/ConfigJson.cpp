#include "readers/formats/keras/ConfigJson.h"

#include "readers/containers/json/Json.h"

namespace tensorscope::keras {
namespace {

/// These matter only in training, and are most of a description.
bool concernsTraining(const QString& key)
{
    return key.endsWith("_initializer") || key.endsWith("_regularizer") || key.endsWith("_constraint");
}

/// The plain values, if they are no numbers.
QVariant typedArray(const QVariantMap& config)
{
    const DType dtype = dtypeNamed(config.value("dtype").toString()).value_or(DType::String);
    const auto array = attempt([&] { return inference::arrayOf(config.value("value"), dtype); });
    return array ? QVariant::fromValue(*array) : config.value("value");
}

QVariant unwrapped(const QVariantMap& object, bool isInCall)
{
    const QString wrapper = object.value("class_name").toString();
    QVariant config = object.value("config");
    if (wrapper == "__tuple__" && object.contains("items"))
        return object.value("items");
    if (wrapper == "TensorShape")
        return object.value("items");
    if (isInCall && isMap(config) && (wrapper == "__numpy__" || wrapper == "__tensor__"))
        return typedArray(config.toMap());
    if (wrapper == "__tuple__" || wrapper == "__numpy__" || wrapper == "__tensor__")
        return isMap(config) ? config.toMap().value("value") : config;
    if (wrapper == "__slice__")
        return config;
    if (object.value("type") == "ndarray")
        return object.value("value");
    return object;
}

QVariant variantOf(const Json& json, bool isInCall = false)
{
    if (json.is_array()) {
        QVariantList list;
        for (const Json& item : json)
            list.append(variantOf(item, isInCall));
        return list;
    }
    if (json.is_object()) {
        QVariantMap map;
        for (const auto& [name, item] : json.items()) {
            const QString key = QString::fromStdString(name);
            if (!concernsTraining(key))
                map.insert(key, variantOf(item, isInCall || key == "inbound_nodes"));
        }
        return unwrapped(map, isInCall);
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
