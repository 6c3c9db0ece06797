#include "readers/containers/io/IndexedFiles.h"

#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "readers/containers/io/JobFile.h"

namespace tensorscope {

IndexedFiles::IndexedFiles(const Location& folder, const Sizes& sizes, const Task& task)
{
    constexpr std::size_t mostFiles = 100'000;
    if (sizes.size() > mostFiles)
        throw Error(Text::tr("the checkpoint is past the limit of %1 files").arg(groupedText(mostFiles)));
    std::vector<Location> files;
    for (const auto& [name, size] : sizes)
        files.push_back(folder.checkedChild(name));
    std::vector<std::optional<FileStamp>> stamps(files.size());
    const auto look = [&](std::int64_t index) { stamps[index] = files[index].fileStamp(); };
    parallelForIo(std::ssize(files), task, look, folder.path());

    const auto isMissing = [](const std::optional<FileStamp>& stamp) { return !stamp; };
    std::size_t index = 0;
    for (const auto& [name, size] : sizes) {
        const Location& file = files[index];
        const std::optional<FileStamp>& stamp = stamps[index++];
        if (!stamp)
            throw missingShard(file.path(), std::ranges::count_if(stamps, isMissing) - 1);
        if (stamp->size < size) {
            const QString cause = Text::tr("the file is truncated: it has %1 of its %2 bytes");
            throw Error::unfinished(cause.arg(groupedText(stamp->size), groupedText(size)), file.path());
        }
        m_bytes.emplace(name, unchangedBytes(file, *stamp));
    }
}

Error missingShard(const QString& path, std::int64_t others)
{
    return Error::unfinished(
        others > 0
            ? Text::tr("this file and %1 more are missing, so the checkpoint is incomplete").arg(others)
            : Text::tr("this file is missing, so the checkpoint is incomplete"),
        path);
}

} // namespace tensorscope
