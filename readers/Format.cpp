#include "readers/Format.h"

#include "model/core/JobScope.h"
#include "model/core/Limits.h"
#include "readers/Secrets.h"
#include "readers/containers/io/JobFile.h"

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

Probe probeOf(ByteRange bytes)
{
    QByteArray head = bytes.slice(0, std::min(headBytes, bytes.size())).readAll(headBytes);
    return {Location(bytes.path()), std::move(bytes), std::move(head)};
}

Probe probeFile(const Location& location)
{
    const std::shared_ptr<const OpenFile> file = location.open();
    Probe probe{.location = location, .bytes = unchangedBytes(location, file), .file = file};
    QByteArray& head = probe.head;
    head.resize(std::min(headBytes, probe.bytes.size()));
    head.truncate(file->readSome(0, head.size(), reinterpret_cast<std::byte*>(head.data())));
    return probe;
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
    // The job that scans a file mostly goes on to read it.
    JobScope::keep(probe.file);
    Catalog catalog = withErrorPath(probe.path(), [&] { return format.scan(probe, task); });
    requireCountable(catalog, probe.path());
    removeSecrets(catalog.metadata);
    if (catalog.format.isEmpty())
        catalog.format = format.name;
    for (Error& problem : catalog.problems)
        problem = problem.naming(probe.path());
    return catalog;
}

} // namespace tensorscope
