#include "readers/FileNames.h"

#include <QSet>

namespace tensorscope {

QString extensionOf(const QString& name)
{
    // An event file's name ends in its host's, which may look like anything.
    const qsizetype dot = name.contains(u"tfevents") ? -1 : name.lastIndexOf('.');
    return dot < 0 ? QString() : name.mid(dot + 1).toLower();
}

bool hasUnfinishedName(const QString& name)
{
    static const QSet<QString> endings{"part",       "partial", "crdownload", "download",
                                       "incomplete", "tmp",     "aria2"};
    return endings.contains(extensionOf(name)) || name.contains(u".tempstate");
}

QString matchable(const QString& name)
{
    return name.isValidUtf16() ? name : QString::fromStdU32String(name.toStdU32String());
}

} // namespace tensorscope
