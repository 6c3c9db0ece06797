#include "views/common/RowTreeView.h"

namespace tensorscope {

void RowTreeView::selectAll()
{
    QItemSelection selection;
    addShownRows({}, selection);
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

void RowTreeView::addShownRows(const QModelIndex& parent, QItemSelection& selection) const
{
    const QAbstractItemModel& rows = *model();
    const int count = rows.rowCount(parent);
    if (count == 0)
        return;
    selection.select(rows.index(0, 0, parent), rows.index(count - 1, rows.columnCount(parent) - 1, parent));
    for (int row = 0; row < count; ++row) {
        if (const QModelIndex child = rows.index(row, 0, parent); isExpanded(child))
            addShownRows(child, selection);
    }
}

} // namespace tensorscope
