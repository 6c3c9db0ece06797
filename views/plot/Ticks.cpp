#include "views/plot/Ticks.h"

#include "model/core/Numbers.h"

#include <QDateTime>
#include <QLocale>

#include <span>

namespace tensorscope {
namespace {

constexpr double secondsPerDay = 86'400;

std::vector<double> decadeTicks(Interval range, int count)
{
    const double low = std::log10(range.low);
    const double high = std::log10(range.high);
    const double room = count / (high - low);
    if (high - low < 0.8)
        return roundTicks(range, count);

    const int stride = int(std::ceil(0.75 / room));
    std::vector<double> factors{1};
    if (room >= 1.7)
        factors = room >= 2.8 ? std::vector<double>{1, 2, 5} : std::vector<double>{1, 3};
    std::vector<double> values;
    for (int decade = int(std::floor(low)); decade <= high; ++decade) {
        for (const double factor : factors) {
            const double value = factor * std::pow(10.0, decade);
            if (decade % stride == 0 && range.contains(value))
                values.push_back(value);
        }
    }
    return values;
}

/// 0, and the powers of ten on both sides of it that are not too close to it.
std::vector<double> symmetricTicks(Interval range, int count)
{
    const double largest = std::max(-range.low, range.high);
    std::vector<double> values{0};
    for (const double decade :
         decadeTicks({largest / 500, largest}, count < 6 && range.contains(-largest / 500) ? 2 : 3))
        values.insert(values.end(), {decade, -decade});
    std::erase_if(values, [&](double value) { return !range.contains(value); });
    std::ranges::sort(values);
    return values.size() >= 2 ? values : roundTicks(range, count);
}

/// If one label has a power of ten, all have, unless all are short without.
void unifyNotation(QStringList& labels)
{
    constexpr qsizetype longestPlain = 7;
    if (labels.filter("e").isEmpty())
        return;
    QStringList plain;
    QStringList scientific;
    for (const QString& label : std::as_const(labels)) {
        const double value = label.toDouble();
        const QStringList parts = QString::number(value, 'e', QLocale::FloatingPointShortest).split('e');
        const int exponent = parts.value(1).toInt();
        plain << QString::number(value, 'f', QLocale::FloatingPointShortest);
        scientific << (exponent == 0 ? parts.front() : parts.front() + 'e' + QString::number(exponent));
    }
    const auto isShort = [](const QString& label) { return label.size() - label.count('-') < longestPlain; };
    labels = std::ranges::all_of(plain, isShort) ? plain : scientific;
}

/// With just enough digits to tell neighbours apart.
QStringList tickLabels(const std::vector<double>& ticks)
{
    QStringList labels;
    for (int digits = 3; digits <= 17; ++digits) {
        labels.clear();
        bool isFaithful = true;
        for (std::size_t index = 0; index < ticks.size(); ++index) {
            labels << roundedText(ticks[index], digits);
            const double gap = std::abs(ticks[index] - ticks[index > 0 ? index - 1 : ticks.size() - 1]);
            isFaithful &= gap == 0 || std::abs(labels.back().toDouble() - ticks[index]) <= gap / 100;
        }
        if (isFaithful)
            break;
    }
    unifyNotation(labels);
    return labels;
}

/// Multiples of a round stretch of time, counted from `origin`.
std::vector<double> clockTicks(Interval range, int count, double origin)
{
    constexpr std::array strides{1.0,   2.0,   5.0,    10.0,   15.0,   30.0,     60.0,     120.0,   300.0,
                                 600.0, 900.0, 1800.0, 3600.0, 7200.0, 10'800.0, 21'600.0, 43'200.0};
    const double rough = range.size() / count;
    if (rough < 0.7)
        return roundTicks(range, count);
    const auto stride = std::ranges::lower_bound(strides, rough * 0.8);
    const double unit = stride == strides.end() ? secondsPerDay : *stride;
    const Interval units{(range.low - origin) / unit, (range.high - origin) / unit};
    std::vector<double> values = roundTicks(units, stride == strides.end() ? count : 4 * count, 1);
    for (double& value : values)
        value = value * unit + origin;
    return values;
}

/// `0.5k`, `1k`, `1.5k`: one unit for all, where that is exact, and else all digits. Steps that are not
/// evenly spaced each have their own unit.
QStringList stepLabels(const std::vector<double>& steps, bool areEven)
{
    const auto isPlain = [](double step) { return std::abs(step) <= 1e15 && step == std::round(step); };
    if (!std::ranges::all_of(steps, isPlain))
        return tickLabels(steps);
    const auto unitOf = [](std::span<const double> some) {
        for (const auto& [unit, suffix] : {std::pair(1e9, "G"), std::pair(1e6, "M"), std::pair(1e3, "k")}) {
            const auto reaches = [unit = unit](double step) { return std::abs(step) >= unit; };
            const auto isExact = [unit = unit](double step) { return std::fmod(step, unit / 100) == 0; };
            if (std::ranges::any_of(some, reaches) && std::ranges::all_of(some, isExact))
                return std::pair(unit, suffix);
        }
        return std::pair(1.0, "");
    };
    QStringList labels;
    for (const double& step : steps) {
        const auto [unit, suffix] = unitOf(areEven ? std::span(steps) : std::span(&step, 1));
        labels << (unit == 1 || step == 0 ? groupedText(std::int64_t(step))
                                          : roundedText(step / unit, 9) + suffix);
    }
    return labels;
}

QStringList dateLabels(const std::vector<double>& values)
{
    const double stride = values.size() > 1 ? values[1] - values[0] : 1;
    const QString time = stride < 1 ? "hh:mm:ss.zzz" : stride < 60 ? "hh:mm:ss" : "hh:mm";
    QStringList labels;
    QString previousDay;
    for (const double value : values) {
        const QString day = dateText(value, stride > 40 * secondsPerDay ? "yyyy-MM-dd" : "MMM d");
        if (stride >= secondsPerDay)
            labels << day;
        else
            labels << (day == previousDay ? QString() : day + ' ') + dateText(value, time);
        previousDay = day;
    }
    return labels;
}

Ticks ticksByCount(const ValueScale& scale, TickFormat format, int count)
{
    const Interval range = scale.range();
    if (format == TickFormat::Date
        && (scale.isLog() || dateText(range.low).isEmpty() || dateText(range.high).isEmpty()))
        format = TickFormat::Number;

    std::vector<double> values;
    if (scale.isLog())
        values = decadeTicks(range, count);
    else if (scale.kind() == ScaleKind::SymmetricLog)
        values = symmetricTicks(range, count);
    else if (format == TickFormat::Date)
        values = clockTicks(range, count, -QDateTime::fromSecsSinceEpoch(qint64(range.low)).offsetFromUtc());
    else if (format == TickFormat::Seconds)
        values = clockTicks(range, count, 0);
    else
        values = roundTicks(range, count, format == TickFormat::Steps ? 1 : 0);

    QStringList labels;
    if (format == TickFormat::Number)
        labels = tickLabels(values);
    else if (format == TickFormat::Steps)
        labels = stepLabels(values, scale.kind() == ScaleKind::Linear);
    else if (format == TickFormat::Date)
        labels = dateLabels(values);
    else
        std::ranges::transform(values, std::back_inserter(labels), durationText);

    Ticks ticks;
    for (std::size_t index = 0; index < values.size(); ++index)
        ticks[values[index]] = labels[qsizetype(index)];
    return ticks;
}

bool labelsFit(const Ticks& ticks, const ValueScale& scale, double length)
{
    constexpr double characterWidth = 6.5;
    constexpr double gap = 10;
    double taken = -std::numeric_limits<double>::infinity();
    for (const auto& [value, label] : ticks) {
        const double centre = scale.fractionOf(value) * length;
        const double half = double(label.size()) * characterWidth / 2;
        if (centre - half < taken + gap)
            return false;
        taken = centre + half;
    }
    return true;
}

} // namespace

std::vector<double> roundTicks(Interval range, int count, double smallestStep)
{
    const double rough =
        std::max(range.high / std::max(count, 3) - range.low / std::max(count, 3), smallestStep);
    if (!(rough > 0) || !std::isfinite(rough))
        return {};
    const double decade = std::pow(10.0, std::floor(std::log10(rough)));
    double step = 10 * decade;
    for (const double factor : {5.0, 2.0, 1.0}) {
        if (rough <= 1.42 * factor * decade && factor * decade >= smallestStep)
            step = factor * decade;
    }

    std::vector<double> ticks;
    const double first = std::ceil(range.low / step - 1e-9);
    for (int index = 0; index <= 2 * count + 6; ++index) {
        const double tick = (first + index) * step;
        if (tick <= range.high + 1e-9 * step && std::isfinite(tick))
            ticks.push_back(tick);
    }
    return ticks;
}

Ticks axisTicks(const ValueScale& scale, TickFormat format, double length, Qt::Orientation direction)
{
    if (direction == Qt::Vertical)
        return ticksByCount(scale, format, std::clamp(int(length / 34), 3, 9));
    int count = std::clamp(int(length / 60), 3, 10);
    Ticks ticks = ticksByCount(scale, format, count);
    while (count > 2 && !labelsFit(ticks, scale, length))
        ticks = ticksByCount(scale, format, --count);
    return ticks;
}

QString durationText(double seconds)
{
    if (!(std::abs(seconds) < 1e12))
        return roundedText(seconds) + 's';
    QStringList parts;
    double rest = std::round(std::abs(seconds) * 1e4) / 1e4;
    for (const auto& [unit, suffix] :
         {std::pair(secondsPerDay, 'd'), std::pair(3600.0, 'h'), std::pair(60.0, 'm')}) {
        if (rest >= unit)
            parts << QString::number(qint64(rest / unit)) + suffix;
        rest = std::fmod(rest, unit);
    }
    if (rest > 0 || parts.isEmpty())
        parts << roundedText(rest, 6) + 's';
    return (seconds < 0 ? "-" : "") + parts.join(' ');
}

QString dateText(double secondsSince1970, const QString& format)
{
    if (!(std::abs(secondsSince1970) < 1e11))
        return {};
    return QLocale::c().toString(QDateTime::fromMSecsSinceEpoch(std::llround(secondsSince1970 * 1000)),
                                 format);
}

} // namespace tensorscope
