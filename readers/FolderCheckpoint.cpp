#include "readers/FolderCheckpoint.h"

#include "readers/formats/orbax/Orbax.h"
#include "readers/formats/ranks/RankFormats.h"
#include "readers/formats/zarr/ZarrStore.h"

namespace tensorscope {

const std::vector<FolderCheckpointFormat>& folderCheckpointFormats()
{
    static const std::vector<FolderCheckpointFormat> all{distributedCheckpointFormat(), deepSpeedFormat(),
                                                         orbaxFormat(), zarrFormat()};
    return all;
}

const FolderCheckpointFormat* recogniseFolder(const Location& folder, const FolderEntries& entries)
{
    for (const FolderCheckpointFormat& format : folderCheckpointFormats()) {
        if (attempt([&] { return format.isIn(folder, entries); }).value_or(false))
            return &format;
    }
    return nullptr;
}

const FolderCheckpointFormat* recogniseFolderOf(const Location& file)
{
    const auto ownsFile = [&](const FolderCheckpointFormat& format) { return format.ownsFile(file.name()); };
    if (std::ranges::none_of(folderCheckpointFormats(), ownsFile) || !file.isKnownToExist())
        return nullptr;
    const Location folder = file.parent();
    const FolderCheckpointFormat* format =
        recogniseFolder(folder, folder.list([](const FolderEntry&) { return true; }).entries);
    return format && ownsFile(*format) ? format : nullptr;
}

} // namespace tensorscope
