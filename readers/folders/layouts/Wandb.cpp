#include "readers/folders/layouts/FolderFormat.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

/// Before version 0.10: `<key>: {desc, value}`.
Properties oldConfig(const Properties& stored)
{
    static const QRegularExpression value(R"(^(?!_wandb\.)(.+?)\.value(\..+)?$)");
    Properties hparams;
    for (const auto& [name, setting] : stored) {
        if (const QRegularExpressionMatch match = value.match(name); match.hasMatch())
            hparams[match.captured(1) + match.captured(2)] = setting;
    }
    return hparams;
}

bool isWandbLog(const FoundFile& file)
{
    return file.isLog(LogKind::Tracker) && file.location.name().contains(u"wandb");
}

/// Lightning saves into `<project>/<id>/checkpoints`, beside `wandb`.
bool isNamedAfterRun(const FoundFolder& folder)
{
    const FoundFolder* around =
        folder.parent && folder.findChild("checkpoints") ? folder.parent->parent : nullptr;
    const FoundFolder* runs = around ? around->findChild("wandb") : nullptr;
    const QString ending = '-' + folder.location.name();
    return runs && std::ranges::any_of(runs->children, [&](const FoundFolder* run) {
               return run->name.endsWith(ending);
           });
}

std::optional<FolderClaim> claimWandbFolder(const FoundFolder& folder)
{
    FolderClaim claim;
    if (std::ranges::any_of(folder.files, isWandbLog)) {
        // A `.wandb` file may have been copied to lie among others.
        static const QRegularExpression own(R"((^|[-y])run-\d{8}_\d{6}-|^latest-run$)");
        if (!folder.location.name().contains(own))
            return std::nullopt;
        setOtherLogsAside(folder, claim);
        if (const FoundFile* config = folder.findFile("config.yaml"); config && config->settings)
            claim.runs = {{.hparams = oldConfig(*config->settings)}};
    } else if (folder.location.name() == u"wandb") {
        for (const FoundFile& file : folder.files) {
            if (file.location.name().startsWith(u"debug"))
                claim.redundant.push_back(&file);
        }
    } else if (isNamedAfterRun(folder)) {
        claim.runs = {{.trackerId = folder.location.name()}};
    } else if (folder.parent && folder.parent->location.name() == u"wandb"
               && folder.location.name().contains(u"run-")) {
        // Git has often been told to ignore the log, but not its copies.
        setOtherLogsAside(folder, claim);
        claim.passedOver = {
            {folder.location.path(), Text::tr("its .wandb file, which holds the curves, is missing")}};
    } else {
        return std::nullopt;
    }
    return claim;
}

} // namespace

FolderFormat wandbFolderFormat()
{
    return {.name = Text::tr("Weights & Biases"), .claim = claimWandbFolder};
}

} // namespace tensorscope
