#include "app/files/OutputGuard.h"

#include "model/heatmap/StepTrace.h"
#include "readers/FolderCheckpoint.h"
#include "readers/Registry.h"
#include "readers/Unrecognised.h"
#include "readers/containers/io/Location.h"
#include "readers/folders/files/OwnExports.h"
#include "readers/folders/files/SideFiles.h"
#include "views/export/FigureFile.h"

namespace tensorscope {
namespace {

/// The file that would be replaced: as the user spelled it, and where that leads.
struct OutputTarget {
    QString spelled;
    QString real;

    bool isAt(const QString& path) const { return !path.isEmpty() && realPath(path) == real; }
    bool isIn(const QString& folder) const
    {
        return isAtOrUnder(spelled, folder) || isAtOrUnder(real, realPath(folder));
    }
};

/// A folder's logs and shards are not listed by path, so inside one, every kind of file that we read counts.
bool mayBeReadFrom(const Source& source, const OutputTarget& target)
{
    static const QStringList neverRead{"png", "svg", "pdf", "stl", "vti", "md", "html", "wav", "tscope"};
    if (neverRead.contains(suffixOf(target.real)))
        return false;
    const auto isTarget = [&](const Checkpoint& file) {
        // A checkpoint may be a folder.
        return !file.path.isEmpty() && target.isIn(file.path);
    };
    const auto holdsTarget = [&](const Part& part) {
        return std::ranges::any_of(part.checkpoints, isTarget);
    };
    return (source.isFolder && target.isIn(source.spec.path))
        || std::ranges::any_of(source.runs, [&](const RunPointer& run) {
               return (source.isFolder && target.isIn(run->folder))
                   || std::ranges::any_of(run->parts, holdsTarget);
           });
}

/// What `--over-steps` writes reads as a log, but is none of a training's.
bool isStepTrace(const QByteArray& head)
{
    const QString header = QString::fromUtf8(head.left(head.indexOf('\n'))).remove('"');
    return header.startsWith(u"step,[")
        || (header.startsWith(u"step,") && traceNames().contains(header.mid(5)));
}

/// Empty for anything else, such as a picture or one array.
QString trainingFileKind(const Probe& probe)
{
    const QString name = probe.location.name();
    const Format* format = recognise(probe);
    if (sideFileNames().contains(name))
        return Text::tr("a run's settings");
    if (format && format->openLog)
        return isStepTrace(probe.head) ? QString() : Text::tr("a log");
    const bool isSaved = recogniseFolderOf(probe.location)
                      || (hasCheckpointName(name) && suffixOf(name) != u"npy" && suffixOf(name) != u"ply")
                      || (format && format->kind != Part::Kind::Array);
    return isSaved ? Text::tr("a checkpoint") : QString();
}

} // namespace

void requireReplaceable(const QString& path, const Snapshot& open)
{
    const OutputTarget target{absolutePath(path), realPath(absolutePath(path))};
    if (!Location(target.real).fileStamp())
        return;
    const auto refuseFor = [&](const Source& source) {
        const QString cause =
            Text::tr("it belongs to the open source \"%1\", which is never overwritten; choose another name");
        return Error(cause.arg(source.spec.name), path);
    };
    for (const SourcePointer& source : open.sources) {
        if (target.isAt(source->spec.path))
            throw refuseFor(*source);
    }
    for (const SourcePointer& input : open.inputs) {
        if (target.isAt(input->spec.path))
            throw Error(Text::tr("it is a model's input, which is never overwritten; choose another name"),
                        path);
    }

    Probe probe = probeFile(Location(target.real));
    probe.isFoundInFolder = true;
    if (isExportedTable(probe.head) || hasExportMark(probe))
        return;
    for (const SourcePointer& source : open.sources) {
        if (mayBeReadFrom(*source, target))
            throw refuseFor(*source);
    }
    if (const QString kind = probe.head.isEmpty() ? QString() : trainingFileKind(probe); !kind.isEmpty()) {
        throw Error(Text::tr("it holds %1, which is never overwritten; choose another name").arg(kind), path);
    }
}

} // namespace tensorscope
