#include "readers/formats/tflite/TfliteOutline.h"

#include "model/core/Numbers.h"
#include "readers/containers/io/ByteCursor.h"
#include "readers/formats/tflite/tflite_generated.h"

namespace tensorscope::tflite {
namespace {

constexpr std::int64_t mostTables = 1'000'000;

/// Follows a FlatBuffer's offsets in the file, just far enough to learn what need not be read.
class BufferFinder {
public:
    explicit BufferFinder(ByteRange file)
        : m_file(std::move(file))
    {
    }

    /// The start and end of each large one, in order.
    std::vector<std::pair<std::int64_t, std::int64_t>> largeBuffers(const Task& task) const
    {
        constexpr std::int64_t smallestHole = 4096;
        std::vector<std::pair<std::int64_t, std::int64_t>> places;
        const std::int64_t field = fieldOf(follow(0), Model::VT_BUFFERS);
        const std::int64_t list = field == 0 ? 0 : follow(field);
        const std::int64_t count = field == 0 ? 0 : at<std::uint32_t>(list);
        if (count > mostTables)
            throw Error(Text::tr("the model is damaged, or past the limit of %1 buffers")
                            .arg(groupedText(mostTables)));
        for (std::int64_t index = 0; index < count; ++index) {
            task.throwIfStopped();
            const ByteRange data = dataOf(follow(list + 4 + 4 * index));
            if (data.size() >= smallestHole)
                places.emplace_back(data.offset() - m_file.offset(),
                                    data.offset() - m_file.offset() + data.size());
        }
        std::ranges::sort(places);
        return places;
    }

private:
    template <class T>
    T at(std::int64_t position) const
    {
        T value{};
        m_file.read(position, sizeof value, reinterpret_cast<std::byte*>(&value));
        return value;
    }

    std::int64_t follow(std::int64_t position) const { return position + at<std::uint32_t>(position); }

    /// 0 if the table has no such field.
    std::int64_t fieldOf(std::int64_t table, std::uint16_t field) const
    {
        const std::int64_t fields = table - at<std::int32_t>(table);
        const std::int64_t offset = field < at<std::uint16_t>(fields) ? at<std::uint16_t>(fields + field) : 0;
        return offset == 0 ? 0 : table + offset;
    }

    /// What lies past the end is left to the verifier, or to its tensor.
    ByteRange dataOf(std::int64_t buffer) const
    {
        const auto within = [this](std::int64_t start, std::int64_t size) {
            return m_file.contains(start, 0) && size >= 0
                     ? m_file.slice(start, std::min(size, m_file.size() - start))
                     : ByteRange();
        };
        const std::int64_t offset = fieldOf(buffer, Buffer::VT_OFFSET);
        const std::int64_t size = fieldOf(buffer, Buffer::VT_SIZE);
        if (offset != 0 && size != 0 && at<std::int64_t>(offset) > 1)
            return within(at<std::int64_t>(offset), at<std::int64_t>(size));
        const std::int64_t data = fieldOf(buffer, Buffer::VT_DATA);
        return data == 0 ? ByteRange() : within(follow(data) + 4, at<std::uint32_t>(follow(data)));
    }

    ByteRange m_file;
};

} // namespace

Outline::Outline(ByteRange file, const Task& task)
    : m_file(std::move(file))
{
    const std::int64_t size = std::min<std::int64_t>(m_file.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1);
    std::vector<std::pair<std::int64_t, std::int64_t>> holes = BufferFinder(m_file).largeBuffers(task);
    holes.emplace_back(size, size);

    std::vector<ByteRange> pieces;
    std::int64_t position = 0;
    std::int64_t total = 0;
    for (const auto& [start, end] : holes) {
        if (position < std::min(start, size)) {
            pieces.push_back(m_file.slice(position, std::min(start, size) - position));
            total += pieces.back().size();
        }
        position = std::max(position, end);
    }
    if (total > limits::headerBytes)
        throw Error(
            Text::tr("the model's graph is past the limit of %1").arg(byteSizeText(limits::headerBytes)));

    // The pages of the holes are never touched, and so take no memory.
    m_bytes.reset(static_cast<std::uint8_t*>(std::calloc(size, 1)));
    if (!m_bytes)
        throw std::bad_alloc();
    for (const ByteRange& piece : pieces) {
        task.throwIfStopped();
        piece.read(0, piece.size(),
                   reinterpret_cast<std::byte*>(m_bytes.get() + piece.offset() - m_file.offset()));
    }
    flatbuffers::Verifier verifier(m_bytes.get(), size, {.max_tables = mostTables});
    if (!VerifyModelBuffer(verifier))
        throw Error(Text::tr("the model is damaged, cut off, or past the limit of %1 tables")
                        .arg(groupedText(mostTables)));
}

const Model& Outline::model() const
{
    return *GetModel(m_bytes.get());
}

ByteRange Outline::bytesAt(const void* start, std::int64_t count) const
{
    return m_file.slice(static_cast<const std::uint8_t*>(start) - m_bytes.get(), count);
}

} // namespace tensorscope::tflite
