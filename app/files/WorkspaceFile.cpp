#include "app/files/WorkspaceFile.h"

#include "app/files/OutputFile.h"
#include "app/files/WorkspaceTrust.h"
#include "model/activations/ActivationSpec.h"
#include "model/core/Limits.h"
#include "model/spec/WorkspaceJson.h"
#include "readers/containers/remote/Remotes.h"
#include "views/export/ExportDialogSpec.h"
#include "views/export/FigureFile.h"
#include "views/export/SheetSpec.h"
#include "views/export/Writing.h"
#include "views/pages/PageKinds.h"

#include <QJsonDocument>

namespace tensorscope {
namespace {

SettingNames knownSettings()
{
    SettingNames names = settingNamesOf<ExportDialogSpec, FigureOptions, SheetSpec>();
    names["panel"] = namesOf(KeptPanel().fields());
    // The step bar reads this of version 1.
    names["cursor"] = QStringList{"iteration"};
    for (const PageKind& kind : pageKinds())
        names.merge(kind.settingNames());
    return names;
}

} // namespace

bool isWorkspacePath(const QString& path)
{
    return suffixOf(path) == "tscope";
}

Workspace readWorkspace(const QString& path, std::vector<Error>* unknown)
{
    return withErrorPath(path, [&] {
        const Location file = locationOf(path);
        file.lookAgain();
        const QByteArray json = file.bytes().readAll(limits::headerBytes);
        Workspace workspace = workspaceFromJson(json, file.path());
        if (unknown)
            *unknown = unknownKeys(json, workspace, knownSettings(), namesOf(ActivationSpec().fields()));
        workspace.page = pageNames()[pageIndex(workspace.page)];
        if (!workspace.pinnedPage.isEmpty())
            workspace.pinnedPage = pageNames()[pageIndex(workspace.pinnedPage)];
        for (const PageKind& kind : pageKinds())
            kind.checkSpecs(workspace);
        checkFigureOptions(workspace);
        workspace.spec<SheetSpec>();
        keptPanels(workspace);
        for (const SourceSpec& source : workspace.sources)
            activationsOf(workspace, source.name);
        return workspace;
    });
}

void writeWorkspace(const QString& path, const Workspace& workspace, const Snapshot& open)
{
    const QByteArray old =
        attempt([&] { return Location(path).bytes().readAll(limits::headerBytes); }).value_or(QByteArray());
    if (QJsonDocument::fromJson(old)["version"].toDouble() > workspaceVersion)
        throw Error(
            Text::tr("it was saved by a newer Tensorscope, and is left as it is; choose another name"), path);
    writeOutput(path, open, [&](QIODevice& file) { writeBytes(file, workspaceToJson(workspace, path)); });
    trustWorkspace(path, workspace);
}

} // namespace tensorscope
