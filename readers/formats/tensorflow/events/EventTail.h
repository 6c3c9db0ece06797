#pragma once

#include "readers/Format.h"
#include "readers/formats/tensorflow/events/EventDecoder.h"

namespace tensorscope::tf {

Format eventFormat();

/// How an event file is read. The result never depends on it.
struct EventReading {
    /// A long stretch is cut into slices, which are decoded on as many cores at once.
    int slicesAtOnce = 1;
    std::int64_t shortestSlice = 2 << 20;
    std::int64_t longestSlice = 32 << 20;
    EventDecoder::Route route = EventDecoder::Route::Direct;
};

class EventTail : public LogTail {
public:
    EventTail(Location location, const EventReading& reading);

    bool readMore(std::int64_t budget, const Task& task) override;
    LogContents contents() const override;

private:
    void startAgain();
    QByteArray fingerprint(const ByteRange& bytes) const;
    bool readUntil(const ByteRange& bytes, std::int64_t stop, const Task& task);
    bool readInSlices(const ByteRange& bytes, std::int64_t stop, const Task& task);

    Location m_location;
    EventReading m_reading;
    EventDecoder m_decoder;
    std::int64_t m_position = 0;
    FileStamp m_stamp;
    bool m_isAtEnd = false;
    QByteArray m_fingerprint;
    Damage m_damage;
    Damage m_damagedEnd;
};

} // namespace tensorscope::tf
