#include "views/pages/curves/sweep/RunTableView.h"

#include "model/core/Numbers.h"
#include "model/curves/RunCondition.h"
#include "views/common/Elision.h"
#include "views/common/Widgets.h"
#include "views/pages/curves/sweep/RunTableText.h"

#include <QHeaderView>
#include <QScopedValueRollback>

namespace tensorscope {
namespace {

QString spreadsheetLine(QStringList cells)
{
    for (QString& cell : cells) {
        cell = cell.simplified();
        if (!cell.isEmpty() && QStringView(u"=+-@").contains(cell.front()) && !parseNumber(cell))
            cell.prepend('\'');
    }
    return cells.join('\t');
}

} // namespace

RunTableView::RunTableView(PageState& state)
    : m_state(state)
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
    horizontalHeader()->setSortIndicator(0, Qt::AscendingOrder);
    // A worker sorts, so the model's own sort() is left to do nothing.
    setSortingEnabled(true);
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &RunTableView::sortBy);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, &RunTableView::showSelectedRuns);
    addContextMenu(
        this, [this](QMenu& menu, QPoint point) { fillMenu(menu, rowAt(point.y()), columnAt(point.x())); });
    addContextMenu(horizontalHeader(),
                   [this](QMenu& menu, QPoint point) { fillMenu(menu, -1, columnAt(point.x())); });
}

void RunTableView::refresh()
{
    selectShownRuns();
    const Request next{m_state.listed, m_state.spec.forSweep(),
                       m_state.spec.options.groups.isEmpty() ? nullptr : m_state.hidden};
    const auto list = [source = m_source, next, hidden = m_state.hidden](const Task& task) {
        return std::make_shared<const ShownTable>(source->table(*next.runs, next.spec, task, *hidden),
                                                  next.spec.sweep.decimals);
    };
    m_feed.want(next, list, [this](Result<std::shared_ptr<const ShownTable>> shown) {
        if (!shown)
            m_state.view.showMessage(sentence(shown.error()));
        display(shown.value_or(std::make_shared<const ShownTable>()));
        selectShownRuns();
        emit m_state.sweepAnswered();
    });
}

void RunTableView::display(std::shared_ptr<const ShownTable> shown)
{
    const QScopedValueRollback guard(m_isFollowing, true);
    auto [previous, isReshaped] = m_model->setTable(std::move(shown));
    m_state.view.activity.discard(std::move(previous));

    const SweepOptions& options = m_state.spec.sweep;
    const std::vector<RunTable::Heading>& headings = m_model->table().headings;
    const auto sorted = std::ranges::find(headings, options.sort, &RunTable::Heading::key);
    const int column = options.sort.isEmpty()   ? 0
                     : sorted == headings.end() ? -1
                                                : 1 + int(sorted - headings.begin());
    horizontalHeader()->setSortIndicator(column,
                                         options.isDescending ? Qt::DescendingOrder : Qt::AscendingOrder);
    if (!isReshaped)
        return;
    fitColumns();
    putIdleColumnsLast();
    emit reshaped();
}

/// By the longest of the first rows' texts. Laying out each cell, as Qt does, is too slow for hundreds of
/// columns.
void RunTableView::fitColumns()
{
    constexpr int mostRows = 40;
    const QFontMetrics metrics(figureFont(13, QFont::DemiBold));
    for (int column = 0; column < m_model->columnCount(); ++column) {
        QString longest;
        for (int row = 0; row < std::min(m_model->rowCount(), mostRows); ++row) {
            if (QString text = m_model->index(row, column).data().toString(); text.size() > longest.size())
                longest = std::move(text);
        }
        setColumnWidth(column, std::max(horizontalHeader()->sectionSizeHint(column),
                                        metrics.horizontalAdvance(longest) + (column == 0 ? 36 : 20)));
    }
}

/// A trainer records a hundred settings, which would push the results out of view.
void RunTableView::putIdleColumnsLast()
{
    const std::vector<RunTable::Heading>& headings = m_model->table().headings;
    int place = 1;
    for (const bool isIdle : {false, true}) {
        for (int column = 1; column <= std::ssize(headings); ++column) {
            if (headings[column - 1].isIdle == isIdle)
                horizontalHeader()->moveSection(horizontalHeader()->visualIndex(column), place++);
        }
    }
}

int RunTableView::fullHeight() const
{
    return horizontalHeader()->sizeHint().height()
         + (m_model->rowCount() + 1) * verticalHeader()->defaultSectionSize();
}

