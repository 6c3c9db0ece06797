#include "readers/formats/wandb/RecordLog.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"

#include <QtEndian>

#include <libdeflate.h>

namespace tensorscope::wandb {
namespace {

constexpr std::int64_t blockBytes = 32768;
/// A checksum of the type and the data, the data's length, and the type.
constexpr std::int64_t fragmentHeaderBytes = 7;

enum FragmentType { Whole = 1, First = 2, Middle = 3, Last = 4 };

class Blocks {
public:
    Blocks(const OpenFile& file, std::int64_t stop)
        : m_file(file)
        , m_stop(stop)
    {
    }

    /// Up to the end of its block, or of the file.
    std::string_view from(std::int64_t offset)
    {
        const std::int64_t start = offset / blockBytes * blockBytes;
        if (m_bytes.empty() || start >= m_start + std::ssize(m_bytes)) {
            m_start = start;
            m_bytes.resize(std::clamp<std::int64_t>((m_stop - start) / blockBytes + 1, 1, 8) * blockBytes);
            m_bytes.resize(
                m_file.readSome(start, std::ssize(m_bytes), reinterpret_cast<std::byte*>(m_bytes.data())));
        }
        const std::string_view block = std::string_view(m_bytes).substr(start - m_start, blockBytes);
        return block.substr(std::min<std::size_t>(offset - start, block.size()));
    }

private:
    const OpenFile& m_file;
    std::int64_t m_stop;
    std::int64_t m_start = 0;
    std::string m_bytes;
};

} // namespace

void readRecords(const OpenFile& file, std::int64_t& position, std::int64_t stop, const RecordVisitor& visit,
                 const Task& task)
{
    Blocks blocks(file, stop);
    std::optional<std::string> pieces;
    position = std::max<std::int64_t>(position, fileHeader.size());
    for (std::int64_t offset = position; position < stop;) {
        const std::int64_t room = blockBytes - offset % blockBytes;
        if (room == blockBytes)
            task.throwIfStopped();
        if (room < fragmentHeaderBytes) {
            offset += room;
            position = pieces ? position : offset;
            continue;
        }
        const std::string_view rest = blocks.from(offset);
        if (std::ssize(rest) < fragmentHeaderBytes)
            return;
        const std::int64_t size = fragmentHeaderBytes + qFromLittleEndian<std::uint16_t>(rest.data() + 4);
        if (size <= room && size > std::ssize(rest))
            return;
        if (size > room
            || libdeflate_crc32(0, rest.data() + 6, size - 6)
                   != qFromLittleEndian<std::uint32_t>(rest.data())) {
            visit.damage(offset);
            pieces.reset();
            position = offset += room;
            continue;
        }

        const char type = rest[6];
        const std::string_view data = rest.substr(fragmentHeaderBytes, size - fragmentHeaderBytes);
        if (type == Whole || type == First) {
            if (pieces)
                visit.damage(position);
            pieces = type == First ? std::optional(std::string()) : std::nullopt;
            position = offset;
        }
        if (pieces && std::ssize(pieces->append(data)) > limits::headerBytes)
            throw Error(Text::tr("a record is past the limit of %1").arg(byteSizeText(limits::headerBytes)));
        offset += size;
        if (pieces && type != Last)
            continue;
        // Later pieces whose first was lost are skipped.
        const std::int64_t start = std::exchange(position, offset);
        if (pieces || type == Whole)
            visit.record(start, pieces ? std::string_view(*pieces) : data);
        pieces.reset();
    }
}

} // namespace tensorscope::wandb
