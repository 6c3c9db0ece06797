#pragma once

#include "model/run/Run.h"
#include "readers/containers/io/Location.h"

// What a reader offers. A format is one function that returns a Format, and one line in the registry.
namespace tensorscope {

/// A file that is being told apart. Formats go by its content; its name is only a hint. It holds the
/// file open, so keep its `bytes`, and never the probe.
struct Probe {
    Location location;
    ByteRange bytes;
    /// Its first 4 KiB, or all of it.
    QByteArray head;
    /// It was found in a folder, among files of every kind, rather than named by the user. A format that
    /// must guess should then ask for more evidence, and go by the head alone.
    bool isFoundInFolder = false;
    /// Null for bytes that are no file of their own.
    std::shared_ptr<const OpenFile> file;

    const QString& path() const { return location.path(); }
};

/// What a tracker's log holds of one run. Those with one id are one run, wherever they lie.
struct TrackedRun {
    QString id;
    /// As the tracker shows it; empty where this log does not say.
    QString name;
    /// Never null. It is the same pointer for as long as nothing is added.
    std::shared_ptr<const Log> log = std::make_shared<Log>();
    /// The models that it logged: their ids, which name their folders, and their names.
    std::map<QString, QString> models;
    bool isDeleted = false;
};

/// What one log file has given so far.
struct LogContents : Log {
    /// A tracker's log gives these, in place of curves of its own.
    std::vector<TrackedRun> runs;
    /// What the log holds that is like a file of its own, such as a graph.
    std::vector<Part> parts;
    std::vector<Error> problems;
};

/// Reads a log that may still be growing. It keeps an offset and a fingerprint, never a descriptor.
/// One thread at a time uses it.
class LogTail {
public:
    virtual ~LogTail() = default;

    /// Reads what is new, and starts again if the file is no longer what was read. An unfinished last
    /// record is left for next time. After about `budget` bytes it may stop early, and then returns true.
    virtual bool readMore(std::int64_t budget, const Task& task) = 0;
    virtual LogContents contents() const = 0;
    /// For a log that goes on in other files than its own. It is asked at every poll.
    virtual bool hasNewsElsewhere() { return false; }
};

/// How the logs of one run go together.
enum class LogKind {
    Events, ///< Each file carries on from the one before, and has the last word on its tags.
    Table, ///< It adds the tags that the events lack.
    Episodes, ///< The files of parallel environments, which are merged by time.
    Console, ///< It counts only where there is no other log.
    Tracker, ///< It names its run.
    Database, ///< It names many runs, whose files lie in folders beside it.
};

/// A file's header lies within this many bytes.
inline constexpr std::int64_t headerReach = 1 << 16;

struct Format {
    /// For users: "PyTorch checkpoint".
    QString name;
    /// The usual file names, for dialogs and help: `*.pt`.
    QStringList globs;
    /// Whether the file is this format's to read, even if it is broken or unfinished. Must be quick.
    std::function<bool(const Probe&)> recognises;

    /// Exactly one of these two is set. A scan reads indexes only, and keeps what is readable.
    std::function<Catalog(const Probe&, const Task&)> scan;
    std::function<std::unique_ptr<LogTail>(const Location&)> openLog;

    /// For a format of several files: the name that all of them share, such as a checkpoint's prefix or a
    /// SavedModel's folder. They are then one checkpoint, called and numbered after that name, and a scan
    /// of any of them gives the same catalog. The name need not exist as a file.
    std::function<QString(const Probe&)> setName;
    Part::Kind kind = Part::Kind::Model;
    /// Whether a scan may give `Catalog::storedStep`, and is quick enough to do for that alone.
    bool mayStoreStep = false;
    LogKind logKind = LogKind::Events;
    /// The plain values at the start of a file that tell which training it belongs to, and where in it.
    std::function<Properties(const Probe&)> readHeader;
};

Probe probeOf(ByteRange bytes);
/// Opens the file once, and does not mind if it grows meanwhile.
Probe probeFile(const Location& location);

/// Null if none of the formats claims the file.
const Format* recognise(const Probe& probe, const std::vector<Format>& among);
/// The format's scan, with the file named in its errors and problems.
Catalog scanAs(const Format& format, const Probe& probe, const Task& task = {});

} // namespace tensorscope
