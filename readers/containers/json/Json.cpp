#include "readers/containers/json/Json.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"

namespace tensorscope {
namespace {

using namespace std::string_view_literals;

constexpr std::array nonFiniteWords{
    std::pair("NaN"sv, std::numeric_limits<double>::quiet_NaN()),
    std::pair("Infinity"sv, std::numeric_limits<double>::infinity()),
    std::pair("-Infinity"sv, -std::numeric_limits<double>::infinity()),
};

/// The position of the quote that ends the string which begins at `start`, or beyond the text.
std::size_t endOfString(std::string_view text, std::size_t start)
{
    std::size_t position = start + 1;
    while (position < text.size() && text[position] != '"')
        position += text[position] == '\\' ? 2 : 1;
    return position;
}

/// Checks the limits, and gives the text with each non-finite word as a string that begins with a NUL.
/// It gives nothing where there is no such word.
std::string withNonFiniteQuoted(std::string_view text)
{
    std::string quoted;
    std::size_t copied = 0;
    std::int64_t depth = 0;
    std::int64_t values = 0;
    for (std::size_t position = 0; position < text.size(); ++position) {
        const char character = text[position];
        if (character == '"') {
            position = endOfString(text, position);
        } else if (character == '[' || character == '{') {
            ++values;
            if (++depth > limits::nesting)
                throw Error(Text::tr("the JSON is nested past the limit of %1 levels").arg(limits::nesting));
        } else if (character == ']' || character == '}') {
            --depth;
        } else if (character == ',' && ++values > limits::expandedValues) {
            throw Error(
                Text::tr("the JSON is past the limit of %1 values").arg(groupedText(limits::expandedValues)));
        } else if (character == 'N' || character == 'I' || character == '-') {
            for (const auto& [word, number] : nonFiniteWords) {
                if (!text.substr(position).starts_with(word))
                    continue;
                quoted.append(text.substr(copied, position - copied));
                quoted.append("\"\\u0000").append(word).append("\"");
                copied = position + word.size();
                position = copied - 1;
                break;
            }
        }
    }
    return copied == 0 ? quoted : quoted.append(text.substr(copied));
}

void restoreNonFinite(Json& value)
{
    if (value.is_structured()) {
        for (Json& item : value)
            restoreNonFinite(item);
    } else if (const auto* text = value.get_ptr<const std::string*>(); text && text->starts_with('\0')) {
        const auto found = std::ranges::find(nonFiniteWords, std::string_view(*text).substr(1),
                                             &std::pair<std::string_view, double>::first);
        if (found != nonFiniteWords.end())
            value = found->second;
    }
}

void addProperties(const Json& object, const QString& prefix, Properties& properties)
{
    // Every name inside repeats it.
    constexpr qsizetype longestPrefix = 1000;
    for (const auto& [key, value] : object.items()) {
        const QString name = prefix + QString::fromStdString(key);
        if (value.is_object() && name.size() < longestPrefix)
            addProperties(value, name + '.', properties);
        else
            properties[name] = value.is_null() ? QStringLiteral("None") : propertyFromJson(value);
    }
}

} // namespace

Json parseJson(QByteArrayView text)
{
    const std::string_view original(text.data(), text.size());
    const std::string quoted = withNonFiniteQuoted(original);
    const std::string_view input = quoted.empty() ? original : quoted;
    try {
        Json value = Json::parse(input.begin(), input.end());
        if (!quoted.empty())
            restoreNonFinite(value);
        return value;
    } catch (const Json::parse_error& error) {
        if (error.byte > input.size())
            throw Error::unfinished(Text::tr("the JSON is truncated"));
        throw Error(Text::tr("the JSON is damaged near its byte %1").arg(error.byte));
    } catch (const Json::out_of_range&) {
        throw Error(Text::tr("the JSON holds a number that is too large"));
    }
}

const Json& member(const Json& object, std::string_view name)
{
    static const Json null;
    const auto found = object.find(name);
    return found == object.end() ? null : *found;
}

QString textOf(const Json& value)
{
    return value.is_string() ? QString::fromStdString(value.get_ref<const std::string&>()) : QString();
}

std::optional<std::int64_t> integerOf(const Json& value)
{
    if (!value.is_number_integer())
        return std::nullopt;
    if (value.is_number_unsigned() && !std::in_range<std::int64_t>(value.get<std::uint64_t>()))
        return std::nullopt;
    return value.get<std::int64_t>();
}

Property propertyFromJson(const Json& value)
{
    if (value.is_boolean())
        return value.get<bool>();
    if (const auto integer = integerOf(value))
        return *integer;
    if (value.is_number())
        return value.get<double>();
    return value.is_string() ? textOf(value) : QString::fromStdString(value.dump());
}

Properties flatProperties(const Json& object)
{
    Properties properties;
    if (object.is_object())
        addProperties(object, {}, properties);
    return properties;
}

} // namespace tensorscope
