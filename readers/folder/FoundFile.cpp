#include "readers/folder/FoundFile.h"

#include "readers/Registry.h"
#include "readers/folder/SideFiles.h"
#include "readers/folder/Unrecognised.h"
#include "readers/picture/Picture.h"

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

} // namespace

FoundFile::Change FoundFile::update(bool hasNewNeighbours)
{
    const std::optional<FileStamp> before = std::exchange(stamp, stampOf(path));
    const bool dependsOnNeighbours = !settings && (!format || format->setName);
    if (m_isIdentified && stamp == before && !(hasNewNeighbours && dependsOnNeighbours)) {
        if (!log || !log->isLockedOut())
            return Change::None;
        log->expect(stamp->size);
        return Change::Grown;
    }
    if (stamp != before)
        changedAt = Clock::now();
    if (log && stamp && before && stamp->isSameFile(*before) && stamp->size > before->size) {
        log->expect(stamp->size);
        return Change::Grown;
    }

    const auto describe = [this] { return std::tuple(format, setName, log, settings, problem); };
    const auto description = describe();
    identify();
    if (describe() != description || (format && format->scan && stamp != before))
        return Change::Other;
    return log ? Change::Grown : Change::None;
}

void FoundFile::identify()
{
    const std::shared_ptr<LogFile> earlierLog = std::exchange(log, nullptr);
    format = nullptr;
    setName = path;
    settings.reset();
    problem.reset();
    m_isIdentified = !stamp;
    if (!stamp)
        return;

    const Result<void> outcome = attempt([&] {
        Probe probe = probeFile(path);
        probe.isFoundInFolder = isFoundInFolder;
        m_isIdentified = true;
        if (isFoundInFolder && sideFileNames().contains(fileNameOf(path))) {
            settings = std::make_shared<Properties>(readSideFile(path));
            return;
        }
        const Format* found = formatOfFound(probe);
        if (found && found->setName)
            setName = blaming(path, [&] { return found->setName(probe); });
        format = found;
        // An empty file is about to be written.
        if (!format && stamp->size > 0 && (hasCheckpointName(fileNameOf(path)) || path.contains(u"tfevents")))
            problem = knownMishap(probe);
    });
    if (!outcome && stampOf(path))
        problem = outcome.error();
    if (format && format->openLog) {
        // A log knows by itself whether a file that took its place carries on from it.
        log = earlierLog && &earlierLog->format() == format ? earlierLog
                                                            : std::make_shared<LogFile>(path, *format);
        log->expect(stamp->size);
    }
}

} // namespace tensorscope
