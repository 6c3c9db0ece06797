#include "views/pages/curves/RunTableView.h"

#include "model/core/Numbers.h"
#include "views/common/Elision.h"
#include "views/common/Tables.h"
#include "views/common/Theme.h"
#include "views/common/Widgets.h"

#include <QHeaderView>
#include <QScopedValueRollback>

namespace tensorscope {

class RunTableModel : public TableModel {
public:
    explicit RunTableModel(QWidget* view)
        : TableModel(view)
        , m_view(view)
    {
        setTable({});
    }

    const RunTable& table() const { return m_table; }

    /// Gives whether its columns or its number of rows have changed.
    bool setTable(RunTable table)
    {
        const bool isReshaped =
            change(table.rows.size(), 1 + table.headings.size(), table.headings == m_table.headings, [&] {
                m_table = std::move(table);
                arrange();
            });
        announce();
        return isReshaped;
    }

    void sort(int column, Qt::SortOrder order) override
    {
        m_sortHeading.reset();
        if (column > 0 && column < columnCount())
            m_sortHeading = m_table.headings[column - 1];
        m_isDescending = order == Qt::DescendingOrder;
        arrange();
        announce();
    }

    /// The sorted column keeps its meaning when others come and go.
    int sortColumn() const
    {
        const auto found = std::ranges::find(m_table.headings, m_sortHeading);
        return found == m_table.headings.end() ? 0 : 1 + int(found - m_table.headings.begin());
    }

    QString exactTextAt(int row, int column) const
    {
        return column == 0 ? m_table.rows[row].run.label : m_table.rows[row].cells[column - 1].text;
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        const RunTable::Row& row = m_table.rows[index.row()];
        if (index.column() == 0 && role == Qt::DecorationRole)
            return Theme::of(m_view).runColor(row.run.color);
        if (index.column() == 0 && role == namesRole)
            return QVariant::fromValue(&m_table.runLabels);
        const RunTable::Cell cell =
            index.column() == 0 ? RunTable::Cell{row.run.label} : row.cells[index.column() - 1];
        if (role == Qt::DisplayRole)
            return cell.step ? roundedText(*cell.number, 5) : cell.text.left(index.column() == 0 ? -1 : 200);
        if (role == Qt::ToolTipRole)
            return plainTip(cell.step ? Text::tr("%1 at %2").arg(cell.text, stepText(cell.step)) : cell.text);
        if (role == Qt::TextAlignmentRole)
            return alignmentOf(index.column());
        return {};
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (orientation != Qt::Horizontal || section >= columnCount())
            return {};
        const QString text = section == 0 ? Text::tr("Run") : m_table.headings[section - 1].text();
        if (role == Qt::TextAlignmentRole)
            return alignmentOf(section);
        if (role == Qt::ToolTipRole)
            return plainTip(text);
        return role == Qt::DisplayRole ? text : QVariant();
    }

private:
    static int alignmentOf(int column)
    {
        return int(Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
    }

    void arrange()
    {
        const int column = sortColumn();
        std::ranges::stable_sort(m_table.rows, [&](const RunTable::Row& left, const RunTable::Row& right) {
            return column == 0 ? comesBefore({left.run.label}, {right.run.label}, m_isDescending)
                               : comesBefore(left.cells[column - 1], right.cells[column - 1], m_isDescending);
        });
    }

    const QWidget* m_view;
    RunTable m_table;
    std::optional<RunTable::Heading> m_sortHeading;
    bool m_isDescending = false;
};

RunTableView::RunTableView(PageState& state)
    : m_state(state)
    , m_model(new RunTableModel(this))
{
    setUpTable(*this, tr("Table of runs"), m_model);
    setItemDelegate(new NameDelegate(this));
    setShowGrid(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setIconSize({10, 10});
    setTextElideMode(Qt::ElideMiddle);
    setSelectionBehavior(SelectRows);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    horizontalHeader()->setMaximumSectionSize(320);
    horizontalHeader()->setResizeContentsPrecision(60);
    horizontalHeader()->setSortIndicator(0, Qt::AscendingOrder);
    setSortingEnabled(true);
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &RunTableView::selectShownRuns);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &RunTableView::showSelectedRuns);
    addContextMenu(this, [this](QMenu& menu, QPoint) {
        menu.addAction(tr("Show all runs"), this, [this] { m_state.showAllRuns(); });
        menu.addAction(tr("Export…"), this, m_state.view.exportFigures);
    });
}

void RunTableView::refresh()
{
    selectShownRuns();
    const CurveSpec& spec = m_state.spec;
    Request next{listedRuns(m_state.view.snapshot(), m_state.view.workspace(), spec.runFilter),
                 spec.tableTags, spec.reversedTags, spec.showsOnlyDiffering};
    const auto list = [runs = next.runs, spec](const Task& task) { return RunTable::of(runs, spec, task); };
    m_feed.want(next, list, [this](Result<RunTable> table) {
        if (table)
            display(std::move(*table));
        else
            m_state.view.showMessage(sentence(table.error()));
        selectShownRuns();
    });
}

void RunTableView::display(RunTable table)
{
    const QScopedValueRollback guard(m_isFollowing, true);
    if (!m_model->setTable(std::move(table)))
        return;
    resizeColumnsToContents();
    // A short table leaves the room to the charts below it.
    setMaximumHeight(horizontalHeader()->sizeHint().height()
                     + (m_model->rowCount() + 1) * verticalHeader()->defaultSectionSize());
    horizontalHeader()->setSortIndicator(m_model->sortColumn(), horizontalHeader()->sortIndicatorOrder());
}

void RunTableView::selectShownRuns()
{
    const std::vector<RunTable::Row>& rows = m_model->table().rows;
    const auto isShown = [this](const RunTable::Row& row) {
        return !m_state.view.workspace().hiddenRuns.contains(row.run.address);
    };
    QItemSelection selection;
    // With no run hidden, nothing needs singling out.
    if (!std::ranges::all_of(rows, isShown)) {
        for (auto first = std::ranges::find_if(rows, isShown); first != rows.end();) {
            const auto last = std::find_if_not(first, rows.end(), isShown);
            selection.select(m_model->index(int(first - rows.begin()), 0),
                             m_model->index(int(last - rows.begin()) - 1, m_model->columnCount() - 1));
            first = std::find_if(last, rows.end(), isShown);
        }
    } else if (std::cmp_equal(selectionModel()->selectedRows().size(), rows.size())) {
        return;
    }
    const QScopedValueRollback guard(m_isFollowing, true);
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

void RunTableView::showSelectedRuns()
{
    if (m_isFollowing)
        return;
    std::vector<RunAddress> runs;
    for (const QModelIndex& index : selectionModel()->selectedRows())
        runs.push_back(m_model->table().rows[index.row()].run.address);
    if (runs.empty())
        m_state.showAllRuns();
    else
        m_state.showOnly(runs);
}

QString RunTableView::selectedText() const
{
    QStringList lines;
    for (int row = -1; row < m_model->rowCount(); ++row) {
        if (row >= 0 && selectionModel()->hasSelection() && !selectionModel()->isRowSelected(row))
            continue;
        QStringList cells;
        for (int column = 0; column < m_model->columnCount(); ++column) {
            const QString text = row < 0
                                   ? m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString()
                                   : m_model->exactTextAt(row, column);
            const bool isFormula = !parseNumber(text)
                                && QStringLiteral("=+-@").contains(text.simplified().left(1))
                                && !text.isEmpty();
            cells << (isFormula ? "'" : "") + text.simplified();
        }
        lines << cells.join('\t');
    }
    return lines.join('\n');
}

} // namespace tensorscope
