#include "model/core/Numbers.h"

#include <QLocale>

#include <array>
#include <charconv>
#include <cmath>

namespace tensorscope {
namespace {

template <class T>
void appendShortest(std::string& text, T value)
{
    std::array<char, 64> buffer{};
    char* const last = buffer.data() + buffer.size();
    if constexpr (std::is_floating_point_v<T>) {
        if (std::isnan(value)) {
            text += "nan";
            return;
        }
        // Left to itself, to_chars writes 100000 as 1e+05. Fixed notation is kept to the range in which
        // it has no more significant digits than the shortest form.
        const T size = std::abs(value);
        const bool isPlain = size == 0 || (size >= T(1e-4) && size < T(sizeof(T) == 4 ? 1e7 : 1e15));
        const auto format = isPlain ? std::chars_format::fixed : std::chars_format::scientific;
        text.append(buffer.data(), std::to_chars(buffer.data(), last, value, format).ptr);
    } else {
        text.append(buffer.data(), std::to_chars(buffer.data(), last, value).ptr);
    }
}

template <class T>
QString shortestText(T value)
{
    std::string text;
    appendShortest(text, value);
    return QString::fromStdString(text);
}

template <class T>
std::optional<T> parseWhole(QStringView text)
{
    text = text.trimmed();
    if (text.startsWith(u'+') && !text.startsWith(u"+-"))
        text = text.sliced(1);
    const QByteArray bytes = text.toLatin1();
    T value{};
    const auto [end, error] = std::from_chars(bytes.begin(), bytes.end(), value);
    if (error != std::errc() || end != bytes.end())
        return std::nullopt;
    return value;
}

} // namespace

QString exactText(double value)
{
    return shortestText(value);
}

QString exactText(float value)
{
    return shortestText(value);
}

void appendExact(std::string& text, double value)
{
    appendShortest(text, value);
}

void appendExact(std::string& text, float value)
{
    appendShortest(text, value);
}

void appendExact(std::string& text, std::int64_t value)
{
    appendShortest(text, value);
}

QString roundedText(double value, int digits)
{
    if (!std::isfinite(value))
        return exactText(value);
    if (std::abs(value) >= std::pow(10.0, digits) && std::abs(value) < 1e6)
        return QString::number(value, 'f', 0);
    QString text = QString::number(value == 0 ? 0.0 : value, 'g', digits);
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-");
}

QString groupedText(std::int64_t value)
{
    static const QLocale english(QLocale::English);
    return english.toString(qlonglong(value));
}

QString byteSizeText(std::int64_t bytes)
{
    if (bytes < 1024)
        return QString::number(bytes) + " B";
    return QLocale::c().formattedDataSize(bytes, 1);
}

std::optional<double> parseNumber(QStringView text)
{
    return parseWhole<double>(text);
}

std::optional<std::int64_t> parseInteger(QStringView text)
{
    return parseWhole<std::int64_t>(text);
}

} // namespace tensorscope
