#include "readers/Unrecognised.h"

#include "model/core/Numbers.h"
#include "readers/FileNames.h"
#include "readers/Registry.h"
#include "readers/containers/text/TextFile.h"
#include "readers/containers/zip/Inflate.h"
#include "readers/containers/zip/ZipArchive.h"

namespace tensorscope {
namespace {

bool isLfsPointer(const QByteArray& head)
{
    return head.startsWith("version https://git-lfs");
}

bool isWebPage(const QByteArray& head)
{
    const QByteArray start = head.left(256).trimmed().toLower();
    return start.startsWith("<!doctype html") || start.startsWith("<html");
}

} // namespace

bool isStandIn(const QByteArray& head)
{
    return isLfsPointer(head) || isWebPage(head);
}

std::optional<Error> diagnoseUnreadable(const Probe& probe)
{
    const QByteArray& head = probe.head;
    const QString name = probe.location.name();
    if (head.isEmpty())
        return Error::unfinished(Text::tr("the file is empty"), probe.path());
    if (isLfsPointer(head)) {
        return Error(Text::tr("it is a Git LFS pointer, and the file itself was never downloaded; run "
                              "\"git lfs pull\" in its repository"),
                     probe.path());
    }
    if (isWebPage(head))
        return Error(Text::tr("it is a web page, as when a download link led to a page about the file"),
                     probe.path());
    if (hasUnfinishedName(name))
        return Error::unfinished(Text::tr("it is incomplete: its download or save has not finished"),
                                 probe.path());
    if (head.count('\0') == head.size() && hasCheckpointName(name) && !name.endsWith(u".bin")) {
        return Error::unfinished(
            Text::tr("it begins with nothing but zeros, as an incomplete download or save does"),
            probe.path());
    }
    if (isZip(head)) {
        if (const auto archive = attempt([&] { return ZipArchive(probe.bytes); }); !archive)
            return archive.error();
    }
    if (isZip(head) || isGzip(head) || head.mid(257, 5) == "ustar")
        return Error(Text::tr("it is an archive; unpack it, and open what it holds"), probe.path());
    return std::nullopt;
}

Error unrecognisedError(const Probe& probe)
{
    const QString cause =
        isText(probe.head) ? Text::tr(
            "it is text, but holds no table of numbers, metric log or printed tensor; if its %1 bytes are "
            "a raw dump, give their --dtype and --shape")
                           : Text::tr("it is in no known format; if its %1 bytes are a raw dump, give "
                                      "their --dtype and --shape");
    return Error(cause.arg(groupedText(probe.bytes.size())), probe.path());
}

bool hasCheckpointName(const QString& name)
{
    static const QStringList globs = [] {
        QStringList binary{"*.raw"};
        for (const Format& format : formats()) {
            if (format.scan)
                binary << format.globs;
        }
        for (const char* text :
             {"*.txt", "*.csv", "*.tsv", "*.log", "*.out", "*.json", "*.pb", "*.pbtxt", "*.zip"})
            binary.removeAll(text);
        return binary;
    }();
    return matchesAnyPattern(name, globs);
}

} // namespace tensorscope
