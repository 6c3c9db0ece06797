#pragma once

#include "model/core/Task.h"
#include "model/tensor/ByteSource.h"

#include <optional>

// Compressed bytes that are inflated as they are read, in a few blocks of memory. Reading forwards is
// cheap; reading backwards starts again from a point some megabytes earlier.
namespace tensorscope {

/// A raw deflate stream that is said to give `size` bytes.
ByteRange inflated(const ByteRange& compressed, std::int64_t size);

bool isGzip(const QByteArray& head);
/// Up to `count` bytes from the start of a gzip or zlib file, for telling what it holds. Never throws for
/// damage.
QByteArray gzipHead(const ByteRange& compressed, std::int64_t count = 4096);

struct Decompressed {
    ByteRange bytes;
    /// Set if the file is cut off or fails its checksum; `bytes` is then what came before that.
    std::optional<Error> problem;
};

/// Inflates a gzip or zlib file once without keeping the result, as nothing else tells its true size.
Decompressed gunzipped(const ByteRange& compressed, const Task& task = {});

} // namespace tensorscope
