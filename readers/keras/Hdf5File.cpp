#include "readers/keras/Hdf5File.h"

#include "model/core/Module.h"

namespace tensorscope {

QStringList Hdf5File::texts(const QString& group, const QString& attribute) const
{
    return groups.value(group).value(attribute).toStringList();
}

QString Hdf5File::text(const QString& group, const QString& attribute) const
{
    return texts(group, attribute).value(0);
}

bool isHdf5(const QByteArray& head)
{
    // The signature may follow a user block, such as MATLAB's header.
    const auto isSignedAt = [&](int offset) { return head.mid(offset, 8) == "\x89HDF\r\n\x1a\n"; };
    return std::ranges::any_of(std::array{0, 512, 1024, 2048}, isSignedAt);
}

Hdf5File readHdf5(const ByteRange& bytes, const Task& task)
{
    return moduleTable<Hdf5Module>().read(bytes, task);
}

} // namespace tensorscope
