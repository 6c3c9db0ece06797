#include "readers/folders/layouts/FolderFormat.h"
#include "readers/formats/tensorflow/projector/ProjectorConfig.h"

namespace tensorscope {

FolderFormat projectorFolderFormat()
{
    const auto claim = [](const FoundFolder& folder) -> std::optional<FolderClaim> {
        if (!folder.findFile(tf::projectorConfigName.toString()))
            return std::nullopt;
        FolderClaim own{.redundant = {folder.findFile("metadata.tsv")}};
        for (const FoundFolder* step : folder.children) {
            if (!tf::isEmbeddingStepName(step->location.name()))
                continue;
            for (const FoundFolder* tag : step->children)
                own.redundant.insert(own.redundant.end(),
                                     {tag->findFile("tensors.tsv"), tag->findFile("metadata.tsv")});
        }
        return own;
    };
    return {.name = Text::tr("TensorBoard projector"), .claim = claim};
}

} // namespace tensorscope
