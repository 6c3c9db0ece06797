#include "app/window/Documents.h"

#include "app/dialogs/RawDialog.h"
#include "app/dialogs/RemoteDialog.h"
#include "app/files/WorkspaceFile.h"
#include "app/files/WorkspaceTrust.h"
#include "app/window/LastSession.h"
#include "readers/Registry.h"
#include "readers/containers/remote/Access.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>

namespace tensorscope {
namespace {

QString fileFilters()
{
    QStringList filters{Text::tr("All files (*)"), Text::tr("Tensorscope workspace (*.tscope)")};
    for (const Format& format : listedFormats()) {
        if (!format.globs.isEmpty())
            filters << QString("%1 (%2)").arg(format.name, format.globs.join(' '));
    }
    return filters.join(";;");
}

} // namespace

QStringList localPathsOf(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

QString dataFolder(const QString& name)
{
    const QDir program(QApplication::applicationDirPath());
    const QString installed = program.filePath("../share/tensorscope/" + name);
    for (const QString& place : {installed, program.filePath(name), program.filePath("../" + name)}) {
        if (QDir(place).exists())
            return QDir(place).canonicalPath();
    }
    return QDir::cleanPath(installed);
}

QString demoFolder()
{
    return dataFolder("demo");
}

Documents::Documents(Workbench& bench, QWidget* window)
    : QObject(window)
    , m_bench(bench)
    , m_window(window)
{
}

void Documents::remember(const QString& path)
{
    m_bench.preferences.addRecent(sourceSpecFor(path).path);
    emit changed();
}

QString Documents::startFolder() const
{
    const QStringList& recent = m_bench.preferences.recent;
    const auto local = std::ranges::find_if_not(recent, isRemotePath);
    return local == recent.end() ? QString() : folderOf(*local);
}

void Documents::open(const QStringList& typed, const std::optional<QString>& page,
                     const std::optional<RawLayout>& raw)
{
    QStringList paths;
    const auto admitted =
        attempt([&] { std::ranges::transform(typed, std::back_inserter(paths), remote::admit); });
    if (!admitted)
        return emit failed(admitted.error());
    const auto workspace = std::ranges::find_if(paths, isWorkspacePath);
    if (workspace != paths.end()) {
        QStringList others = paths;
        others.removeIf(isWorkspacePath);
        return resolveUnsavedChanges(
            [=, this, path = sourceSpecFor(*workspace).path] { openWorkspace(path, others, page); });
    }
    m_bench.opener.open(paths, page, raw);
    for (const QString& path : paths) {
        if (path != demoFolder())
            remember(path);
    }
}

void Documents::openWorkspace(const QString& path, const QStringList& others,
                              const std::optional<QString>& page)
{
    struct Read {
        Workspace workspace;
        std::vector<Error> unknownKeys;
        QStringList untrustedServers;
    };
    const auto read = [path](const Task&) {
        Read result;
        result.workspace = readWorkspace(path, &result.unknownKeys);
        result.untrustedServers = admitIfTrusted(path, result.workspace);
        return result;
    };
    const auto show = [=, this](const Read& result) {
        Workspace workspace = result.workspace;
        admitWorkspace(workspace);
        workspace.page = page.value_or(workspace.page);
        for (const QString& other : others)
            workspace.openSource(other);
        m_bench.opener.forget();
        m_bench.session.reset(std::move(workspace));
        // Neither one on a server nor the last session is a file for the user to save again.
        const bool isLastSession = path == absolutePath(LastSession::path());
        markSaved(isRemotePath(path) || isLastSession ? QString() : path, m_bench.session.workspace());
        if (isLastSession)
            emit changed();
        else
            remember(path);
        for (const Error& key : result.unknownKeys)
            emit warned(key.naming(path));
    };
    m_openJob.start(read, [=, this](const Result<Read>& result) {
        if (!result)
            return emit failed(result.error());
        if (result->untrustedServers.isEmpty() || m_connecting == Connecting::Allow)
            return show(*result);
        if (m_connecting == Connecting::Refuse)
            return emit failed(untrustedWorkspace(path, result->untrustedServers));
        askToConnect(path, result->untrustedServers, [=, this] {
            const auto trust = [=](const Task&) {
                trustWorkspace(path, result->workspace);
                return *result;
            };
            m_openJob.start(trust, [=](const Result<Read>&) { show(*result); });
        });
    });
}

void Documents::askToConnect(const QString& path, const QStringList& servers,
                             const std::function<void()>& proceed)
{
    const QString question = tr("%1 reads from these servers, with your own keys:\n\n%2\n\nConnect to them?")
                                 .arg(fileNameOf(path), servers.join('\n'));
    auto* box = new QMessageBox(QMessageBox::NoIcon, tr("Remote Sources"), question,
                                QMessageBox::Yes | QMessageBox::Cancel, m_window);
    box->setObjectName("connect");
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->button(QMessageBox::Yes)->setText(tr("Connect"));
    box->setDefaultButton(QMessageBox::Cancel);
    connect(box, &QDialog::finished, this, [proceed](int button) {
        if (button == QMessageBox::Yes)
            proceed();
    });
    box->open();
}

void Documents::reload()
{
    remote::retryNow();
    m_bench.loader.reload();
}

void Documents::reopenLastSession()
{
    open({LastSession::path()});
}

void Documents::openDemo()
{
    open({demoFolder()});
}

void Documents::paste()
{
    const QMimeData* clipboard = QApplication::clipboard()->mimeData();
    QStringList paths = clipboard ? localPathsOf(*clipboard) : QStringList();
    const QString text = clipboard ? clipboard->text() : QString();
    if (paths.isEmpty() && isAbsolutePath(text) && !text.trimmed().contains('\n'))
        paths << text.trimmed();

    if (!paths.isEmpty())
        open(paths);
    else if (!text.trimmed().isEmpty())
        m_bench.opener.openText(text);
    else
        m_bench.context.showMessage(tr("The clipboard holds no text or file"));
}

void Documents::closeAll()
{
    resolveUnsavedChanges([this] {
        m_bench.session.edit([](Workspace& workspace) { workspace = {}; });
        markSaved({}, {});
        emit changed();
    });
}

void Documents::markSaved(const QString& path, const Workspace& saved)
{
    m_workspacePath = path;
    m_hasSaveFailed = false;
    m_bench.session.markSaved(saved);
}

bool Documents::hasUnsavedChanges() const
{
    return m_saveJob.isRunning() || m_hasSaveFailed
        || (!m_workspacePath.isEmpty() && m_bench.session.isModified());
}

void Documents::resolveUnsavedChanges(const std::function<void()>& proceed)
{
    if (m_saveJob.isRunning()) {
        m_afterSave = proceed;
        return;
    }
    if (!hasUnsavedChanges())
        return proceed();
    if (const auto* asked = m_window->findChild<QMessageBox*>("unsaved"); asked && asked->isVisible())
        return;

    const QString question = m_hasSaveFailed
                               ? tr("The workspace could not be saved. Save it somewhere else?")
                               : tr("Save the changes to %1?").arg(m_workspacePath.section('/', -1));
    auto* box = new QMessageBox(QMessageBox::NoIcon, tr("Unsaved Workspace"), question,
                                QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, m_window);
    box->setObjectName("unsaved");
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->button(QMessageBox::Save)->setText(m_hasSaveFailed ? tr("Save As…") : tr("Save"));
    box->button(QMessageBox::Discard)->setText(tr("Don't Save"));
    box->setDefaultButton(QMessageBox::Save);
    const auto answer = [this, proceed](int button) {
        if (button == QMessageBox::Discard) {
            markSaved(m_workspacePath, m_bench.session.workspace());
            proceed();
        } else if (button == QMessageBox::Save) {
            m_hasSaveFailed ? saveAs() : save();
            m_afterSave = m_saveJob.isRunning() ? proceed : nullptr;
        }
    };
    // Queued, so that the box has gone before another dialog opens or the window closes.
    connect(box, &QDialog::finished, this, answer, Qt::QueuedConnection);
    box->open();
}

void Documents::chooseFiles()
{
    open(QFileDialog::getOpenFileNames(m_window, tr("Open"), startFolder(), fileFilters()));
}

void Documents::chooseFolder()
{
    const QString folder = QFileDialog::getExistingDirectory(m_window, tr("Open Folder"), startFolder());
    if (!folder.isEmpty())
        open({folder});
}

void Documents::chooseRemote()
{
    auto* dialog = new RemoteDialog(m_bench.activity, m_bench.preferences.recent, m_window);
    connect(dialog, &RemoteDialog::chosen, this, [this](const QString& path) { open({path}); });
    dialog->open();
}

void Documents::save()
{
    if (m_workspacePath.isEmpty())
        saveAs();
    else
        saveTo(m_workspacePath);
}

void Documents::saveAs()
{
    QFileDialog dialog(m_window, tr("Save Workspace"), startFolder(), tr("Tensorscope workspace (*.tscope)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("tscope");
    dialog.selectFile(m_workspacePath.isEmpty() ? "workspace.tscope" : m_workspacePath);
    if (dialog.exec() != QDialog::Accepted)
        return;
    // The dialog adds no suffix to a name with a dot, and so has not asked about the file that is meant.
    const QString typed = dialog.selectedFiles().front();
    const QString path = isWorkspacePath(typed) ? typed : typed + ".tscope";
    const QString question = tr("%1 exists already. Replace it?").arg(fileNameOf(path));
    if (path == typed || !pathExists(path)
        || QMessageBox::question(m_window, tr("Save Workspace"), question) == QMessageBox::Yes)
        saveTo(path);
}

void Documents::saveTo(const QString& path)
{
    const auto write = [path, workspace = m_bench.session.workspace(),
                        snapshot = m_bench.store.snapshot()](const Task&) {
        writeWorkspace(path, workspace, snapshot);
        return workspace;
    };
    m_saveJob.start(write, [this, path](const Result<Workspace>& saved) {
        if (saved) {
            markSaved(path, *saved);
            remember(path);
            m_bench.context.showMessage(tr("Saved %1").arg(path));
        } else {
            m_hasSaveFailed = true;
            emit failed(saved.error());
        }
        if (const std::function<void()> proceed = std::exchange(m_afterSave, {}))
            resolveUnsavedChanges(proceed);
    });
}

void Documents::relink(const SourceSpec& source)
{
    // A missing path does not say whether it was a file or a folder, so the dialog must take either.
    class EitherDialog : public QFileDialog {
    public:
        using QFileDialog::QFileDialog;
        void accept() override { QDialog::accept(); } // NOLINT(bugprone-parent-virtual-call)
    };
    auto* dialog = new EitherDialog(m_window, tr("Locate %1").arg(source.name), startFolder());
    dialog->setOption(QFileDialog::DontUseNativeDialog);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setLabelText(QFileDialog::Accept, tr("Use This"));
    connect(dialog, &QDialog::accepted, this, [this, dialog, source] {
        SourceSpec moved = source;
        moved.path = dialog->selectedFiles().value(0, dialog->directory().absolutePath());
        m_bench.opener.replace(moved);
    });
    dialog->open();
}

void Documents::chooseRawLayout(const SourceSpec& source)
{
    auto* dialog = new RawDialog(m_bench.activity, source, m_window);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { m_bench.opener.replace(dialog->source()); });
    dialog->open();
}

} // namespace tensorscope
