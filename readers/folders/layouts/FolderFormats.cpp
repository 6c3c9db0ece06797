#include "readers/folders/layouts/FolderFormat.h"

namespace tensorscope {

void setOtherLogsAside(const FoundFolder& folder, FolderClaim& claim)
{
    for (const FoundFile& file : folder.files) {
        const QString name = file.location.name();
        if (file.isLog(LogKind::Tracker))
            continue;
        if (matchesAnyPattern(name, {"wandb-*", "debug*.log", "output.log"}))
            claim.redundant.push_back(&file);
        else if (file.log)
            claim.passedOver.push_back(
                {file.path(),
                 Text::tr("a log among a tracked run's files; open it by itself for its curves")});
    }
    for (const FoundFolder* child : folder.children)
        setOtherLogsAside(*child, claim);
}

const std::vector<FolderFormat>& folderFormats()
{
    static const std::vector<FolderFormat> all{
        wandbFolderFormat(),
        mlflowFolderFormat(),
        huggingFaceTrainerFormat(),
        lightningFormat(),
        rayTrialFormat(),
        sacredFormat(),
        mmcvFormat(),
        nerfstudioFormat(),
        neusFormat(),
        gaussianSplattingFormat(),
        hydraFormat(),
        summaryWriterFormat(),
        projectorFolderFormat(),
    };
    return all;
}

} // namespace tensorscope
