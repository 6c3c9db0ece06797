#pragma once

#include "model/core/Limits.h"
#include "model/tensor/ByteSource.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace tensorscope {

/// Reads a ByteRange from front to back through a small buffer. Every read is bounds-checked, and one
/// past the end throws Error::Kind::Unfinished.
class ByteCursor {
public:
    explicit ByteCursor(ByteRange bytes);

    std::int64_t position() const { return m_position; }
    std::int64_t remaining() const { return m_bytes.size() - m_position; }
    bool atEnd() const { return remaining() == 0; }
    void seek(std::int64_t position);
    void skip(std::int64_t count) { takeRange(count); }

    std::uint8_t readByte() { return readLittleEndian<std::uint8_t>(); }
    std::uint64_t readVarint();

    template <class T>
    T readLittleEndian()
    {
        T value;
        std::memcpy(&value, consume(sizeof value), sizeof value);
        return value;
    }

    template <class T>
    T readBigEndian()
    {
        auto bytes = readLittleEndian<std::array<std::byte, sizeof(T)>>();
        std::ranges::reverse(bytes);
        return std::bit_cast<T>(bytes);
    }

    /// Into memory. The count is checked against the file and the limit before anything is allocated.
    QByteArray take(std::int64_t count, std::int64_t limit = limits::headerBytes);
    /// Leaves the bytes where they are.
    ByteRange takeRange(std::int64_t count);
    ByteRange remainder() const { return m_bytes.from(m_position); }

private:
    const char* consume(std::int64_t count)
    {
        if (m_position < m_bufferStart || m_position + count > m_bufferStart + m_buffer.size())
            refill(count);
        const char* const start = m_buffer.constData() + (m_position - m_bufferStart);
        m_position += count;
        return start;
    }

    void refill(std::int64_t needed);

    ByteRange m_bytes;
    std::int64_t m_position = 0;
    QByteArray m_buffer;
    std::int64_t m_bufferStart = 0;
};

} // namespace tensorscope