void RunTableView::sortBy(int column, Qt::SortOrder order)
{
    if (m_isFollowing)
        return;
    m_state.edit([&](CurveSpec& spec) {
        spec.sweep.sort = column > 0 ? m_model->table().headings[column - 1].key() : QString();
        spec.sweep.isDescending = order == Qt::DescendingOrder;
    });
}

std::vector<std::size_t> RunTableView::chosenRows() const
{
    std::set<std::size_t> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            rows.insert(rows.end(), row);
    }
    return {rows.begin(), rows.end()};
}

void RunTableView::selectShownRuns()
{
    const std::vector<RunTable::Row>& rows = m_model->table().rows;
    const auto isShown = [this](const RunTable::Row& row) {
        return std::ranges::any_of(row.runs, [this](const ShownRun& run) {
            return !m_state.view.workspace().hiddenRuns.contains(run.address);
        });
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
    } else if (chosenRows().size() == rows.size()) {
        return;
    }
    if (selection == selectionModel()->selection())
        return;
    const QScopedValueRollback guard(m_isFollowing, true);
    // Or Qt would compare every old range with every new one.
    selectionModel()->reset();
    selectionModel()->select(selection, QItemSelectionModel::Select);
    viewport()->update();
}

void RunTableView::showSelectedRuns()
{
    if (m_isFollowing)
        return;
    std::vector<RunAddress> runs;
    for (const std::size_t row : chosenRows())
        std::ranges::transform(m_model->table().rows[row].runs, std::back_inserter(runs), &ShownRun::address);
    if (runs.empty())
        m_state.showAllRuns();
    else
        m_state.showOnly(runs);
}

void RunTableView::copyRows() const
{
    RunTable table{.headings = m_model->table().headings, .isGrouped = m_model->table().isGrouped};
    for (const std::size_t row : chosenRows())
        table.rows.push_back(m_model->table().rows[row]);
    if (table.rows.empty())
        table.rows = m_model->table().rows;
    for (RunTable::Row& row : table.rows)
        row.name = row.label;
    m_state.view.copyRows([table = std::move(table)](const Task&) {
        const Table exact = exactTable(table);
        QStringList lines{spreadsheetLine(exact.header)};
        std::ranges::transform(exact.rows, std::back_inserter(lines), spreadsheetLine);
        return lines.join('\n');
    });
}

void RunTableView::fillMenu(QMenu& menu, int row, int column)
{
    const auto addEdit = [&](const QString& text, const std::function<void(CurveSpec&)>& change) {
        menu.addAction(plainMenuText(fontMetrics().elidedText(text, Qt::ElideMiddle, 420)), this,
                       [this, change] { m_state.edit(change); });
    };
    const RunTable& table = m_model->table();
    const RunTable::Heading heading =
        column > 0 ? table.headings[column - 1] : RunTable::Heading{RunTable::Heading::Kind::Count};
    const QString& name = heading.name;
    if (heading.kind == RunTable::Heading::Kind::Hparam) {
        addEdit((m_state.spec.options.groups.contains(name) ? tr("Stop grouping by %1") : tr("Group by %1"))
                    .arg(name),
                [name](CurveSpec& spec) { toggleItem(spec.options.groups, name); });
        addEdit(tr("Plot results against %1").arg(name), [name](CurveSpec& spec) {
            spec.sweep.view = SweepOptions::View::Scatter;
            spec.sweep.against = name;
        });
        if (row >= 0 && table.rows[row].runs.front().run->hparams.contains(name)) {
            const QString test =
                RunCondition::equality(name, table.rows[row].runs.front().run->hparams.at(name));
            if (attempt([&] { requireCondition(table.rows[row].runs, test); }))
                addEdit(tr("Keep only %1").arg(test),
                        [test](CurveSpec& spec) { spec.where = RunCondition::both(spec.where, test); });
        }
    } else if (heading.isResult()) {
        addEdit(heading.isHigherBetter ? tr("Take the lowest as best") : tr("Take the highest as best"),
                [name](CurveSpec& spec) { toggleItem(spec.reversedTags, name); });
    }
    menu.addSeparator();
    menu.addAction(tr("Show all runs"), this, [this] { m_state.showAllRuns(); });
    menu.addAction(tr("Export…"), this, m_state.view.exportFigures);
}

} // namespace tensorscope
