#include "model/tensor/ByteSource.h"

#include "model/core/Error.h"
#include "model/core/Numbers.h"

#include <cstring>

namespace tensorscope {
namespace {

class MemoryBytes : public ByteSource {
public:
    MemoryBytes(QByteArray bytes, QString path)
        : m_bytes(std::move(bytes))
        , m_path(std::move(path))
    {
    }

    std::int64_t size() const override { return m_bytes.size(); }
    QString path() const override { return m_path; }

    void read(std::int64_t offset, std::int64_t count, std::byte* out) const override
    {
        std::memcpy(out, m_bytes.constData() + offset, count);
    }

private:
    QByteArray m_bytes;
    QString m_path;
};

} // namespace

ByteRange::ByteRange()
    : ByteRange(QByteArray())
{
}

ByteRange::ByteRange(std::shared_ptr<const ByteSource> source)
    : m_source(std::move(source))
    , m_size(m_source->size())
{
}

ByteRange::ByteRange(QByteArray bytes, QString path)
    : ByteRange(std::make_shared<MemoryBytes>(std::move(bytes), std::move(path)))
{
}

bool ByteRange::contains(std::int64_t offset, std::int64_t count) const
{
    return offset >= 0 && count >= 0 && offset <= m_size && count <= m_size - offset;
}

void ByteRange::requireRange(std::int64_t offset, std::int64_t count) const
{
    if (offset < 0 || count < 0)
        throw Error(Text::tr("the file is damaged: it gives a negative offset or length"), path());
    if (!contains(offset, count)) {
        const QString cause = Text::tr("the file is truncated: %1 bytes are needed at offset %2 of %3");
        throw Error::unfinished(cause.arg(groupedText(count), groupedText(offset), groupedText(m_size)),
                                path());
    }
}

ByteRange ByteRange::slice(std::int64_t offset, std::int64_t count) const
{
    requireRange(offset, count);
    ByteRange part = *this;
    part.m_offset += offset;
    part.m_size = count;
    return part;
}

ByteRange ByteRange::from(std::int64_t offset) const
{
    requireRange(offset, 0);
    return slice(offset, m_size - offset);
}

void ByteRange::read(std::int64_t offset, std::int64_t count, std::byte* out) const
{
    requireRange(offset, count);
    if (count > 0)
        m_source->read(m_offset + offset, count, out);
}

QByteArray ByteRange::readAll(std::int64_t limit) const
{
    if (m_size > limit) {
        const QString cause = Text::tr("%1 would have to be read at once, which is past the limit of %2");
        throw Error(cause.arg(byteSizeText(m_size), byteSizeText(limit)), path());
    }
    QByteArray bytes(m_size, Qt::Uninitialized);
    read(0, m_size, reinterpret_cast<std::byte*>(bytes.data()));
    return bytes;
}

} // namespace tensorscope
