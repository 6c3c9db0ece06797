#include "readers/containers/io/ByteCursor.h"

#include "model/core/Error.h"

namespace tensorscope {
namespace {

constexpr std::int64_t cursorBufferBytes = 16 << 10;

} // namespace

ByteCursor::ByteCursor(ByteRange bytes)
    : m_bytes(std::move(bytes))
{
}

void ByteCursor::seek(std::int64_t position)
{
    m_position = m_bytes.slice(0, position).size();
}

std::uint64_t ByteCursor::readVarint()
{
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const std::uint8_t byte = readByte();
        value |= std::uint64_t(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    throw Error(Text::tr("the file is damaged: the number before offset %1 never ends").arg(m_position),
                m_bytes.path());
}

QByteArray ByteCursor::take(std::int64_t count, std::int64_t limit)
{
    if (count >= 0 && count <= std::min(limit, cursorBufferBytes))
        return {consume(count), count};
    return takeRange(count).readAll(limit);
}

ByteRange ByteCursor::takeRange(std::int64_t count)
{
    ByteRange range = m_bytes.slice(m_position, count);
    m_position += count;
    return range;
}

void ByteCursor::refill(std::int64_t needed)
{
    const std::int64_t count = std::max(needed, std::min(cursorBufferBytes, remaining()));
    m_buffer = m_bytes.slice(m_position, count).readAll(count);
    m_bufferStart = m_position;
}

} // namespace tensorscope
