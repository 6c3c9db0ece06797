#pragma once

#include <QTreeView>

namespace tensorscope {

/// A tree of whole rows, which may be very many.
class RowTreeView : public QTreeView {
public:
    using QTreeView::QTreeView;

    /// One range for each open parent. QTreeView makes a new range for every row that it passes.
    void selectAll() override;

private:
    void addShownRows(const QModelIndex& parent, QItemSelection& selection) const;
};

} // namespace tensorscope
