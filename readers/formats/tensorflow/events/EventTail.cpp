#include "readers/formats/tensorflow/events/EventTail.h"

#include "model/core/Parallel.h"
#include "readers/containers/json/Json.h"
#include "readers/containers/zip/Inflate.h"
#include "readers/formats/tensorflow/wire/Messages.h"

#include <QScopeGuard>

namespace tensorscope::tf {
namespace {

/// The bytes that a log had when it was opened. Unlike a checkpoint, it may grow meanwhile.
class OpenLog : public ByteSource {
public:
    explicit OpenLog(const Location& location)
        : m_path(location.path())
        , m_file(location.open())
        , m_stamp(m_file->stamp())
    {
    }

    const FileStamp& stamp() const { return m_stamp; }
    std::int64_t size() const override { return m_stamp.size; }
    QString path() const override { return m_path; }

    void read(std::int64_t offset, std::int64_t count, std::byte* out) const override
    {
        if (m_file->readSome(offset, count, out) != count)
            throw Error(Text::tr("the file shrank while it was being read"), m_path, Error::Kind::Changed);
    }

private:
    QString m_path;
    std::shared_ptr<const OpenFile> m_file;
    FileStamp m_stamp;
};

/// A stretch that is decoded before the one in front of it has ended, on a guess of where that will be.
struct SpeculativeSlice {
    EventDecoder decoder;
    std::int64_t stop;
    std::int64_t start = -1;
    std::int64_t end = -1;
    Damage damage;
};

bool looksLikeEvents(const Probe& probe)
{
    if (startsWithRecordHeader(viewOf(probe.head))) {
        // An event begins with its time, which no tensor or Example does.
        const QByteArray payload = probe.head.mid(recordHeaderBytes, 64);
        if (payload.startsWith('\x09') || payload.contains("brain.Event:"))
            return true;
    }
    // A file that is still empty, or whose start is damaged, has only its name to go by.
    const QString name = probe.location.name();
    const bool isBinary = probe.head.isEmpty() || probe.head.contains('\0');
    return name.contains(".tfevents") && isBinary && !isGzip(probe.head)
        && !probe.head.startsWith("PK\x03\x04");
}

/// The arguments that Hugging Face's Trainer logs first, or the hyperparameters in a file of `add_hparams`.
Properties eventHeader(const Probe& probe)
{
    constexpr auto argumentsTag = "args/text_summary";
    const bool hasArguments = probe.head.contains(argumentsTag);
    if (!hasArguments && (!probe.head.contains("_hparams_/") || probe.bytes.size() > headerReach))
        return {};
    EventTail start(probe.location, {});
    start.readMore(hasArguments ? probe.head.size() : headerReach, {});
    const LogContents contents = start.contents();
    const auto arguments = contents.logged.find(argumentsTag);
    if (arguments == contents.logged.end() || arguments->second->kind != SeriesKind::Text)
        return contents.hparams;
    Properties settings = flatProperties(parseJson(arguments->second->load(0).at(0).readStrings().value(0)));
    std::erase_if(settings, [](const auto& setting) { return setting.first.startsWith('_'); });
    return settings.contains("output_dir") ? settings : Properties();
}

} // namespace

Format eventFormat()
{
    return {.name = Text::tr("TensorBoard events"),
            .globs = {"*tfevents*"},
            .recognises = looksLikeEvents,
            .openLog =
                [](const Location& location) {
                    return std::make_unique<EventTail>(location, EventReading{.slicesAtOnce = coreCount()});
                },
            .readHeader = eventHeader};
}

EventTail::EventTail(Location location, const EventReading& reading)
    : m_location(std::move(location))
    , m_reading(reading)
    , m_decoder(m_location, reading.route)
{
}

bool EventTail::readMore(std::int64_t budget, const Task& task)
{
    const auto log = std::make_shared<OpenLog>(m_location);
    if (m_isAtEnd && log->stamp() == m_stamp)
        return false;
    const ByteRange bytes(log);
    try {
        if (m_position > 0
            && (!log->stamp().isSameFile(m_stamp) || bytes.size() < m_position
                || fingerprint(bytes) != m_fingerprint))
            startAgain();
        m_stamp = log->stamp();
        m_damagedEnd = {};
        const std::int64_t stop =
            m_position + std::min(std::max<std::int64_t>(budget, 1), bytes.size() - m_position);
        bool goesOn = true;
        while (goesOn && m_position < stop) {
            goesOn = readInSlices(bytes, stop, task.quiet());
            task.report(double(m_position), double(bytes.size()));
        }
        m_isAtEnd = !goesOn || m_position == bytes.size();
        m_fingerprint = fingerprint(bytes);
        if (m_isAtEnd)
            m_decoder.rest();
    } catch (...) {
        // Work stops between batches, where all is in order. After another failure the decoder may be ahead
        // of the position, and would give some points twice.
        const Error error = currentError(m_location.path());
        m_isAtEnd = false;
        if (error.kind() != Error::Kind::Cancelled || !attempt([&] { m_fingerprint = fingerprint(bytes); }))
            startAgain();
        throw Error(error);
    }
    return !m_isAtEnd;
}

LogContents EventTail::contents() const
{
    LogContents contents = m_decoder.contents();
    Damage all = m_damage;
    all.append(m_decoder.damage());
    all.append(m_damagedEnd);
    all.report(m_location.path(), contents.problems);
    return contents;
}

void EventTail::startAgain()
{
    *this = EventTail(m_location, m_reading);
}

/// The first and the last bytes that were read. Both hold times and checksums, which a new run changes.
QByteArray EventTail::fingerprint(const ByteRange& bytes) const
{
    const std::int64_t count = std::min<std::int64_t>(m_position, 64);
    return bytes.slice(0, count).readAll(count) + bytes.slice(m_position - count, count).readAll(count);
}

/// Reads the records that begin before `stop`. False if the file's readable part ends sooner.
bool EventTail::readUntil(const ByteRange& bytes, std::int64_t stop, const Task& task)
{
    RecordScanner scanner(bytes, m_position, task);
    const auto keepProgress = qScopeGuard([&] {
        m_position = scanner.position();
        m_damage.append(scanner.damage());
        m_damagedEnd = scanner.damagedEnd();
    });
    while (const std::optional<RecordBatch> batch = scanner.next(stop))
        m_decoder.decode(*batch);
    return scanner.position() >= stop;
}

/// Like readUntil(), but it may do only the first part of a long stretch.
bool EventTail::readInSlices(const ByteRange& bytes, std::int64_t stop, const Task& task)
{
    const std::int64_t start = m_position;
    // Each slice learns every tag anew, which pays only if it then has many points of each.
    const std::int64_t shortest = m_reading.shortestSlice * (1 + m_decoder.tagCount() / 256);
    const std::int64_t count = std::min<std::int64_t>(m_reading.slicesAtOnce, (stop - start) / shortest);
    if (count <= 1)
        return readUntil(bytes, stop, task);
    // Most tags name their plugin early, and the slices guess better once they know it.
    if (start == 0)
        return readUntil(bytes, m_reading.shortestSlice / 8 + 1, task);

    const std::int64_t length = std::min((stop - start + count - 1) / count, m_reading.longestSlice);
    std::vector<SpeculativeSlice> slices;
    for (std::int64_t index = 1; index < count; ++index)
        slices.push_back({m_decoder.fork(), std::min(stop, start + (index + 1) * length)});

    bool goesOn = true;
    parallelFor(count, task, [&](std::int64_t index) {
        if (index == 0) {
            goesOn = readUntil(bytes, start + length, task);
            return;
        }
        SpeculativeSlice& slice = slices[index - 1];
        RecordScanner scanner(bytes, start + index * length, task);
        if (!scanner.seekHeader(slice.stop))
            return;
        slice.start = scanner.position();
        while (const std::optional<RecordBatch> batch = scanner.next(slice.stop))
            slice.decoder.decode(*batch);
        slice.end = scanner.position();
        slice.damage = scanner.damage();
    });

    for (SpeculativeSlice& slice : slices) {
        if (!goesOn)
            break;
        if (slice.start == m_position && m_decoder.canAppend(slice.decoder)) {
            m_decoder.append(std::move(slice.decoder));
            m_damage.append(slice.damage);
            m_position = slice.end;
        }
        // This reads what a wrong guess left out, and otherwise nothing.
        goesOn = readUntil(bytes, slice.stop, task);
    }
    return goesOn;
}

} // namespace tensorscope::tf
