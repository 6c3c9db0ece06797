#pragma once

#include "readers/formats/tensorflow/wire/Crc32c.h"

#include <optional>
#include <vector>

namespace tensorscope::tf {

/// A tally of the places in a file that could not be read. However many there are, they make one warning.
struct Damage {
    std::int64_t places = 0;
    std::int64_t bytes = 0;
    std::int64_t firstOffset = 0;
    QString firstCause;

    void note(std::int64_t offset, std::int64_t count, const QString& cause);
    void append(const Damage& later);
    /// Adds the warning, if there is any damage.
    void report(const QString& path, std::vector<Error>& problems) const;
};

/// Consecutive whole records whose checksums hold.
struct RecordBatch {
    std::int64_t offset = 0;
    std::string_view bytes;

    /// Takes the first record away, and gives its payload.
    std::string_view takePayload()
    {
        const std::string_view payload =
            bytes.substr(recordHeaderBytes, loadUnaligned<std::uint64_t>(bytes.data()));
        skip(payload.size() + recordFramingBytes);
        return payload;
    }

    void skip(std::size_t count)
    {
        bytes.remove_prefix(count);
        offset += std::int64_t(count);
    }
};

/// Reads the records of an event file or a TFRecord file, and finds its way back after damage.
class RecordScanner {
public:
    RecordScanner(ByteRange bytes, std::int64_t position, Task task);

    /// Moves to the first header at or after the position; false if there is none before `stop`.
    bool seekHeader(std::int64_t stop);
    /// The next records that begin before `stop`, valid until the next call. Nothing once there are no more.
    std::optional<RecordBatch> next(std::int64_t stop);

    /// Where reading should go on. It stays before an unfinished or damaged end, which may yet be written.
    std::int64_t position() const { return m_position; }
    /// What was skipped, and what lies between the position and the end. Zeros at the end are no damage.
    const Damage& damage() const { return m_damage; }
    const Damage& damagedEnd() const { return m_damagedEnd; }

private:
    std::string_view window(std::int64_t offset, std::int64_t atLeast);
    std::optional<std::int64_t> findHeader(std::int64_t from, std::int64_t stop);
    bool isZeroFrom(std::int64_t offset);
    bool skipDamage(std::int64_t searchFrom, const QString& cause);
    bool passBadRecord();

    ByteRange m_bytes;
    std::int64_t m_position;
    Task m_task;
    QByteArray m_buffer;
    std::int64_t m_bufferStart = 0;
    /// The end of the last bad record that was searched for headers.
    std::int64_t m_searchedUntil = 0;
    Damage m_damage;
    Damage m_damagedEnd;
};

} // namespace tensorscope::tf
