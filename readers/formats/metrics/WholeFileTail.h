#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// For a log that is rewritten whole, and so is read whole. What it held stays while it is half written.
class WholeFileTail : public LogTail {
public:
    using Read = LogContents (*)(const ByteRange& file, const Task& task);

    WholeFileTail(Location location, Read read)
        : m_location(std::move(location))
        , m_read(read)
    {
    }

    bool readMore(std::int64_t, const Task& task) override
    {
        m_contents = m_read(m_location.bytes(), task);
        return false;
    }

    LogContents contents() const override { return m_contents; }

private:
    Location m_location;
    Read m_read;
    LogContents m_contents;
};

} // namespace tensorscope
