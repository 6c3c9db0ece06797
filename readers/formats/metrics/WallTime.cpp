#include "readers/formats/metrics/WallTime.h"

#include <QDateTime>
#include <QRegularExpression>

namespace tensorscope {

bool isWallTimeName(const QString& name)
{
    static const QStringList names{"wall_time", "wall time", "walltime", "timestamp", "_timestamp"};
    return names.contains(name, Qt::CaseInsensitive);
}

bool isDateName(const QString& name)
{
    static const QRegularExpression words(
        R"(^_?(asc|log|wall|utc|local)?[_ ]?(date[_ ]?)?(time([_ ]?stamp)?|date|ts|(created|logged)([_ ]at)?)([_ ]\(?utc\)?)?$)",
        QRegularExpression::CaseInsensitiveOption);
    return name.contains(words);
}

double secondsOfTimestamp(double timestamp)
{
    // As seconds, that would be the year 5000.
    constexpr double latest = 1e11;
    double perSecond = 1;
    while (timestamp > latest * perSecond && perSecond < 1e9)
        perSecond *= 1000;
    return timestamp / perSecond;
}

std::optional<double> secondsOfDate(QString text)
{
    text.replace('/', '-').replace(" UTC", "Z").replace(" +", "+");
    const QDateTime time = QDateTime::fromString(text, Qt::ISODateWithMs);
    return time.isValid() ? std::optional(double(time.toMSecsSinceEpoch()) / 1000) : std::nullopt;
}

bool isAmbiguousDate(const QString& text)
{
    static const QRegularExpression date(R"(^\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?(?!\d))");
    return text.contains(date);
}

} // namespace tensorscope
