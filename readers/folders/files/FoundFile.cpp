#include "readers/folders/files/FoundFile.h"

#include "model/core/Parallel.h"
#include "model/core/Paths.h"
#include "readers/Registry.h"
#include "readers/Unrecognised.h"
#include "readers/folders/files/OwnExports.h"
#include "readers/folders/files/SideFiles.h"
#include "readers/formats/picture/Picture.h"

namespace tensorscope {
namespace {

const Format* formatOfFound(const Probe& probe)
{
    static const Format picture = pictureFormat();
    if (isStandIn(probe.head))
        return nullptr;
    if (const Format* format = recognise(probe))
        return format;
    // A picture opens by itself, but a folder of them is a data set.
    return !probe.isFoundInFolder && picture.recognises(probe) ? &picture : nullptr;
}

/// Damage is for whoever reads the whole file to report.
Properties headerOf(const Format* format, const Probe& probe)
{
    return format && format->readHeader
             ? attemptParsing([&] { return format->readHeader(probe); }).value_or(Properties())
             : Properties();
}

struct FileKind {
    const Format* format = nullptr;
    QString setName;
    Properties header;
    std::shared_ptr<const Properties> settings;
    std::optional<Error> problem;
    bool isExport = false;
};

FileKind kindOfFile(const Location& location, bool isFoundInFolder)
{
    const QString& path = location.path();
    Probe probe = probeFile(location);
    probe.isFoundInFolder = isFoundInFolder;
    FileKind kind{.setName = path};
    if (isFoundInFolder && sideFileNames().contains(fileNameOf(path))) {
        kind.settings = std::make_shared<Properties>(readSideFile(probe.bytes));
        return kind;
    }

    const Format* format = formatOfFound(probe);
    // An exported array is a tensor like any other.
    const bool mayBeTable = path.endsWith(u".txt") || (path.endsWith(u".csv") && !(format && format->scan));
    kind.isExport = isExportedTable(probe.head) || (isFoundInFolder && mayBeTable && hasExportMark(probe));
    if (kind.isExport)
        return kind;
    kind.format = format;
    kind.header = headerOf(format, probe);
    if (format && format->setName)
        kind.setName = withErrorPath(path, [&] { return format->setName(probe); });
    // An empty file is about to be written.
    if (!format && !probe.head.isEmpty()
        && (hasCheckpointName(fileNameOf(path)) || path.contains(u"tfevents")))
        kind.problem = diagnoseUnreadable(probe);
    return kind;
}

/// One that changes whenever any of theirs does.
FileStamp jointStamp(const Location& folder, const std::vector<Location>& watched)
{
    FileStamp joint = folder.status().value_or(FileStamp());
    joint.size = 0;
    for (const Location& location : watched) {
        const FileStamp stamp = location.status().value_or(FileStamp());
        joint.inode = qHashMulti(joint.inode, stamp.inode, stamp.size, stamp.modifiedNanoseconds);
        joint.size += stamp.isFolder ? 0 : stamp.size;
        joint.modifiedNanoseconds = std::max(joint.modifiedNanoseconds, stamp.modifiedNanoseconds);
    }
    return joint;
}

} // namespace

FoundFile foundFolderCheckpoint(const Location& folder, const FolderCheckpointFormat& format)
{
    FoundFile file;
    file.location = folder;
    file.folderFormat = &format;
    file.format = &format.format;
    file.setName = folder.path();
    file.stamp.emplace();
    return file;
}

std::function<bool()> FoundFile::stampCheck() const
{
    if (folderFormat)
        return [folder = location, watched = m_watched, then = stamp] {
            return jointStamp(folder, watched) == then;
        };
    return [file = location, then = stamp] { return file.fileStamp() == then; };
}

FoundFile::Change FoundFile::updateFolder()
{
    const auto before = std::pair(stamp, problem);
    const Result<void> outcome = attempt([&] {
        if (m_isIdentified && jointStamp(location, m_watched) == stamp)
            return;
        m_watched = folderFormat->watched(location);
        stamp = jointStamp(location, m_watched);
    });
    m_isIdentified = outcome.has_value();
    // Any other trouble is for its scan to report.
    const bool isUnread = !outcome && outcome.error().kind() == Error::Kind::Io;
    problem = isUnread ? std::optional(outcome.error()) : std::nullopt;
    if (std::pair(stamp, problem) == before)
        return Change::None;
    changedAt = Clock::now();
    return Change::Other;
}

FoundFile::Change FoundFile::update(bool hasNewNeighbours)
{
    if (folderFormat)
        return updateFolder();
    const Result<std::optional<FileStamp>> current = attempt([&] { return location.fileStamp(); });
    if (!current) {
        m_isIdentified = false;
        return std::exchange(problem, current.error()) == current.error() ? Change::None : Change::Other;
    }
    const std::optional<FileStamp> before = std::exchange(stamp, *current);
    const bool dependsOnNeighbours = !settings && (!format || format->setName);
    if (m_isIdentified && stamp == before && !(hasNewNeighbours && dependsOnNeighbours)) {
        if (!log || (!log->isLockedOut() && !log->hasNewsElsewhere()))
            return Change::None;
        log->expect(stamp->size);
        return Change::Grown;
    }
    if (stamp != before)
        changedAt = Clock::now();
    if (m_isIdentified && log && stamp && before && stamp->isSameFile(*before)
        && stamp->size > before->size) {
        log->expect(stamp->size);
        // Events only grow, but a table may have been written anew.
        if (!format->readHeader || (isLog(LogKind::Events) && before->size > headerReach))
            return Change::Grown;
        const Properties fresh =
            attempt([&] { return headerOf(format, probeFile(location)); }).value_or(header);
        return std::exchange(header, fresh) == fresh ? Change::Grown : Change::Other;
    }

    const auto describe = [this] {
        return std::tuple(format, setName, header, log, settings, problem, isExport);
    };
    const auto description = describe();
    identify();
    if (describe() != description || (format && format->scan && stamp != before))
        return Change::Other;
    return log ? Change::Grown : Change::None;
}

void FoundFile::identify()
{
    // It stays so if a distant read is cancelled.
    m_isIdentified = false;
    const FileKind unknown{.setName = path()};
    const Result<FileKind> outcome =
        attempt([&] { return stamp ? kindOfFile(location, isFoundInFolder) : unknown; });
    const FileKind found = outcome.value_or(unknown);
    const bool isUnread = !outcome && outcome.error().kind() == Error::Kind::Io;
    m_isIdentified = !isUnread;
    problem = !outcome && (isUnread || location.isKnownToExist()) ? outcome.error() : found.problem;
    // It stays what it was until it can be read again.
    if (isUnread)
        return;

    format = found.format;
    setName = found.setName;
    header = found.header;
    settings = found.settings;
    isExport = found.isExport;
    // A log knows by itself whether a file that took its place carries on from it.
    if (!log || &log->format() != format)
        log = format && format->openLog ? std::make_shared<LogFile>(location, *format) : nullptr;
    if (log)
        log->expect(stamp->size);
}

FoundFile::Change updateFiles(std::vector<FoundFile>& files, bool hasNewNeighbours,
                              Clock::time_point changedSince, const Task& task)
{
    // Most folders have so few that waking another thread would cost more than it saves.
    const QString path = files.empty() ? QString() : files.front().path();
    const std::int64_t batch = isRemotePath(path) ? 1 : 4;
    const std::int64_t count = std::ssize(files);
    std::vector<FoundFile::Change> changes(count);
    const auto update = [&](std::int64_t number) {
        for (std::int64_t index = number * batch; index < std::min(count, (number + 1) * batch); ++index) {
            if (files[index].changedAt >= changedSince)
                changes[index] = files[index].update(hasNewNeighbours);
        }
    };
    parallelForIo((count + batch - 1) / batch, task, update, path);
    return changes.empty() ? FoundFile::Change::None : std::ranges::max(changes);
}

} // namespace tensorscope
