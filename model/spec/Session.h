#pragma once

#include "model/spec/Workspace.h"

#include <QElapsedTimer>
#include <QObject>

namespace tensorscope {

/// The workspace that a window shows, and its history. Widgets change it here and redraw when it changes.
class Session : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(Workspace&)>;

    const Workspace& workspace() const { return m_workspace; }

    /// A change by the user. Quick repeats of one kind, as in a drag, are undone together.
    void edit(const Change& change);
    /// A change that follows from the data, and is no step to undo.
    void amend(const Change& change);
    /// Starts afresh, with no history.
    void reset(Workspace workspace);

    template <class Spec, class EditSpec>
    void editSpec(EditSpec editOne)
    {
        edit([&](Workspace& workspace) {
            Spec spec = workspace.spec<Spec>();
            editOne(spec);
            workspace.setSpec(spec);
        });
    }

    /// Whether the user has changed it since reset(), or since it was as markSaved() said.
    bool isModified() const;
    void markSaved(Workspace saved);

    bool canUndo() const { return !m_past.empty(); }
    bool canRedo() const { return !m_future.empty(); }
    void undo();
    void redo();

signals:
    void changed();

private:
    void travel(std::vector<Workspace>& from, std::vector<Workspace>& to);

    Workspace m_workspace;
    Workspace m_saved;
    std::vector<Workspace> m_past;
    std::vector<Workspace> m_future;
    QStringList m_lastChanged;
    QElapsedTimer m_sinceLastEdit;
};

} // namespace tensorscope
