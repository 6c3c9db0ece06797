#include "readers/formats/text/PrintedLibtorch.h"

#include "model/core/Numbers.h"
#include "readers/containers/text/TextFile.h"

#include <QRegularExpression>

#include <fast_float/fast_float.h>

#include <span>

namespace tensorscope {
namespace {

/// No heading or ending is longer.
constexpr std::size_t longestHeading = 256;
const QString endingPattern = R"(\[\s(\w+)Type\{([\d,]*)\})";

/// A character for each byte, so that positions stay as they are.
QString asLatin1(std::string_view text)
{
    return QString::fromLatin1(text.data(), std::ssize(text));
}

Shape sizesIn(const QString& list)
{
    Shape sizes;
    for (const QString& size : list.split(',', Qt::SkipEmptyParts))
        sizes.push_back(parseInteger(size).value_or(-1));
    return sizes;
}

/// `type` follows the name of a device. Empty for one that the way of writing must tell.
std::string dtypeOfLibtorch(const QString& type)
{
    constexpr std::array<std::pair<const char*, const char*>, 16> names{{
        {"QInt8", "float32"},
        {"QUInt8", "float32"},
        {"QInt32", "float32"},
        {"BFloat16", "bfloat16"},
        {"Half", "float16"},
        {"Float", "float32"},
        {"Double", "float64"},
        {"Bool", "bool"},
        {"Byte", "uint8"},
        {"Char", "int8"},
        {"Short", "int16"},
        {"Int", "int32"},
        {"Long", "int64"},
        {"UInt16", "uint16"},
        {"UInt32", "uint32"},
        {"UInt64", "uint64"},
    }};
    const auto* const found =
        std::ranges::find_if(names, [&](const auto& name) { return type.endsWith(name.first); });
    return found == names.end() ? "" : found->second;
}

/// Reads from the last value to the first, since only the ending says how many there are, and anything may
/// have been printed before the first on its line.
class RowsReader {
public:
    RowsReader(std::string_view text, PrintedValues& values, const Task& task)
        : m_rest(text)
        , m_values(values)
        , m_task(task)
    {
    }

    /// How much of the text lies before what was read.
    std::size_t unread() const { return m_rest.size(); }

    bool read()
    {
        const Shape& shape = m_values.shape;
        const std::int64_t count = attempt([&] { return elementCount(shape); }).value_or(-1);
        if (count <= 0 || count > std::ssize(m_rest))
            return count == 0;
        m_values.numbers.resize(count);
        if (shape.size() <= 2)
            return readMatrix(m_values.numbers, shape.size() == 2 ? shape.back() : 1);

        // The matrices do not come in C order, so each goes where its heading says.
        const Shape outer(shape.begin(), shape.end() - 2);
        std::vector<bool> isRead(elementCount(outer));
        std::vector<long double> matrix(count / std::ssize(isRead));
        for (std::size_t left = isRead.size(); left > 0; --left) {
            const std::optional<std::int64_t> place =
                readMatrix(matrix, shape.back()) ? takePlace(outer) : std::nullopt;
            if (!place || isRead[*place])
                return false;
            isRead[*place] = true;
            std::ranges::copy(matrix, m_values.numbers.begin() + *place * std::ssize(matrix));
        }
        return true;
    }

private:
    void dropSpace() { m_rest = m_rest.substr(0, m_rest.find_last_not_of(" \t\r\n") + 1); }

    /// The match at the end of what is left, which is then taken off.
    QRegularExpressionMatch take(const QRegularExpression& pattern)
    {
        dropSpace();
        const std::size_t start = m_rest.size() - std::min(m_rest.size(), longestHeading);
        const QRegularExpressionMatch match = pattern.match(asLatin1(m_rest.substr(start)));
        m_rest.remove_suffix(match.capturedLength());
        return match;
    }

    /// `(1,2,.,.) =`, counted from 1.
    std::optional<std::int64_t> takePlace(const Shape& outer)
    {
        static const QRegularExpression heading(R"(\(([\d,]+)\.,\.\)\s=$)");
        const Shape index = sizesIn(take(heading).captured(1));
        if (index.size() != outer.size())
            return std::nullopt;
        std::int64_t place = 0;
        for (std::size_t axis = 0; axis < outer.size(); ++axis) {
            if (index[axis] < 1 || index[axis] > outer[axis])
                return std::nullopt;
            place = place * outer[axis] + index[axis] - 1;
        }
        return place;
    }

    /// A wide one is cut into groups of columns.
    bool readMatrix(std::span<long double> matrix, std::int64_t columns)
    {
        for (std::int64_t end = columns; end > 0;) {
            const std::optional<std::int64_t> first = readColumns(matrix, columns, end);
            if (!first)
                return false;
            end = *first;
        }
        return true;
    }

