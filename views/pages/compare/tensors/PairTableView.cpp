#include "views/pages/compare/tensors/PairTableView.h"

#include "views/common/Theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>

namespace tensorscope {
namespace {

constexpr int changeTextWidth = 66;
constexpr int narrowestNameColumn = 150;

/// Colours a row by its status, and draws the bar.
class PairDelegate : public NameDelegate {
public:
    using NameDelegate::NameDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        NameDelegate::paint(painter, option, index);
        const double length = index.data(PairTableModel::barRole).toDouble();
        if (CompareColumn(index.column()) != CompareColumn::Change || length <= 0)
            return;
        const double room = option.rect.width() - changeTextWidth - 6;
        const QRectF bar(option.rect.left() + 6, option.rect.center().y() - 3, std::max(1.5, length * room),
                         8);
        painter->fillRect(bar, withAlpha(Theme::of(option.widget).accent, 0.8));
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        NameDelegate::initStyleOption(option, index);
        const QColor color = colorOf(static_cast<const PairTableModel*>(index.model())->rowAt(index),
                                     CompareColumn(index.column()), Theme::of(option->widget));
        option->palette.setColor(QPalette::Text, color);
        option->palette.setColor(QPalette::HighlightedText, color);
    }

private:
    static QColor colorOf(const ScopeRow& row, CompareColumn column, const Theme& theme)
    {
        const bool isStatus = column == CompareColumn::Status;
        if (column == CompareColumn::NewNans || (isStatus && row.status == PairStatus::Unreadable))
            return theme.error;
        if (row.status == PairStatus::Same || row.status == PairStatus::Pending
            || column == CompareColumn::Shapes)
            return theme.mutedText;
        return isStatus && row.status != PairStatus::Changed ? theme.warning : theme.text;
    }
};

} // namespace

PairTableView::PairTableView(ViewContext& context)
    : RowTreeView(tr("Paired tensors"), new PairTableModel)
    , m_context(context)
{
    setItemDelegate(new PairDelegate(this));
    setSelectionMode(ExtendedSelection);
    header()->setStretchLastSection(false);
    header()->setSectionsClickable(true);
    header()->setSectionsMovable(false);
    // When there are new NaNs they matter most, and a narrow table must not push them out of sight.
    header()->moveSection(int(CompareColumn::NewNans), int(CompareColumn::Change));
    header()->setSortIndicatorShown(true);
    header()->setResizeContentsPrecision(40);
    connect(header(), &QHeaderView::sectionClicked, this, [this](int column) {
        m_context.session.editSpec<CompareSpec>([&](CompareSpec& spec) {
            spec.isSortReversed = spec.sortColumn == CompareColumn(column) && !spec.isSortReversed;
            spec.sortColumn = CompareColumn(column);
        });
    });
}

void PairTableView::setTable(PairTable table)
{
    const QScopedValueRollback following(m_isFollowing, true);
    const bool isNew = table.outline != m_model->table().outline;
    setRootIsDecorated(table.hasScopes);
    std::shared_ptr<const PairTable> previous = m_model->tablePointer();
    m_model->setTable(std::move(table));
    m_context.activity.discard(std::move(previous));
    if (isNew && m_model->rowCount() == 1)
        expand(m_model->index(0, 0));
    fitColumns();
}

void PairTableView::follow(const CompareSpec& spec, const QString& shownPair)
{
    const QScopedValueRollback following(m_isFollowing, true);
    const bool ascends = (spec.sortColumn == CompareColumn::Name || spec.sortColumn == CompareColumn::Cosine)
                      != spec.isSortReversed;
    header()->setSortIndicator(int(spec.sortColumn), ascends ? Qt::AscendingOrder : Qt::DescendingOrder);

    const QString current = currentIndex().data(PairTableModel::pairNameRole).toString();
    const bool isOnScope = currentIndex().isValid() && current.isEmpty() && hasFocus();
    if (current == shownPair || isOnScope)
        return;
    const QModelIndex index = m_model->indexOfPair(shownPair);
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    scrollTo(index);
}

void PairTableView::copySelection()
{
    std::vector<std::size_t> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        const std::vector<std::size_t>& siblings = m_model->rowAt(range.parent()).children;
        // After a sort, Qt may hold one row's cells in several ranges.
        if (range.left() == 0)
            rows.insert(rows.end(), siblings.begin() + range.top(), siblings.begin() + range.bottom() + 1);
    }
    m_context.copyRows(
        [shown = m_model->tablePointer(), rows](const Task&) { return pairRowsText(*shown, rows); });
}

void PairTableView::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTreeView::currentChanged(current, previous);
    const QString name = current.data(PairTableModel::pairNameRole).toString();
    if (!m_isFollowing && !name.isEmpty())
        m_context.session.editSpec<CompareSpec>([&](CompareSpec& spec) { spec.tensor = name; });
}

void PairTableView::resizeEvent(QResizeEvent* event)
{
    QTreeView::resizeEvent(event);
    fitColumns();
}

void PairTableView::fitColumns()
{
    using enum CompareColumn;
    setColumnHidden(int(Unusualness), !table().hasUnusualness);
    setColumnHidden(int(NewNans), !table().hasNewNans);
    int rest = viewport()->width();
    for (const CompareColumn column : {Status, Shapes, Unusualness, MaxAbs, Cosine, NewNans}) {
        if (isColumnHidden(int(column)))
            continue;
        const int width =
            std::max(sizeHintForColumn(int(column)) + 14, header()->sectionSizeHint(int(column)));
        setColumnWidth(int(column), std::min(width, 220));
        rest -= columnWidth(int(column));
    }
    const int change = std::max(header()->sectionSizeHint(int(Change)), std::min(rest * 2 / 5, 320));
    setColumnWidth(int(Change), change);
    setColumnWidth(int(Name), std::max(narrowestNameColumn, rest - change));
}

} // namespace tensorscope
