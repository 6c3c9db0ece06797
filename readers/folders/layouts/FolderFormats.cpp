#include "readers/folders/layouts/FolderFormat.h"
#include "readers/folders/layouts/HuggingFaceTrainer.h"

namespace tensorscope {

const std::vector<FolderFormat>& folderFormats()
{
    static const std::vector<FolderFormat> all{
        huggingFaceTrainerFormat(),
    };
    return all;
}

} // namespace tensorscope
