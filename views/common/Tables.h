#pragma once

#include <QHeaderView>
#include <QTableView>
#include <QTreeView>

#include <functional>

namespace tensorscope {

/// Left to itself, a header looks at every selected row whenever it paints. Call this after setModel().
void hideSelectionFrom(QHeaderView& header);

/// Gives a table its model and the look that all of them share. `name` is for screen readers and tests.
void setUpTable(QTableView& table, const QString& name, QAbstractItemModel* model, int rowHeight = 24);

/// It keeps the counts of a flat table, which leaves a subclass only its cells and headings.
class TableModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    int rowCount(const QModelIndex& parent = {}) const final { return parent.isValid() ? 0 : m_rows; }
    int columnCount(const QModelIndex& parent = {}) const final { return parent.isValid() ? 0 : m_columns; }

protected:
    /// Makes a change that gives the table this size, and gives whether that took a reset. With `keepsRows`
    /// and the same size it does not: views keep their selection, and need only announce().
    bool change(std::size_t rows, std::size_t columns, bool keepsRows, const std::function<void()>& apply);
    /// Any cell may have changed.
    void announce();

private:
    int m_rows = 0;
    int m_columns = 0;
};

/// A tree of whole rows, which may be very many.
class RowTreeView : public QTreeView {
public:
    /// It takes the model.
    RowTreeView(const QString& name, QAbstractItemModel* model);

    /// One range for each open parent. QTreeView makes a new range for every row that it passes.
    void selectAll() override;

private:
    void addShownRows(const QModelIndex& parent, QItemSelection& selection) const;
};

/// A list of rows whose cells are plain text, which is asked for only while it is in view.
class TextTable : public RowTreeView {
public:
    using CellText = std::function<QString(int row, int column)>;

    TextTable(const QString& name, const QStringList& headings);
    void setRows(std::size_t count, CellText text);
    /// In full.
    QString textAt(const QModelIndex& index) const { return index.data(Qt::UserRole).toString(); }
};

} // namespace tensorscope
