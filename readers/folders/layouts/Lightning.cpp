#include "readers/FileNames.h"
#include "readers/folders/files/StepName.h"
#include "readers/folders/layouts/FolderFormat.h"

#include <QRegularExpression>
#include <QSet>

namespace tensorscope {
namespace {

struct LightningFile {
    const FoundFile* file;
    /// The part of its name that the user chose; empty for `last`, `best` and the default.
    QString model;
    Step step;
    /// Of several at one step, the highest stands for it.
    std::tuple<int, bool, bool> precedence;
};

LightningFile lightningFile(const FoundFile& file, const QString& name)
{
    static const QRegularExpression version(R"(-v(\d+)$)");
    static const QRegularExpression varying(
        R"((^|[-_.])((last|best)([-_]\w*)?$|(best[-_]?)?(epoch|step|val|valid|validation|train|test|loss|acc)(?![a-z]).*|\d+[-_]+\d+\.\d.*|(?<![\d=]\.)\d+$))",
        QRegularExpression::CaseInsensitiveOption);
    QString stem = matchable(stemOf(name));
    const int number = version.match(stem).captured(1).toInt();
    const bool isLast = stem.startsWith(u"last");
    stem.remove(version).remove(varying);
    return {&file, stem, std::get<Step>(file.header.at("global_step")), {number, !file.isLink, !isLast}};
}

/// A slash in a metric's name makes a folder: `epoch=2-val/loss=2.23.ckpt`.
bool isPieceOfName(const FoundFolder& folder)
{
    static const QRegularExpression piece(R"((epoch|step)=\d+[-_.]\D*$|^(val|valid|validation|train|test)$)");
    const auto namesValue = [](const FoundFile& file) {
        return file.isSaved() && file.location.name().contains('=');
    };
    return folder.parent && matchable(folder.location.name()).contains(piece)
        && std::ranges::all_of(folder.files, namesValue);
}

void collectLightningFiles(const FoundFolder& folder, const QString& prefix,
                           std::vector<LightningFile>& found)
{
    for (const FoundFile& file : folder.files) {
        if (file.isSaved() && file.header.contains("global_step"))
            found.push_back(lightningFile(file, prefix + file.location.name()));
    }
    for (const FoundFolder* child : folder.children) {
        if (isPieceOfName(*child))
            collectLightningFiles(*child, prefix + child->location.name() + '_', found);
    }
}

std::optional<FolderClaim> claimLightningFolder(const FoundFolder& folder)
{
    std::vector<LightningFile> files;
    collectLightningFiles(folder, {}, files);
    FolderClaim claim;
    if (folder.findFile("hparams.yaml") && folder.location.name().startsWith(u"version_"))
        claim.runs.emplace_back();
    if (files.empty())
        return claim.runs.empty() ? std::nullopt : std::optional(claim);

    QSet<QString> models;
    for (const LightningFile& file : files)
        models << file.model;
    models.remove({});
    // A logger's folder holds one training. Any other may be a collection of models.
    const bool isOneTraining = models.size() <= 1 || folder.location.parent().name().startsWith(u"version_");
    for (LightningFile& file : files) {
        if (isOneTraining)
            file.model = models.size() == 1 ? *models.begin() : QString();
        if (file.model.isEmpty())
            file.model = "checkpoint";
    }
    std::ranges::stable_sort(files, std::greater(), &LightningFile::precedence);

    std::map<std::pair<QString, Step>, const FoundFile*> chosen;
    for (const LightningFile& file : files) {
        const auto [place, isFirst] = chosen.try_emplace({file.model, file.step}, file.file);
        if (isFirst)
            claim.checkpoints.push_back({file.file, file.model, file.step});
        else
            claim.passedOver.push_back(
                {file.file->path(),
                 Text::tr("it holds the same step as %1").arg(place->second->location.name())});
    }
    return claim;
}

} // namespace

FolderFormat lightningFormat()
{
    return {.name = Text::tr("Lightning"), .claim = claimLightningFolder};
}

} // namespace tensorscope
