#pragma once

#include "app/workbench/Workbench.h"

class QMimeData;
class QWidget;

namespace tensorscope {

/// Every way in which files enter or leave a window: open, drop, paste, relink, and saving the workspace.
class Documents : public QObject {
    Q_OBJECT

public:
    /// What is done about a workspace from someone else that has remote sources.
    enum class Connecting { Ask, Allow, Refuse };

    Documents(Workbench& bench, QWidget* window);
    void setConnecting(Connecting connecting) { m_connecting = connecting; }
    /// Reads all sources again, and connects at once where a connection has failed.
    void reload();

    /// A workspace among the paths replaces what is open; the others are added to it.
    void open(const QStringList& typed, const std::optional<QString>& page = {},
              const std::optional<RawLayout>& raw = {});
    void reopenLastSession();
    void openDemo();
    void paste();
    void closeAll();
    void saveTo(const QString& path);

    /// Whether the workspace differs from its file, is being saved, or could not be saved. One that was never
    /// meant for a file is only a look at some files, and has nothing to lose.
    bool hasUnsavedChanges() const;
    /// Calls `proceed` once those are saved, or the user has given them up; never if the user cancels.
    void resolveUnsavedChanges(const std::function<void()>& proceed);

    /// These ask the user first.
    void chooseFiles();
    void chooseFolder();
    void chooseRemote();
    void save();
    void saveAs();
    void relink(const SourceSpec& source);
    void chooseRawLayout(const SourceSpec& source);

    /// Empty until the workspace has been opened from a file, or saved to one.
    const QString& workspacePath() const { return m_workspacePath; }

signals:
    void failed(const tensorscope::Error& error);
    /// It was opened, but not all of it was understood.
    void warned(const tensorscope::Error& problem);
    /// The workspace's path, or the list of recent items.
    void changed();

private:
    void openWorkspace(const QString& path, const QStringList& others, const std::optional<QString>& page);
    void askToConnect(const QString& path, const QStringList& servers, const std::function<void()>& proceed);
    void markSaved(const QString& path, const Workspace& saved);
    void remember(const QString& path);
    QString startFolder() const;

    Workbench& m_bench;
    QWidget* m_window;
    LatestJob m_openJob{m_bench.activity, tr("Opening the workspace")};
    LatestJob m_saveJob{m_bench.activity, tr("Saving the workspace")};
    Connecting m_connecting = Connecting::Ask;
    QString m_workspacePath;
    bool m_hasSaveFailed = false;
    /// What waits for the save that is under way.
    std::function<void()> m_afterSave;
};

/// The files and folders among what was dropped or copied.
QStringList localPathsOf(const QMimeData& data);

/// A folder of ours, such as `manual`: where the build linked it, else beside the installed program.
QString dataFolder(const QString& name);
QString demoFolder();

} // namespace tensorscope
