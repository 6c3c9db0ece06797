#include "app/window/Documents.h"

#include "app/dialogs/RawDialog.h"
#include "app/window/WorkspaceFile.h"
#include "readers/Registry.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMimeData>

namespace tensorscope {
namespace {

QString fileFilters()
{
    QStringList filters{Text::tr("All files (*)"), Text::tr("Tensorscope workspace (*.tscope)")};
    for (const Format& format : formats()) {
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

QString demoFolder()
{
    const QDir program(QApplication::applicationDirPath());
    for (const char* place : {"demo", "../demo", "../share/tensorscope/demo"}) {
        if (program.exists(QString(place) + "/summaries"))
            return QDir(program.filePath(place)).canonicalPath();
    }
    return QDir::cleanPath(program.filePath("../share/tensorscope/demo"));
}

Documents::Documents(Workbench& bench, QWidget* window)
    : QObject(window)
    , m_bench(bench)
    , m_window(window)
    , m_openJob(bench.activity, tr("Opening the workspace"))
    , m_saveJob(bench.activity, tr("Saving the workspace"))
{
}

void Documents::remember(const QString& path)
{
    m_bench.preferences.addRecent(sourceSpecFor(path).path);
    emit changed();
}

QString Documents::startFolder() const
{
    return m_bench.preferences.recent.value(0).section('/', 0, -2);
}

void Documents::open(const QStringList& paths, std::optional<PageId> page,
                     const std::optional<RawLayout>& raw)
{
    const auto workspace = std::ranges::find_if(paths, isWorkspacePath);
    if (workspace != paths.end()) {
        QStringList others = paths;
        others.removeIf(isWorkspacePath);
        return openWorkspace(sourceSpecFor(*workspace).path, others, page);
    }
    m_bench.opener.open(paths, page, raw);
    for (const QString& path : paths) {
        if (path != demoFolder())
            remember(path);
    }
}

void Documents::openWorkspace(const QString& path, const QStringList& others, std::optional<PageId> page)
{
    m_openJob.start([path](const Task&) { return readWorkspace(path); },
                    [=, this](Result<Workspace> workspace) {
                        if (!workspace)
                            return emit failed(workspace.error());
                        workspace->page = page.value_or(workspace->page);
                        for (const QString& other : others)
                            workspace->openSource(other);
                        m_bench.opener.forget();
                        m_bench.session.reset(std::move(*workspace));
                        m_workspacePath = path;
                        remember(path);
                    });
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
    if (paths.isEmpty() && text.startsWith('/') && !text.trimmed().contains('\n'))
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
    m_bench.session.edit([](Workspace& workspace) { workspace = {}; });
    m_workspacePath.clear();
    emit changed();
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
    const QString path = dialog.selectedFiles().front();
    saveTo(isWorkspacePath(path) ? path : path + ".tscope");
}

void Documents::saveTo(const QString& path)
{
    const auto write = [path, workspace = m_bench.session.workspace(),
                        snapshot = m_bench.store.snapshot()](const Task&) {
        writeWorkspace(path, workspace, snapshot);
        return path;
    };
    m_saveJob.start(write, [this](const Result<QString>& saved) {
        if (!saved)
            return emit failed(saved.error());
        m_workspacePath = *saved;
        remember(*saved);
        m_bench.context.showMessage(tr("Saved %1").arg(*saved));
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
