#include "readers/containers/text/Cells.h"

#include "readers/containers/text/TextFile.h"

#include <QRegularExpression>

#include <fast_float/fast_float.h>

#include <charconv>

namespace tensorscope {
namespace {

constexpr auto notFound = std::string_view::npos;

std::optional<CellValue> plainNumber(std::string_view text)
{
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    const char* const end = text.data() + text.size();
    CellValue value{CellValue::Kind::Number};
    const auto parsed = fast_float::from_chars(text.data(), end, value.number);
    if (parsed.ec == std::errc::invalid_argument || parsed.ptr != end)
        return std::nullopt;
    std::int64_t integer = 0;
    if (const auto whole = std::from_chars(text.data(), end, integer);
        whole.ec == std::errc() && whole.ptr == end)
        value.integer = integer;
    return value;
}

/// With grouped digits, a percent sign, a typographic minus or Fortran's exponent.
std::optional<CellValue> spelledNumber(const QString& text, DecimalMark mark)
{
    const auto pattern = [](const char* decimal, const char* group) {
        return QRegularExpression(
            QString(R"(^'?(?<sign>[-+\x{2212}\x{2013}]?)(?<whole>\d+|[1-9]\d{0,2}(?:[%2 '\x{2019}]\d{3})+))"
                    R"((?:[%1](?<part>\d+))?(?:[eEdD](?<power>[-+\x{2212}]?\d+))?(?<percent> ?%)?$)")
                .arg(decimal, group));
    };
    static const QRegularExpression withPoint = pattern(".", ",");
    static const QRegularExpression withComma = pattern(",", ".");
    static const QRegularExpression noDigit("\\D");

    const QRegularExpressionMatch match = (mark == DecimalMark::Point ? withPoint : withComma).match(text);
    if (!match.hasMatch())
        return std::nullopt;
    QString plain = match.captured("whole").remove(noDigit);
    if (!match.captured("sign").isEmpty() && match.captured("sign") != u"+")
        plain.prepend('-');
    if (match.hasCaptured("part"))
        plain += '.' + match.captured("part");
    if (match.hasCaptured("power") || match.hasCaptured("percent")) {
        const qint64 power = match.captured("power").replace(u'\u2212', '-').toInt();
        plain += 'e' + QString::number(power - (match.hasCaptured("percent") ? 2 : 0));
    }
    return plainNumber(plain.toStdString());
}

/// A value that was logged without `.item()`: the `0.5` of `tensor(0.5, device='cuda:0')`, or its list.
std::string_view unboxed(std::string_view cell)
{
    constexpr std::array boxes{"tensor(", "tf.Tensor(", "np.float", "np.int", "Array(", "array("};
    const std::size_t open = cell.find('(');
    if (open == notFound || !cell.ends_with(')')
        || std::ranges::none_of(boxes, [&](const char* box) { return cell.starts_with(box); }))
        return cell;
    cell.remove_prefix(open + 1);
    return cell.substr(0, cell.starts_with('[') ? cell.find(']') + 1 : cell.find_first_of(",)"));
}

bool meansMissing(std::string_view cell)
{
    static const QByteArrayList words{"na", "n/a", "#n/a", "<na>", "null", "none", "\u2013", "\u2014"};
    return cell.find_first_not_of("-:") == notFound
        || (cell.size() <= 4 && words.contains(QByteArray(cell.data(), std::ssize(cell)).toLower()));
}

bool mayBeSpelledNumber(std::string_view cell)
{
    constexpr std::size_t longest = 64;
    const auto fits = [](char character) {
        return std::uint8_t(character) >= 0x80
            || std::string_view("0123456789.,' +-%eEdD").find(character) != notFound;
    };
    return cell.size() <= longest && std::ranges::all_of(cell, fits);
}

/// Full-width digits become ASCII ones.
QString normalizedCell(std::string_view cell)
{
    return QString::fromUtf8(cell).normalized(QString::NormalizationForm_KC);
}

/// The position of the quote that closes the one at the start. A doubled quote stands for one.
std::size_t closingQuote(std::string_view text)
{
    std::size_t position = text.find('"', 1);
    while (position != notFound && text.substr(position).starts_with("\"\""))
        position = text.find('"', position + 2);
    return position;
}

} // namespace

bool splitCells(std::string_view line, char separator, Cells& cells)
{
    cells.clear();
    if (separator == ' ')
        line = trimmed(line);
    for (bool hasMore = true; hasMore;) {
        while (line.starts_with(' ') || (line.starts_with('\t') && separator != '\t'))
            line.remove_prefix(1);
        const std::size_t quoteEnd = line.starts_with('"') ? closingQuote(line) : 0;
        if (quoteEnd == notFound) {
            cells.push_back(line);
            return false;
        }
        const std::size_t end = separator == ' '  ? line.find_first_of(" \t", quoteEnd)
                              : separator == '\0' ? notFound
                                                  : line.find(separator, quoteEnd);
        const std::string_view cell = trimmed(line.substr(0, end));
        cells.push_back(quoteEnd > 0 && quoteEnd + 1 == cell.size() ? trimmed(cell.substr(1, quoteEnd - 1))
                                                                    : cell);
        hasMore = end != notFound;
        line.remove_prefix(hasMore ? end + 1 : 0);
    }
    return true;
}

CellValue cellValue(std::string_view cell, DecimalMark mark)
{
    const std::optional<CellValue> plain = plainNumber(cell.ends_with(')') ? unboxed(cell) : cell);
    if (plain && (mark != DecimalMark::Comma || cell.find('.') == notFound))
        return *plain;
    if (meansMissing(cell))
        return {CellValue::Kind::Missing};
    if (!mayBeSpelledNumber(cell))
        return plain.value_or(CellValue());

    const QString text = normalizedCell(cell);
    const std::optional<CellValue> withComma = spelledNumber(text, DecimalMark::Comma);
    if (withComma && mark == DecimalMark::Comma)
        return *withComma;
    const std::optional<CellValue> withPoint = plain ? plain : spelledNumber(text, DecimalMark::Point);
    if (withPoint && withComma && mark == DecimalMark::Unknown && text.contains(','))
        return {CellValue::Kind::Ambiguous};
    return withPoint.value_or(withComma.value_or(CellValue()));
}

std::optional<std::vector<double>> numberList(std::string_view cell)
{
    // Keras adds quotes of its own.
    while (cell.size() > 2 && cell.starts_with('"') && cell.ends_with('"'))
        cell = cell.substr(1, cell.size() - 2);
    cell = unboxed(cell);
    if (!cell.starts_with('[') || !cell.ends_with(']'))
        return std::nullopt;
    std::vector<double> numbers;
    for (cell = trimmed(cell.substr(1, cell.size() - 2)); !cell.empty();) {
        std::size_t end = std::min(cell.find_first_of(", \n("), cell.size());
        if (end < cell.size() && cell[end] == '(')
            end = std::min(cell.find(')', end), cell.size() - 1) + 1;
        const std::optional<CellValue> item = plainNumber(unboxed(cell.substr(0, end)));
        if (!item)
            return std::nullopt;
        numbers.push_back(item->number);
        cell.remove_prefix(std::min(cell.find_first_not_of(", \n", end), cell.size()));
    }
    return numbers;
}

DecimalMark markShownBy(std::string_view cell)
{
    if (cell.find_first_of(".,") == notFound || !mayBeSpelledNumber(cell))
        return DecimalMark::Unknown;
    const QString text = normalizedCell(cell);
    const bool fitsPoint = plainNumber(cell) || spelledNumber(text, DecimalMark::Point);
    const bool fitsComma = spelledNumber(text, DecimalMark::Comma).has_value();
    if (fitsPoint == fitsComma)
        return DecimalMark::Unknown;
    return fitsPoint ? DecimalMark::Point : DecimalMark::Comma;
}

Error badCell(std::string_view cell, const CellValue& value, std::int64_t line)
{
    const QString cause =
        value.kind == CellValue::Kind::Ambiguous ? Text::tr(
            "line %1: \"%2\" is ambiguous, as its comma may be a decimal mark or group thousands; save "
            "the file with decimal points and no grouping")
                                                 : Text::tr("line %1: \"%2\" is not a number");
    return Error(cause.arg(QString::number(line), QString::fromUtf8(cell.substr(0, 60))));
}

} // namespace tensorscope
