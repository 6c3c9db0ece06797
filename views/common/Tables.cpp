#include "views/common/Tables.h"

#include "views/common/Widgets.h"

namespace tensorscope {
namespace {

class TextTableModel : public TableModel {
public:
    explicit TextTableModel(QStringList headings)
        : m_headings(std::move(headings))
    {
        setRows(0, {});
    }

    void setRows(std::size_t count, TextTable::CellText text)
    {
        change(count, m_headings.size(), false, [&] { m_text = std::move(text); });
    }

    QVariant headerData(int section, Qt::Orientation, int role) const override
    {
        return role == Qt::DisplayRole ? m_headings.value(section) : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        constexpr qsizetype longestShown = 2000;
        if (role != Qt::DisplayRole && role != Qt::ToolTipRole && role != Qt::UserRole)
            return {};
        const QString text = m_text(index.row(), index.column());
        if (role == Qt::DisplayRole)
            return text.left(longestShown).simplified();
        return role == Qt::ToolTipRole ? plainTip(text) : text;
    }

private:
    QStringList m_headings;
    TextTable::CellText m_text;
};

} // namespace

void hideSelectionFrom(QHeaderView& header)
{
    header.setSelectionModel(new QItemSelectionModel(header.model(), &header));
}

void setUpTable(QTableView& table, const QString& name, QAbstractItemModel* model, int rowHeight)
{
    table.setAccessibleName(name);
    table.setModel(model);
    table.setFrameShape(QFrame::NoFrame);
    table.setWordWrap(false);
    table.verticalHeader()->setMinimumSectionSize(rowHeight);
    table.verticalHeader()->setDefaultSectionSize(rowHeight);
    hideSelectionFrom(*table.horizontalHeader());
    hideSelectionFrom(*table.verticalHeader());
}

bool TableModel::change(std::size_t rows, std::size_t columns, bool keepsRows,
                        const std::function<void()>& apply)
{
    const bool resets = !keepsRows || int(rows) != m_rows || int(columns) != m_columns;
    if (resets)
        beginResetModel();
    m_rows = int(rows);
    m_columns = int(columns);
    apply();
    if (resets)
        endResetModel();
    return resets;
}

void TableModel::announce()
{
    if (m_rows > 0 && m_columns > 0)
        emit dataChanged(index(0, 0), index(m_rows - 1, m_columns - 1));
}

RowTreeView::RowTreeView(const QString& name, QAbstractItemModel* model)
{
    model->setParent(this);
    QTreeView::setModel(model);
    setAccessibleName(name);
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setTextElideMode(Qt::ElideMiddle);
    hideSelectionFrom(*header());
}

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

TextTable::TextTable(const QString& name, const QStringList& headings)
    : RowTreeView(name, new TextTableModel(headings))
{
    setRootIsDecorated(false);
}

void TextTable::setRows(std::size_t count, CellText text)
{
    static_cast<TextTableModel*>(model())->setRows(count, std::move(text));
}

} // namespace tensorscope
