#include "readers/formats/keras/Hdf5File.h"

namespace tensorscope {

QStringList Hdf5File::texts(const QString& group, const QString& attribute) const
{
    return groups.value(group).value(attribute).toStringList();
}

QString Hdf5File::text(const QString& group, const QString& attribute) const
{
    return texts(group, attribute).value(0);
}

bool isHdf5(const ByteRange& bytes)
{
    // A user block, such as MATLAB's header, is any power of two from 512 bytes up.
    const QByteArray signature = "\x89HDF\r\n\x1a\n";
    const qsizetype size = signature.size();
    for (std::int64_t offset = 0; bytes.contains(offset, size);
         offset = std::max<std::int64_t>(512, 2 * offset)) {
        if (bytes.slice(offset, size).readAll(size) == signature)
            return true;
    }
    return false;
}

} // namespace tensorscope
