#include "readers/containers/pickle/Pickle.h"

#include <span>

namespace tensorscope::pickle {
namespace {

const Value& none()
{
    static const Value value;
    return value;
}

} // namespace

const Value& Object::argument(std::size_t index) const
{
    return index < arguments.size() ? *arguments[index] : none();
}

const Value& Object::entry(QStringView key) const
{
    const auto found =
        std::ranges::find_if(entries, [&](const auto& pair) { return pair.first->text() == key; });
    return found == entries.end() ? none() : *found->second;
}

const Value& Object::stateOrNone() const
{
    return state ? *state : none();
}

bool Value::isTrue() const
{
    return as<bool>() ? *as<bool>() : number().value_or(0) != 0;
}

std::int64_t Value::integer() const
{
    if (const auto* value = as<std::int64_t>())
        return *value;
    throw damaged(Text::tr("an integer is expected"));
}

std::optional<double> Value::number() const
{
    if (const auto* value = as<std::int64_t>())
        return double(*value);
    return as<double>() ? std::optional(*as<double>()) : std::nullopt;
}

QString Value::text() const
{
    if (const auto* text = as<QString>())
        return *text;
    if (const auto* global = as<Global>())
        return global->name;
    const auto* bytes = as<ByteRange>();
    if (!bytes || bytes->size() > shortStringBytes)
        return {};
    return QString::fromUtf8(bytes->readAll(shortStringBytes));
}

Object* Value::object() const
{
    const auto* object = as<std::unique_ptr<Object>>();
    return object ? object->get() : nullptr;
}

std::span<Value* const> Value::items() const
{
    return as<Items>() ? std::span(*as<Items>()) : std::span<Value* const>();
}

const Value& Value::item(std::size_t index) const
{
    return index < items().size() ? *items()[index] : none();
}

const Value& Value::entry(QStringView key) const
{
    return object() ? object()->entry(key) : none();
}

Items* Value::appendable()
{
    return object() ? &object()->items : std::get_if<Items>(&m_content);
}

Error damaged(const QString& detail)
{
    return Error(Text::tr("the pickle is damaged: %1").arg(detail));
}

} // namespace tensorscope::pickle
