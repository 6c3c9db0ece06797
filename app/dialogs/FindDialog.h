#pragma once

#include "app/tree/TreeItems.h"
#include "model/core/LatestJob.h"
#include "views/common/ViewContext.h"
#include "views/common/Widgets.h"

#include <QDialog>
#include <QTreeWidget>

class QMainWindow;

namespace tensorscope {

/// One box that finds runs, tags, checkpoints, tensors and menu commands, and goes to them.
class FindDialog : public QDialog {
    Q_OBJECT

public:
    FindDialog(ViewContext& context, QMainWindow* window);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void search();
    void list(std::vector<TreeItem> found);
    void go();

    ViewContext& m_context;
    QMainWindow* m_window;
    QLineEdit* m_box = filterBox(tr("Find a run, tag, tensor or command"));
    QTreeWidget* m_list = new QTreeWidget;
    LatestJob m_job{m_context.activity, tr("Searching")};
    std::vector<std::function<void()>> m_targets;
    bool m_goesWhenFound = false;
};

} // namespace tensorscope
