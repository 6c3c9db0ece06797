#include "model/health/Finding.h"

namespace tensorscope {

QString severityName(Finding::Severity severity)
{
    static const QStringList names{"error", "warning", "note"};
    return names[int(severity)];
}

QString findingKindName(Finding::Kind kind)
{
    static const QStringList names{"nonfinite", "spike", "exploded", "restart",
                                   "frozen",    "dead",  "damaged",  "skipped"};
    return names[int(kind)];
}

QString alsoText(const QStringList& related)
{
    return related.isEmpty() ? QString() : Text::tr("; also %1").arg(shortList(related));
}

} // namespace tensorscope
