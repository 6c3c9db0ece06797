#pragma once

#include "readers/containers/zip/Inflate.h"

// A whole file that is compressed with zlib, gzip, bzip2, xz, LZMA, LZ4 or Zstandard.
namespace tensorscope {

/// Up to `count` bytes from the start of what it holds. None if it is not so compressed, or is damaged there.
QByteArray decompressedHead(const ByteRange& compressed, std::int64_t count);

/// zlib and gzip are inflated as they are read. The others cannot resume in the middle, so they are held in
/// memory, up to a limit.
Decompressed decompressed(const ByteRange& compressed, const Task& task = {});

/// All that it holds, in memory. Throws if it is damaged or cut off, or holds more than `most` bytes.
QByteArray decompressedWhole(const ByteRange& compressed, std::int64_t most);
/// The same for one Blosc chunk.
QByteArray bloscDecompressed(const ByteRange& compressed, std::int64_t most);

/// Whether it begins as one of them does.
bool isCompressed(const QByteArray& head);

} // namespace tensorscope
