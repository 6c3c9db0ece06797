#include "readers/folders/layouts/FolderFormat.h"

namespace tensorscope {

const std::vector<FolderFormat>& folderFormats()
{
    static const std::vector<FolderFormat> all{
        huggingFaceTrainerFormat(),
        lightningFormat(),
        rayTrialFormat(),
        sacredFormat(),
        mmcvFormat(),
        hydraFormat(),
        summaryWriterFormat(),
    };
    return all;
}

} // namespace tensorscope
