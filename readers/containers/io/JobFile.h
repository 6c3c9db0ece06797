#pragma once

#include "readers/containers/io/Location.h"

#include <mutex>

namespace tensorscope {

/// A file that is read again and again, long after it was found. A job opens it at its first read, and it
/// stays open until that job ends, as each opening may cost a trip to a server. Any thread may use it.
class JobFile {
public:
    /// `file` is used for as long as something else keeps it open.
    explicit JobFile(Location location, const std::shared_ptr<const OpenFile>& file = {});

    const Location& location() const { return m_location; }
    std::shared_ptr<const OpenFile> open() const;

private:
    Location m_location;
    mutable std::mutex m_mutex;
    mutable std::weak_ptr<const OpenFile> m_file;
};

/// As Location::bytes(), for a file that is open already.
ByteRange unchangedBytes(const Location& location, const std::shared_ptr<const OpenFile>& file);
/// The same for a file that is not opened before it is read.
ByteRange unchangedBytes(const Location& location, const FileStamp& stamp);

} // namespace tensorscope
