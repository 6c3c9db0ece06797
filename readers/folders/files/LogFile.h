#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// A log that is being followed, and what it has given.
class LogFile {
public:
    LogFile(Location location, const Format& format);

    const QString& path() const { return m_location.path(); }
    const Format& format() const { return m_format; }
    /// A new pointer whenever more has been read; never null.
    const std::shared_ptr<const LogContents>& contents() const { return m_contents; }
    /// Whether the last read failed as the system would not read the file, which may pass with no sign on the
    /// file.
    bool isLockedOut() const { return m_isLockedOut; }
    /// In other files than its own. If the system cannot tell, reading them will say why.
    bool hasNewsElsewhere();

    /// Says that the file has changed, and now has this size.
    void expect(std::int64_t size);
    /// About how many bytes are waiting; at least 1 while anything is.
    std::int64_t backlog() const { return m_backlog; }
    /// A failure becomes one of the contents' problems.
    void readMore(std::int64_t budget, const Task& task);
    /// Brings contents() up to what has been read.
    void collect();

private:
    Location m_location;
    const Format& m_format;
    std::unique_ptr<LogTail> m_tail;
    std::shared_ptr<const LogContents> m_contents;
    std::optional<Error> m_failure;
    std::int64_t m_size = 0;
    std::int64_t m_backlog = 0;
    bool m_isCollected = true;
    bool m_isLockedOut = false;
};

/// Reads each log's backlog, on all cores, and collects it. If that takes long, `showProgress` is called
/// now and then, with what has been read so far collected.
void readLogs(const std::vector<LogFile*>& logs, const Task& task, const std::function<void()>& showProgress);

} // namespace tensorscope