    /// Reads the group that ends before the column `end`, and gives its first column.
    std::optional<std::int64_t> readColumns(std::span<long double> matrix, std::int64_t columns,
                                            std::int64_t end)
    {
        const std::int64_t rows = std::ssize(matrix) / columns;
        const std::string_view whole = m_rest;
        const Heading heading = findHeading(rows, end);
        if (heading.firstColumn < 0 || heading.firstColumn >= end)
            return std::nullopt;
        const std::size_t floor = heading.end;
        m_rest = whole.substr(floor);
        for (std::int64_t row = rows - 1; row >= 0; --row) {
            m_task.throwIfStopped();
            for (std::int64_t column = end - 1; column >= heading.firstColumn; --column) {
                if (!takeNumber(matrix[row * columns + column], column == end - 1)) {
                    m_rest = whole;
                    return std::nullopt;
                }
            }
        }
        const double scale = takeScale();
        for (std::int64_t row = 0; row < rows; ++row) {
            for (std::int64_t column = heading.firstColumn; column < end; ++column)
                matrix[row * columns + column] *= scale;
        }
        m_rest = whole.substr(0, floor > 0 ? heading.start : m_rest.size());
        return heading.firstColumn;
    }

    struct Heading {
        std::size_t start = 0;
        std::size_t end = 0;
        std::int64_t firstColumn = 0;
    };

    /// `Columns 11 to 14`, which runs into the scale or the first value with no space between them.
    Heading findHeading(std::int64_t rows, std::int64_t lastColumn) const
    {
        static const QRegularExpression range(R"(^Columns\s(\d+)\sto\s)");
        std::string_view before = m_rest;
        // It may also have a line to itself, and so may the scale.
        for (std::int64_t lines = rows + 2; lines > 0 && !before.empty(); --lines) {
            before = before.substr(0, before.find_last_not_of(" \t\r\n") + 1);
            const std::size_t lineStart = before.find_last_of("\r\n") + 1;
            const std::string_view line = before.substr(lineStart);
            before = before.substr(0, lineStart);
            if (const std::size_t at = line.rfind("Columns"); at != std::string_view::npos) {
                const QRegularExpressionMatch match = range.match(asLatin1(line.substr(at, longestHeading)));
                const std::string last = std::to_string(lastColumn);
                const std::size_t lastAt = at + match.capturedLength();
                if (match.hasMatch() && line.substr(lastAt).starts_with(last))
                    return {lineStart + at, lineStart + lastAt + last.size(),
                            parseInteger(match.captured(1)).value_or(0) - 1};
            }
            if (lines <= 3 && line.find(".,.)") != std::string_view::npos)
                break;
        }
        return {};
    }

    double takeScale()
    {
        static const QRegularExpression scale(R"((0\.0*1|10*|1e[-+]\d+)\s\*$)");
        const std::string_view whole = m_rest;
        dropSpace();
        const std::optional<double> factor =
            m_rest.ends_with('*') ? parseNumber(take(scale).captured(1)) : std::nullopt;
        m_values.hasFractions |= factor.has_value();
        m_rest = factor ? m_rest : whole;
        return factor.value_or(1);
    }

    /// The last of a row must end its line, and no other may.
    bool takeNumber(long double& value, bool endsRow)
    {
        const std::string_view whole = m_rest;
        dropSpace();
        const bool endsLine = whole.find_first_of("\r\n", m_rest.size()) != std::string_view::npos;
        const std::string_view word = m_rest.substr(m_rest.find_last_of(" \t\r\n:=") + 1);
        double number = 0;
        const auto parsed = fast_float::from_chars(word.data(), word.data() + word.size(), number);
        m_rest.remove_suffix(word.size());
        m_values.hasFractions |= word.find_first_not_of("-0123456789") != std::string_view::npos;
        value = number;
        return endsLine == endsRow && parsed.ec == std::errc() && parsed.ptr == word.data() + word.size();
    }

    std::string_view m_rest;
    PrintedValues& m_values;
    const Task& m_task;
};

} // namespace

std::optional<Printed> libtorchEndingAt(std::string_view text, std::size_t floor, std::size_t bracket,
                                        const Task& task)
{
    static const QRegularExpression pattern('^' + endingPattern);
    const std::string_view head = text.substr(bracket, longestHeading);
    if (head.size() < 3 || head[2] < 'A' || head[2] > 'Z')
        return std::nullopt;
    const QRegularExpressionMatch ending = pattern.match(asLatin1(head));
    if (!ending.hasMatch())
        return std::nullopt;

    Printed printed{.isMarked = true, .notes = "dtype=" + dtypeOfLibtorch(ending.captured(1))};
    PrintedValues& values = printed.values;
    values.shape = sizesIn(ending.captured(2));
    values.end = bracket + ending.capturedLength();
    values.hasOnlyTruths = false;
    RowsReader rows(text.substr(floor, bracket - floor), values, task);
    using enum PrintedValues::Outcome;
    values.outcome = !rows.read()                            ? Unfilled
                   : ending.captured(1).contains(u"Complex") ? RealPartsOnly
                                                             : Whole;
    printed.start = floor + rows.unread();
    return printed;
}

bool showsLibtorch(std::string_view text)
{
    static const QRegularExpression sign(
        endingPattern
        + R"(|,\.,\.\)\s=|Columns\s\d+\sto\s\d|(?<![^\s:=])(0\.0*1|10+|1e[-+]\d+)\s\*[ \t]*[\r\n])");
    return sign.match(asLatin1(text)).hasMatch();
}

} // namespace tensorscope
