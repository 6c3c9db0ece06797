#include "readers/Registry.h"

#include "model/core/Limits.h"
#include "readers/containers/io/InputFile.h"
#include "readers/formats/flax/Flax.h"
#include "readers/formats/gguf/Gguf.h"
#include "readers/formats/keras/KerasFormats.h"
#include "readers/formats/metrics/MetricFormats.h"
#include "readers/formats/onnx/Onnx.h"
#include "readers/formats/python/PythonFormats.h"
#include "readers/formats/safetensors/Safetensors.h"
#include "readers/formats/tensorflow/TensorFlowFormats.h"
#include "readers/formats/text/TextFormats.h"
#include "readers/formats/weights/ShardedModel.h"

namespace tensorscope {
namespace {

constexpr std::int64_t headBytes = 4096;

/// So that no sum of a catalog's elements, or of their bytes, can overflow.
void requireCountable(const Catalog& catalog, const QString& path)
{
    std::int64_t elements = 0;
    for (const TensorEntry& entry : catalog.tensors) {
        elements += entry.tensor.size();
        if (elements > limits::elements << 8)
            throw Error(Text::tr("its tensors together are past the limit of 2^56 elements"), path);
    }
}

} // namespace

const std::vector<Format>& formats()
{
    static const std::vector<Format> all = [] {
        // safetensors begins with a length, which may look like the start of anything.
        const std::vector<Format> weights{safetensorsFormat(), ggufFormat(), torchFormat(),
                                          legacyTorchFormat()};
        const std::vector<std::vector<Format>> families{
            {shardedModelFormat(weights)},
            weights,
            {objectNpyFormat(), npyFormat(), npzFormat()},
            kerasFormats(),
            tensorFlowFormats(),
            {onnxFormat(), flaxFormat(), pickleFormat()},
            {jsonHistoryFormat(), jsonLinesFormat(), unlessPrinted(csvLogFormat()),
             unlessPrinted(matrixFormat()), printedTensorsFormat()},
        };
        std::vector<Format> list;
        for (const std::vector<Format>& family : families)
            list.insert(list.end(), family.begin(), family.end());
        return list;
    }();
    return all;
}

Probe probeOf(ByteRange bytes)
{
    QByteArray head = bytes.slice(0, std::min(headBytes, bytes.size())).readAll(headBytes);
    return {bytes.path(), std::move(bytes), std::move(head)};
}

Probe probeFile(const QString& path)
{
    const OpenFile file(path);
    const FileStamp stamp = file.stamp();
    QByteArray head(std::min(headBytes, stamp.size), Qt::Uninitialized);
    head.truncate(file.readSome(0, head.size(), reinterpret_cast<std::byte*>(head.data())));
    return {path, fileBytes(path, stamp), std::move(head)};
}

const Format* recognise(const Probe& probe, const std::vector<Format>& among)
{
    for (const Format& format : among) {
        if (attemptParsing([&] { return format.recognises(probe); }).value_or(false))
            return &format;
    }
    return nullptr;
}

Catalog scanAs(const Format& format, const Probe& probe, const Task& task)
{
    Catalog catalog = withErrorPath(probe.path, [&] { return format.scan(probe, task); });
    requireCountable(catalog, probe.path);
    if (catalog.format.isEmpty())
        catalog.format = format.name;
    for (Error& problem : catalog.problems)
        problem = problem.naming(probe.path);
    return catalog;
}

Catalog scanFile(const QString& path, const Task& task)
{
    const Probe probe = probeFile(path);
    const Format* format = recognise(probe);
    if (!format || !format->scan)
        throw Error(Text::tr("it is no checkpoint, model or tensor file"), path);
    return scanAs(*format, probe, task);
}

} // namespace tensorscope
