#pragma once

#include "readers/formats/tensorflow/wire/Crc32c.h"
#include "support/EventWriter.h"

#include <QMap>

// Builds the containers that checkpoints come in, around any contents.
namespace tensorscope::testing {

/// Without the length, header and checksum that qCompress puts around it.
inline QByteArray deflated(const QByteArray& bytes)
{
    return qCompress(bytes, 1).sliced(6).chopped(4);
}

/// The entries' checksums are 0, which means that there are none.
inline QByteArray zipFile(const QMap<QByteArray, QByteArray>& entries, bool isCompressed = false)
{
    using events::raw;
    QByteArray body;
    QByteArray directory;
    for (const auto& [name, contents] : entries.asKeyValueRange()) {
        const QByteArray data = isCompressed ? deflated(contents) : contents;
        const QByteArray description = raw<quint32>(20) + raw<quint16>(isCompressed ? 8 : 0)
                                     + QByteArray(8, 0) + raw<quint32>(data.size())
                                     + raw<quint32>(contents.size()) + raw<quint32>(name.size());
        directory +=
            "PK\1\2" + raw<quint16>(20) + description + QByteArray(10, 0) + raw<quint32>(body.size()) + name;
        body += "PK\3\4" + description + name + data;
    }
    return body + directory + "PK\5\6" + QByteArray(8, 0) + raw<quint32>(directory.size())
         + raw<quint32>(body.size()) + raw<quint16>(0);
}

/// `sharedBytes` of the key before come before `key`.
inline QByteArray tableEntry(const QByteArray& key, const QByteArray& value, int sharedBytes = 0)
{
    return events::varint(sharedBytes) + events::varint(key.size()) + events::varint(value.size()) + key
         + value;
}

/// With its one restart point.
inline QByteArray tableBlock(const QByteArray& entries)
{
    return entries + events::raw<quint32>(0) + events::raw<quint32>(1);
}

/// A TensorFlow table of one block, with true checksums.
inline QByteArray tableFile(const QByteArray& block, bool isSnappy = false)
{
    using events::varint;
    const auto withTrailer = [](const QByteArray& contents, bool isCompressed) {
        const QByteArray covered = contents + char(isCompressed);
        return covered
             + events::raw(tf::masked(tf::crc32c({covered.constData(), std::size_t(covered.size())})));
    };
    const QByteArray data = withTrailer(block, isSnappy);
    const QByteArray index = tableBlock(tableEntry("z", varint(0) + varint(block.size())));
    const QByteArray handles = varint(0) + varint(0) + varint(data.size()) + varint(index.size());
    return data + withTrailer(index, false) + handles.leftJustified(40, '\0')
         + events::raw(0xdb4775248b80fb57ULL);
}

} // namespace tensorscope::testing
