#include "app/files/WorkspaceTrust.h"

#include "model/core/Paths.h"
#include "model/spec/InputFiles.h"
#include "readers/containers/remote/Access.h"

#include <QCryptographicHash>
#include <QSettings>

namespace tensorscope {
namespace {

constexpr auto trustKey = "trustedWorkspaces";

QStringList remotePathsOf(const Workspace& workspace)
{
    QStringList paths;
    for (const std::vector<SourceSpec>& specs : {workspace.sources, inputSpecs(workspace)}) {
        for (const SourceSpec& spec : specs) {
            if (isRemotePath(spec.path))
                paths << spec.path;
        }
    }
    paths.sort();
    return paths;
}

QString trustMark(const QString& path, const QStringList& remotePaths)
{
    const QStringList all = QStringList(realPath(meantPath(path))) + remotePaths;
    return QCryptographicHash::hash(pathToSystem(all.join(QChar(0))), QCryptographicHash::Sha256).toHex();
}

} // namespace

QStringList admitIfTrusted(const QString& path, const Workspace& workspace)
{
    const QStringList paths = remotePathsOf(workspace);
    QStringList servers;
    std::ranges::transform(paths, std::back_inserter(servers), originOf);
    servers.removeDuplicates();
    // The user has named that one, in opening the workspace.
    servers.removeAll(originOf(meantPath(path)));
    if (!servers.isEmpty() && !QSettings().value(trustKey).toStringList().contains(trustMark(path, paths)))
        return servers;
    admitWorkspace(workspace);
    return {};
}

void admitWorkspace(const Workspace& workspace)
{
    // One that is refused says so when it is read.
    for (const QString& path : remotePathsOf(workspace))
        std::ignore = attempt([&] { remote::admit(path); });
}

void trustWorkspace(const QString& path, const Workspace& workspace)
{
    constexpr qsizetype mostRemembered = 500;
    const QStringList paths = remotePathsOf(workspace);
    if (paths.isEmpty())
        return;
    QSettings settings;
    QStringList marks = QStringList(trustMark(path, paths)) + settings.value(trustKey).toStringList();
    marks.removeDuplicates();
    settings.setValue(trustKey, marks.mid(0, mostRemembered));
}

Error untrustedWorkspace(const QString& path, const QStringList& servers)
{
    return Error(Text::tr("it would connect to %1, and you did not save it yourself; --connect allows that")
                     .arg(servers.join(", ")),
                 path);
}

Field connectFlag(bool& isAllowed)
{
    return flag("connect", isAllowed, Text::tr("Let a workspace from someone else connect to its servers"));
}

} // namespace tensorscope
