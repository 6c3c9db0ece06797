#pragma once

#include "support/EventWriter.h"

// Builds MATLAB's files of version 5, with what SciPy never writes.
namespace tensorscope::testing::mat {

enum Class { Cell = 1, Double = 6 };
enum Type { Int8Data = 1, Int32Data = 5, UInt32Data = 6, MatrixData = 14, CompressedData = 15 };

inline QByteArray element(Type type, const QByteArray& data)
{
    const QByteArray padding(type == CompressedData ? 0 : -data.size() & 7, 0);
    return events::raw<quint32>(type) + events::raw<quint32>(data.size()) + data + padding;
}

inline QByteArray matrix(Class ofClass, const QList<qint32>& sizes, const QByteArray& name,
                         const QByteArray& contents)
{
    return element(MatrixData, element(UInt32Data, events::raw<quint64>(ofClass))
                                   + element(Int32Data, events::packed(sizes)) + element(Int8Data, name)
                                   + contents);
}

inline QByteArray compressed(const QByteArray& variable)
{
    return element(CompressedData, qCompress(variable, 1).sliced(4));
}

inline QByteArray file(const QByteArray& variables)
{
    return QByteArray("MATLAB 5.0 MAT-file").leftJustified(124, ' ') + QByteArray("\0\1IM", 4) + variables;
}

} // namespace tensorscope::testing::mat
