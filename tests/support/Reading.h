#pragma once

#include "model/core/Numbers.h"
#include "model/run/RunState.h"
#include "readers/Registry.h"
#include "readers/folders/SourceReader.h"
#include "support/Fixtures.h"

// What was read, as short texts that a test can compare.
namespace tensorscope::testing {

inline SourcePointer opened(const QString& path)
{
    return SourceReader(sourceSpecFor(path)).refresh({});
}

/// `float32 [2, 2] 1 2 3 4`
inline QString described(const Tensor& tensor)
{
    QStringList words{tensor.storedType(), shapeText(tensor.shape())};
    tensor.source()->verify({});
    for (std::int64_t index = 0; index < tensor.size(); ++index)
        words << tensor.textAt(unravel(index, tensor.shape()));
    return words.join(' ');
}

/// The tensor so named, or the error that reading it gives.
inline QString described(const Catalog& catalog, const QString& name = {})
{
    const TensorEntry* entry = catalog.find(name);
    const auto text = attempt([&] { return entry ? described(entry->tensor) : QString("missing"); });
    return text ? *text : text.error().cause();
}

/// `acc 0:0.5 1:0.75; loss 0:2`
inline QString curvesOf(const Log& log)
{
    QStringList curves;
    for (const auto& [tag, series] : log.scalars) {
        QString curve = tag;
        for (std::size_t position = 0; position < series.size(); ++position)
            curve += QString(" %1:%2").arg(series.stepAt(position)).arg(series.valueTextAt(position));
        curves << curve;
    }
    return curves.join("; ");
}

/// Each run with its parts and their steps: `.(model@1,2 best) eval()`
inline QString outlineOf(const Source& source)
{
    QStringList runs;
    for (const RunPointer& run : source.runs) {
        QStringList parts;
        for (const Part& part : run->parts) {
            QStringList steps;
            for (const Checkpoint& checkpoint : part.checkpoints) {
                if (checkpoint.step)
                    steps << QString::number(*checkpoint.step);
            }
            parts << (steps.isEmpty() ? part.name : part.name + '@' + steps.join(','));
        }
        runs << run->name + '(' + parts.join(' ') + ')';
    }
    return runs.join(' ');
}

inline QString messagesOf(const std::vector<Error>& problems)
{
    QStringList messages;
    for (const Error& problem : problems)
        messages << problem.message();
    return messages.join('\n');
}

inline QByteArray npyFile(const QByteArray& header, const QByteArray& data = {})
{
    const auto length = std::uint16_t(header.size());
    return QByteArray("\x93NUMPY\x01\x00", 8) + char(length) + char(length >> 8) + header + data;
}

/// A vector of bytes.
inline QByteArray smallNpy(const QByteArray& values = "\1\2")
{
    const QByteArray count = QByteArray::number(values.size());
    return npyFile("{'descr': '|u1', 'fortran_order': False, 'shape': (" + count + ",), }", values);
}

inline QByteArray safetensorsFile(const QByteArray& header, const QByteArray& data = {})
{
    const std::int64_t length = header.size();
    return QByteArray(reinterpret_cast<const char*>(&length), sizeof length) + header + data;
}

/// One weight of two bytes.
inline QByteArray smallModel(const QByteArray& name = "w", const QByteArray& values = "\1\2")
{
    QByteArray header = R"({"NAME":{"dtype":"U8","shape":[2],"data_offsets":[0,2]}})";
    return safetensorsFile(header.replace("NAME", name), values);
}

/// Scans bytes as a file of that name.
inline Catalog scanned(const Scratch& scratch, const QByteArray& bytes, const QString& name = "file")
{
    return scanFile(scratch.write(name, bytes));
}

} // namespace tensorscope::testing
