#include "app/window/LastSession.h"

#include "app/files/WorkspaceFile.h"
#include "model/core/Paths.h"
#include "model/run/SourceLabels.h"

#include <QDir>
#include <QStandardPaths>

namespace tensorscope {

LastSession::LastSession(Workbench& bench, Documents& documents)
    : m_bench(bench)
{
    m_soon.setSingleShot(true);
    connect(&m_soon, &QTimer::timeout, this, [this] { m_job.start(saving(), [](const Result<bool>&) {}); });
    connect(&documents, &Documents::changed, this, [this] { m_soon.start(0); });
    connect(&bench.session, &Session::changed, this, [this] {
        if (!m_soon.isActive())
            m_soon.start(2000);
    });
}

LastSession::~LastSession()
{
    m_job.cancel();
    saving()({});
}

QString LastSession::path()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)
         + "/tensorscope/session/last.tscope";
}

std::function<bool(const Task&)> LastSession::saving()
{
    Workspace workspace = m_bench.session.workspace();
    for (const SourceSpec& source : m_bench.session.workspace().sources) {
        if (source.path.isEmpty())
            workspace.closeSource(source.name);
    }
    if (!workspace.sources.empty())
        m_bench.preferences.lastSession = sourceLabels(workspace.sources).mid(0, 4).join(", ");
    return [workspace, preferences = m_bench.preferences, writing = m_writing](const Task& task) {
        const std::scoped_lock lock(*writing);
        task.throwIfStopped();
        preferences.save();
        const QString folder = folderOf(path());
        // A home that cannot be written costs only the offer.
        return !workspace.sources.empty() && QDir().mkpath(folder)
            && QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner)
            && attempt([&] { writeWorkspace(path(), workspace, {}); });
    };
}

} // namespace tensorscope
