#include "app/files/WorkspaceFile.h"

#include "app/files/OutputFile.h"
#include "model/activations/ActivationSpec.h"
#include "model/core/Limits.h"
#include "model/spec/WorkspaceJson.h"
#include "readers/containers/io/Location.h"
#include "views/export/FigureFile.h"
#include "views/export/SheetSpec.h"
#include "views/export/Writing.h"
#include "views/pages/PageKinds.h"

#include <QJsonDocument>

namespace tensorscope {

bool isWorkspacePath(const QString& path)
{
    return suffixOf(path) == "tscope";
}

Workspace readWorkspace(const QString& path)
{
    return withErrorPath(path, [&] {
        Workspace workspace = workspaceFromJson(Location(path).bytes().readAll(limits::headerBytes), path);
        workspace.page = pageNames()[pageIndex(workspace.page)];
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
}

} // namespace tensorscope
