#pragma once

#include <QByteArray>
#include <QString>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace tensorscope {

/// Bytes that can be read at any offset, from any thread: a file, an entry of an archive, memory.
class ByteSource {
public:
    virtual ~ByteSource() = default;

    virtual std::int64_t size() const = 0;
    /// The file to name in errors; empty for bytes that belong to none.
    virtual QString path() const = 0;
    /// False where reading backwards means starting again, as in a compressed stream.
    virtual bool hasRandomAccess() const { return true; }
    /// The caller has checked the bounds.
    virtual void read(std::int64_t offset, std::int64_t count, std::byte* out) const = 0;
};

/// A bounds-checked window on a ByteSource. Copies are cheap.
class ByteRange {
public:
    ByteRange();
    explicit ByteRange(std::shared_ptr<const ByteSource> source);
    explicit ByteRange(QByteArray bytes, QString path = {});

    std::int64_t size() const { return m_size; }
    /// Where it begins in its source.
    std::int64_t offset() const { return m_offset; }
    QString path() const { return m_source->path(); }
    bool hasRandomAccess() const { return m_source->hasRandomAccess(); }

    bool contains(std::int64_t offset, std::int64_t count) const;
    /// These throw Error::Kind::Unfinished for a range that ends beyond this one.
    ByteRange slice(std::int64_t offset, std::int64_t count) const;
    ByteRange from(std::int64_t offset) const;
    void read(std::int64_t offset, std::int64_t count, std::byte* out) const;
    /// Refuses more than `limit` bytes before it allocates any.
    QByteArray readAll(std::int64_t limit) const;

private:
    void requireRange(std::int64_t offset, std::int64_t count) const;

    std::shared_ptr<const ByteSource> m_source;
    std::int64_t m_offset = 0;
    std::int64_t m_size = 0;
};

} // namespace tensorscope
