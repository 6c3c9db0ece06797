#pragma once

#include "model/core/Task.h"
#include "readers/containers/io/Location.h"

#include <map>

namespace tensorscope {

/// The files in a folder that an index points into. None is opened before it is read.
class IndexedFiles {
public:
    /// How long each must be, by its path from the folder.
    using Sizes = std::map<QString, std::int64_t>;

    /// Throws if one is missing or too short, and names it; or if a path leaves the folder.
    IndexedFiles(const Location& folder, const Sizes& sizes, const Task& task);

    /// As the file was found; `name` is one of those given.
    const ByteRange& bytes(const QString& name) const { return m_bytes.at(name); }

private:
    std::map<QString, ByteRange> m_bytes;
};

/// That one of a checkpoint's files is not there, and how many others are not.
Error missingShard(const QString& path, std::int64_t others = 0);

} // namespace tensorscope
