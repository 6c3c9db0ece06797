#pragma once

#include "app/tree/SourceTreeModel.h"
#include "views/common/Widgets.h"

#include <QWidget>

class QTreeView;

namespace tensorscope {

/// The open sources, with a filter. Choosing a row selects it in the workspace, and turns to a page that
/// shows it.
class SourceTree : public QWidget {
    Q_OBJECT

public:
    explicit SourceTree(ViewContext& context);

signals:
    void openAsked(const QString& path);
    void relinkAsked(const tensorscope::SourceSpec& source);
    void rawLayoutAsked(const tensorscope::SourceSpec& source);

private:
    void choose(const QModelIndex& index);
    void markSelection();
    void expandNewRows(const QModelIndex& parent, int first, int last);
    void expandMatches(const QModelIndex& parent);
    void fillMenu(QMenu& menu, QPoint position);
    void addCheckpointActions(QMenu& menu, const TreeItem& item);
    void addSourceActions(QMenu& menu, const Source& source);

    ViewContext& m_context;
    SourceTreeModel* m_model = new SourceTreeModel(m_context, this);
    QLineEdit* m_filter = filterBox(tr("Filter runs, tags and tensors"));
    QTreeView* m_view;
    /// What the workspace had selected when a row was last chosen or marked.
    TensorAddress m_marked;
};

/// Selects a tag, tensor or part, and turns to a page that shows it.
void reveal(Workspace& workspace, const Snapshot& snapshot, const TreeItem& item);

} // namespace tensorscope
