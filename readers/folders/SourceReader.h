#pragma once

#include "model/run/Source.h"

#include <functional>

namespace tensorscope {

class FileSystem;
struct FolderFormat;

/// Reads one opened path into a Source, and keeps it up to date. One thread at a time uses it.
class SourceReader {
public:
    using Publish = std::function<void(SourcePointer)>;

    /// Wherever its path lies, with all of folderFormats().
    explicit SourceReader(const SourceSpec& spec);
    SourceReader(SourceSpec spec, std::shared_ptr<const FileSystem> system,
                 std::vector<FolderFormat> formats);
    ~SourceReader();

    /// Looks for what is new or changed, and gives the same pointer as before if nothing is. It is cheap
    /// enough to call every second. While a long read goes on, `publish` is given what there is so far.
    /// Bad input is never thrown: it is the source's `failure`, or one of its `problems`.
    SourcePointer refresh(const Task& task, const Publish& publish = {});
    /// For a command. Throws the source's failure, or says that it holds nothing.
    SourcePointer readOnce(const Task& task);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

SourcePointer readSource(const SourceSpec& spec, const Task& task = {});

} // namespace tensorscope
