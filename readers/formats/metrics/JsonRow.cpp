#include "readers/formats/metrics/JsonRow.h"

#include "model/core/Numbers.h"
#include "readers/containers/text/TableLayout.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/metrics/WallTime.h"

namespace tensorscope {
namespace {

/// False unless it is a rectangular nest of numbers.
bool addNest(const Json& value, std::size_t depth, NumberList& list)
{
    if (depth == list.shape.size()) {
        const std::optional<double> number = value.is_null() ? std::nan("") : numberIn(value);
        list.values.push_back(number.value_or(0));
        return number.has_value();
    }
    return value.is_array() && std::ssize(value) == list.shape[depth]
        && std::ranges::all_of(value, [&](const Json& item) { return addNest(item, depth + 1, list); });
}

} // namespace

std::optional<NumberList> listIn(const Json& value)
{
    if (value.is_string()) {
        const auto numbers = numberList(value.get_ref<const std::string&>());
        return numbers ? std::optional(NumberList{*numbers}) : std::nullopt;
    }
    NumberList list;
    for (const Json* inner = &value; inner && inner->is_array();
         inner = inner->empty() ? nullptr : &inner->front())
        list.shape.push_back(std::ssize(*inner));
    if (list.shape.empty() || std::ssize(list.shape) > limits::rank || !addNest(value, 0, list))
        return std::nullopt;
    if (list.shape.size() == 1)
        list.shape.clear();
    return list;
}

JsonRow JsonRow::of(const Json& object)
{
    JsonRow row;
    if (object.is_object())
        row.add({}, object);
    return row;
}

void JsonRow::add(const QString& name, const Json& value)
{
    // Every name inside repeats it.
    constexpr qsizetype longestPrefix = 1000;
    if (value.is_structured() && name.size() >= longestPrefix)
        throw Error(
            Text::tr("a nested key is past the limit of %1 characters").arg(groupedText(longestPrefix)));
    if (value.is_object() && !numberIn(value)) {
        const QString prefix = name.isEmpty() ? name : name + '/';
        for (const auto& [key, inner] : value.items())
            add(prefix + QString::fromStdString(key).trimmed(), inner);
    } else if (const auto plain = numberIn(value)) {
        numbers.emplace_back(name, *plain);
    } else if (auto list = listIn(value)) {
        lists.emplace_back(name, std::move(*list));
    } else if (value.is_array() && value.front().is_array()) {
        // Lists of uneven lists stay apart.
        for (std::size_t index = 0; index < value.size(); ++index)
            add(name + '/' + QString::number(index), value[index]);
    } else if (value.is_string() && isDateName(name)) {
        dates << textOf(value);
    }
}

std::optional<double> JsonRow::number(QStringView name) const
{
    const auto found = std::ranges::find_if(numbers, [&](const auto& cell) { return cell.first == name; });
    return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

void JsonRow::remove(QStringView name)
{
    std::erase_if(numbers, [&](const auto& cell) { return cell.first == name; });
}

void JsonRow::addTo(MetricRows& rows) const
{
    if (numbers.empty() && lists.empty())
        return;
    for (const auto& [name, value] : numbers)
        rows.add(name, value);
    for (const auto& [name, list] : lists)
        rows.addList(rows.column(name), list);
    for (const QString& date : dates)
        rows.addDate(date);
    rows.endRow();
}

std::optional<double> numberIn(const Json& value)
{
    // jsonpickle boxes NumPy's scalars.
    if (value.is_object() && value.contains("py/object"))
        return numberIn(member(value, "value"));
    if (!value.is_string())
        return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
    const QByteArray text = withoutColorCodes(textOf(value).toUtf8());
    if (!text.endsWith(')') && !text.endsWith('%'))
        return parseNumber(QString::fromUtf8(text));
    const CellValue boxed = cellValue(viewOf(text), DecimalMark::Point);
    return boxed.isNumeric() ? std::optional(boxed.number) : std::nullopt;
}

Result<Json> jsonOfLine(std::string_view line)
{
    if (isCommentLine(line))
        return Json();
    line = trimmed(line);
    line.remove_suffix(line.ends_with(',') ? 1 : 0);
    return attempt([&] { return parseJson(line); });
}

std::vector<Json> sampleObjects(std::string_view sample)
{
    constexpr std::size_t mostLines = 100;
    std::vector<Json> objects;
    std::size_t others = 0;
    while (!sample.empty() && objects.size() + others < mostLines) {
        const std::string_view line = trimmed(takeLine(sample));
        if (!line.starts_with('{'))
            others += isCommentLine(line) ? 0 : 1;
        else if (Result<Json> object = jsonOfLine(line))
            objects.push_back(std::move(*object));
        else
            ++others;
    }
    return objects.size() >= others ? objects : std::vector<Json>();
}

} // namespace tensorscope
