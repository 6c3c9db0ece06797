#include "readers/Registry.h"

#include "readers/io/InputFile.h"
#include "readers/keras/KerasFormats.h"
#include "readers/tensorflow/TensorFlowFormats.h"

namespace tensorscope {

const std::vector<Format>& formats()
{
    static const std::vector<Format> all = [] {
        std::vector<Format> list;
        for (const std::vector<Format>& family : {kerasFormats(), tensorFlowFormats()})
            list.insert(list.end(), family.begin(), family.end());
        return list;
    }();
    return all;
}

Probe probeOf(ByteRange bytes)
{
    constexpr std::int64_t headBytes = 4096;
    QByteArray head = bytes.slice(0, std::min(headBytes, bytes.size())).readAll(headBytes);
    return {bytes.path(), std::move(bytes), std::move(head)};
}

const Format* recognise(const Probe& probe)
{
    for (const Format& format : formats()) {
        if (attempt([&] { return format.recognises(probe); }).value_or(false))
            return &format;
    }
    return nullptr;
}

Catalog scanFile(const QString& path, const Task& task)
{
    return blaming(path, [&] {
        const Probe probe = probeOf(fileBytes(path));
        const Format* format = recognise(probe);
        if (!format || !format->scan)
            throw Error(Text::tr("it is no checkpoint, model or tensor file"));
        Catalog catalog = format->scan(probe, task);
        if (catalog.format.isEmpty())
            catalog.format = format->name;
        return catalog;
    });
}

} // namespace tensorscope
