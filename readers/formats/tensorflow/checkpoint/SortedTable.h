#pragma once

#include "model/core/Task.h"
#include "model/tensor/ByteSource.h"

#include <functional>
#include <vector>

// The sorted table of keys and values that is a whole V1 checkpoint, or the index of a V2 one.
namespace tensorscope::tf {

struct TableBlock {
    /// Without the list of restart points that follows them.
    ByteRange entries;
    /// Throws if the block fails its checksum. It is apart from reading, as a block can hold a whole tensor.
    std::function<void(const Task&)> verify;
};

bool hasTableFooter(const ByteRange& file);

/// In the order of their keys. Blocks that cannot be found are left out, and named in `problems`. Of a file
/// that is cut off, it gives those that are left, and the last of them may end in the middle of an entry.
std::vector<TableBlock> tableBlocks(const ByteRange& file, std::vector<Error>& problems, const Task& task);

void forEachEntry(const ByteRange& entries,
                  const std::function<void(const QByteArray& key, const ByteRange& value)>& visit);

} // namespace tensorscope::tf
