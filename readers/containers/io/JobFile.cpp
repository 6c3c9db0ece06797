#include "readers/containers/io/JobFile.h"

#include "model/core/JobScope.h"

namespace tensorscope {
namespace {

class UnchangedFile : public ByteSource {
public:
    UnchangedFile(Location location, const std::shared_ptr<const OpenFile>& file, const FileStamp& stamp)
        : m_file(std::move(location), file)
        , m_stamp(stamp)
    {
    }

    std::int64_t size() const override { return m_stamp.size; }
    QString path() const override { return m_file.location().path(); }

    void read(std::int64_t offset, std::int64_t count, std::byte* out) const override
    {
        const std::shared_ptr<const OpenFile> file = m_file.open();
        // The stamp is taken after the read, so that a write during it shows too.
        const Result<bool> isUnchanged =
            attempt([&] { return file->readSome(offset, count, out) == count && file->stamp() == m_stamp; });
        // On a network mount, an open file that another host replaces can no longer be read.
        if (!isUnchanged && m_file.location().fileStamp() == m_stamp)
            throw Error(isUnchanged.error());
        if (!isUnchanged.value_or(false))
            throw Error(Text::tr("the file changed while it was being read"), path(), Error::Kind::Changed);
    }

private:
    JobFile m_file;
    FileStamp m_stamp;
};

} // namespace

JobFile::JobFile(Location location, const std::shared_ptr<const OpenFile>& file)
    : m_location(std::move(location))
    , m_file(file)
{
}

std::shared_ptr<const OpenFile> JobFile::open() const
{
    const std::scoped_lock lock(m_mutex);
    std::shared_ptr<const OpenFile> file = m_file.lock();
    if (!file) {
        m_file = file = m_location.open();
        JobScope::keep(file);
    }
    return file;
}

ByteRange unchangedBytes(const Location& location, const std::shared_ptr<const OpenFile>& file)
{
    return ByteRange(std::make_shared<UnchangedFile>(location, file, file->stamp()));
}

ByteRange unchangedBytes(const Location& location, const FileStamp& stamp)
{
    return ByteRange(std::make_shared<UnchangedFile>(location, nullptr, stamp));
}

} // namespace tensorscope
