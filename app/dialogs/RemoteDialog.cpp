#include "app/dialogs/RemoteDialog.h"

#include "readers/containers/remote/Access.h"
#include "readers/containers/remote/Remotes.h"
#include "readers/containers/remote/sftp/SshCommand.h"
#include "views/common/Widgets.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QListView>
#include <QStringListModel>

namespace tensorscope {
namespace {

const QString upRow = "../";

struct Browsed {
    /// Empty for a file.
    QString folder;
    QStringList rows;
    QString note;
};

Browsed browse(const QString& path)
{
    const Location place = locationOf(path);
    place.lookAgain();
    const std::optional<FileStamp> stamp = place.status();
    if (!stamp)
        throw systemError(path, ENOENT);
    if (!stamp->isFolder)
        return {};
    FolderListing listing = place.list([](const FolderEntry& entry) { return !entry.name.startsWith('.'); });
    const auto isFolder = [](const FolderEntry& entry) { return entry.kind == FolderEntry::Kind::Folder; };
    std::ranges::stable_partition(listing.entries, isFolder);
    // Above the home folder, it goes on by its real name.
    Browsed browsed{path == originOf(path) + "/~" ? place.resolved().path() : path, {upRow}};
    for (const FolderEntry& entry : listing.entries)
        browsed.rows << (isFolder(entry) ? entry.name + '/' : entry.name);
    browsed.note = listing.problem ? sentence(*listing.problem)
                                   : RemoteDialog::tr("Open takes the selected item, or else this folder.");
    return browsed;
}

} // namespace

RemoteDialog::RemoteDialog(Activity& activity, const QStringList& recent, QWidget* parent)
    : QDialog(parent)
    , m_address(new QLineEdit)
    , m_list(new QListView)
    , m_rows(new QStringListModel(this))
    , m_note(mutedLabel())
    , m_job(activity, tr("Connecting"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Open Remote"));
    m_address->setAccessibleName(tr("Address"));
    m_address->setPlaceholderText(tr("host:path, s3://bucket/prefix or https://…"));
    connect(m_address, &QLineEdit::textEdited, m_list, &QListView::clearSelection);
    m_list->setAccessibleName(tr("Places"));
    m_list->setModel(m_rows);
    m_list->setUniformItemSizes(true);
    m_list->setLayoutMode(QListView::Batched);
    m_list->setEditTriggers(QListView::NoEditTriggers);
    connect(m_list, &QListView::doubleClicked, this, [this](const QModelIndex& index) { go(pathAt(index)); });
    m_note->setWordWrap(true);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        const QModelIndex selected = m_list->selectionModel()->selectedIndexes().value(0);
        // A whole home folder is hardly what is meant by a host.
        if (selected.isValid() && (selected.data() == upRow || selected.data().toString().endsWith(':')))
            go(pathAt(selected));
        else if (const auto path = selected.isValid() ? pathAt(selected) : typedPath())
            choose(*path);
    });
    setLayout(vbox({m_address, {m_list, 1}, m_note, buttons}, {16, 16, 16, 14}, 10));
    resize(560, 440);

    std::ranges::copy_if(recent, std::back_inserter(m_places), isRemotePath);
    const auto readHosts = [](const Task&) {
        return remote::configuredHosts(QDir::homePath() + "/.ssh/config");
    };
    m_job.start(readHosts, [this](const Result<QStringList>& hosts) {
        for (const QString& host : hosts.value_or(QStringList()))
            m_places << host + ':';
        go({});
    });
}

void RemoteDialog::keyPressEvent(QKeyEvent* event)
{
    const bool isReturn = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (!isReturn)
        QDialog::keyPressEvent(event);
    else if (m_list->hasFocus() && m_list->currentIndex().isValid())
        go(pathAt(m_list->currentIndex()));
    else if (const std::optional<QString> path = typedPath())
        go(*path);
}

std::optional<QString> RemoteDialog::typedPath()
{
    const QString typed = m_address->text().trimmed();
    const bool isHost = !typed.isEmpty() && !typed.contains(':') && !typed.contains('/');
    const Result<QString> path =
        attempt([&] { return meantPath(remote::admit(isHost ? typed + ':' : typed)); });
    if (path && isRemotePath(*path))
        return *path;
    m_note->setText(path ? tr("Type host:path, s3://bucket/prefix or https://…") : sentence(path.error()));
    return std::nullopt;
}

QString RemoteDialog::pathAt(const QModelIndex& index) const
{
    const QString row = index.data().toString();
    if (m_folder.isEmpty())
        return meantPath(remote::admit(row));
    if (row == upRow)
        return folderOf(m_folder) == m_folder ? QString() : folderOf(m_folder);
    return cleanPath(childPath(m_folder, row));
}

void RemoteDialog::go(const QString& path)
{
    if (path.isEmpty()) {
        m_job.cancel();
        return showList({}, m_places,
                        m_places.isEmpty() ? tr("Type an address, and press Return to browse it.")
                                           : tr("Double-click a host to browse it, or type an address."));
    }
    m_note->setText(tr("Asking %1…").arg(originOf(path)));
    m_job.start([path](const Task&) { return browse(path); },
                [this, path](const Result<Browsed>& browsed) {
                    if (!browsed)
                        m_note->setText(sentence(browsed.error()));
                    else if (browsed->folder.isEmpty())
                        choose(path);
                    else
                        showList(browsed->folder, browsed->rows, browsed->note);
                });
}

void RemoteDialog::choose(const QString& path)
{
    accept();
    emit chosen(path);
}

void RemoteDialog::showList(const QString& folder, const QStringList& rows, const QString& note)
{
    if (folder != m_folder || !folder.isEmpty())
        m_address->setText(folder);
    m_folder = folder;
    m_rows->setStringList(rows);
    m_note->setText(note);
}

} // namespace tensorscope
