#include "model/run/Source.h"

#include "model/core/Paths.h"

#include <algorithm>

namespace tensorscope {

RunPointer Source::findRun(const QString& name) const
{
    const auto found = std::ranges::lower_bound(runs, name, NaturalOrder(), &Run::name);
    return found != runs.end() && (*found)->name == name ? *found : nullptr;
}

QStringList Source::runNames() const
{
    QStringList names;
    for (const RunPointer& run : runs)
        names << run->name;
    return names;
}

QString unusedSourceName(const QString& wanted, const std::vector<SourceSpec>& open)
{
    QString name = wanted;
    for (int number = 2; std::ranges::count(open, name, &SourceSpec::name) > 0; ++number)
        name = QString("%1 (%2)").arg(wanted, QString::number(number));
    return name;
}

SourceSpec sourceSpecFor(const QString& path, const std::vector<SourceSpec>& open)
{
    const QString absolute = meantPath(path);
    QString name = absolute == "/" ? absolute : absolute.section('/', -1, -1, QString::SectionSkipEmpty);
    if (std::ranges::count(open, name, &SourceSpec::name) > 0)
        name = QString("%1 (%2)").arg(name, absolute.section('/', -2, -2));
    return {.name = unusedSourceName(name, open), .path = absolute};
}

} // namespace tensorscope
