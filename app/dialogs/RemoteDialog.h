#pragma once

#include "model/core/LatestJob.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QListView;
class QStringListModel;

namespace tensorscope {

/// Takes a remote address, offers the hosts of the ssh config, and browses folders. It connects only when an
/// address is chosen or entered.
class RemoteDialog : public QDialog {
    Q_OBJECT

public:
    RemoteDialog(Activity& activity, const QStringList& recent, QWidget* parent);

signals:
    void chosen(const QString& path);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Nothing, with the reason shown, if what is typed is no remote path.
    std::optional<QString> typedPath();
    QString pathAt(const QModelIndex& index) const;
    /// Lists a folder, and chooses anything else.
    void go(const QString& path);
    void choose(const QString& path);
    void showList(const QString& folder, const QStringList& rows, const QString& note);

    QLineEdit* m_address;
    QListView* m_list;
    QStringListModel* m_rows;
    QLabel* m_note;
    QStringList m_places;
    /// Empty while the list shows the hosts.
    QString m_folder;
    LatestJob m_job;
};

} // namespace tensorscope
