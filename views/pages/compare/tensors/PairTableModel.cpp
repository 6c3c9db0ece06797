#include "views/pages/compare/tensors/PairTableModel.h"

#include "model/compare/Suspects.h"
#include "model/core/Numbers.h"
#include "views/common/Widgets.h"

namespace tensorscope {
namespace {

constexpr int pairColumnCount = int(CompareColumn::NewNans) + 1;

QString measureText(std::optional<double> value, int digits = 3)
{
    return value ? roundedText(*value, digits) : QStringLiteral("–");
}

Qt::Alignment alignmentOf(int column)
{
    return Qt::AlignVCenter | (column >= int(CompareColumn::Change) ? Qt::AlignRight : Qt::AlignLeft);
}

QString pairCellText(const PairTable& table, const ScopeRow& row, CompareColumn column)
{
    const std::optional<Difference>& difference = row.difference;
    switch (column) {
    case CompareColumn::Name:
        if (row.pair && table.comparison->pairs[*row.pair].either().isCaptured)
            return Text::tr("%1 (captured)").arg(row.label);
        return row.label;
    case CompareColumn::Status:
        return statusText(row.status);
    case CompareColumn::Shapes:
        return row.pair ? table.comparison->pairs[*row.pair].shapesText()
                        : Text::tr("%1 tensors").arg(groupedText(row.tensors));
    case CompareColumn::Change:
        if (difference && !difference->relativeL2() && difference->finite > 0)
            return Text::tr("from 0");
        return difference ? measureText(difference->relativeL2()) : QString();
    case CompareColumn::Unusualness:
        return row.unusualness ? unusualnessText(*row.unusualness) : QString();
    case CompareColumn::MaxAbs:
        return difference ? measureText(difference->maxAbs()) : QString();
    case CompareColumn::Cosine:
        return difference && difference->cosine() ? QString::number(*difference->cosine(), 'f', 5)
                                                  : QString();
    case CompareColumn::NewNans:
        return difference && difference->newNonfinite > 0 ? groupedText(difference->newNonfinite) : QString();
    }
    return {};
}

} // namespace

PairTable pairTable(std::shared_ptr<const Comparison> comparison, const CompareSpec& spec)
{
    PairTable table{.rows = scopeRows(*comparison, spec.byScope),
                    .outline = qHashMulti(0, spec.filter, spec.byScope),
                    .counts = countSummary(*comparison),
                    .restore = restoreSummary(*comparison)};
    arrangeRows(table.rows, *comparison, spec.filter, spec.sortColumn, spec.isSortReversed);
    for (const ScopeRow& row : table.rows) {
        table.outline = qHash(row.name, table.outline);
        table.hasUnusualness |= row.unusualness.has_value();
        table.hasScopes |= row.parent != 0;
        if (row.pair && row.difference) {
            table.largestChange = std::max(table.largestChange, row.difference->relativeL2().value_or(0));
            table.hasNewNans |= row.difference->newNonfinite > 0;
        }
    }

    if (!comparison->pairs.empty())
        table.leading = leadingPair(*comparison).name;
    table.comparison = std::move(comparison);
    QStringList names;
    for (const ScopeRow& row : table.rows)
        names << pairCellText(table, row, CompareColumn::Name);
    table.names = NameSet(names);
    return table;
}

QString pairRowsText(const PairTable& table, const std::vector<std::size_t>& rows)
{
    QString text;
    for (const std::size_t row : rows) {
        text += table.rows[row].name;
        for (int column = 1; column < pairColumnCount; ++column)
            text += '\t' + pairCellText(table, table.rows[row], CompareColumn(column));
        text += '\n';
    }
    return text;
}

void PairTableModel::setTable(PairTable table)
{
    if (table.outline != m_table->outline || table.rows.size() != m_table->rows.size()) {
        beginResetModel();
        m_table = std::make_shared<PairTable>(std::move(table));
        endResetModel();
        return;
    }
    emit layoutAboutToBeChanged();
    m_table = std::make_shared<PairTable>(std::move(table));
    const QModelIndexList before = persistentIndexList();
    QModelIndexList after;
    for (const QModelIndex& index : before)
        after << indexOfRow(index.internalId(), index.column());
    changePersistentIndexList(before, after);
    emit layoutChanged();
}

QModelIndex PairTableModel::indexOfRow(std::size_t row, int column) const
{
    return row == 0 ? QModelIndex() : createIndex(int(m_table->rows[row].position), column, quintptr(row));
}

QModelIndex PairTableModel::indexOfPair(const QString& name) const
{
    for (const ScopeRow& scope : m_table->rows) {
        for (const std::size_t row : scope.children) {
            if (m_table->rows[row].pair && m_table->rows[row].name == name)
                return indexOfRow(row, 0);
        }
    }
    return {};
}

QModelIndex PairTableModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? indexOfRow(rowAt(parent).children[row], column) : QModelIndex();
}

QModelIndex PairTableModel::parent(const QModelIndex& child) const
{
    return indexOfRow(rowAt(child).parent, 0);
}

int PairTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.column() > 0 ? 0 : int(rowAt(parent).children.size());
}

int PairTableModel::columnCount(const QModelIndex&) const
{
    return pairColumnCount;
}

QString PairTableModel::tipOf(const ScopeRow& row) const
{
    QStringList lines;
    if (row.pair) {
        const ComparedPair& pair = m_table->comparison->pairs[*row.pair];
        for (const auto& [letter, side] : {std::pair('A', pair.a), std::pair('B', pair.b)}) {
            if (side) {
                lines << QString("%1: %2  %3 %4")
                             .arg(QChar(letter), side->name, side->tensor.storedType(),
                                  shapeText(side->tensor.shape()));
            }
        }
        if (pair.isTransposed)
            lines << tr("B is turned to A's axis order.");
        if (pair.error)
            lines << sentence(*pair.error);
    } else {
        lines << row.name;
    }
    if (const std::optional<Difference>& difference = row.difference)
        lines << tr("%1 of %2 values differ.")
                     .arg(groupedText(difference->changed), groupedText(difference->count));
    return plainTip(lines.join('\n'));
}

QVariant PairTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const ScopeRow& row = rowAt(index);
    switch (role) {
    case Qt::DisplayRole:
        return pairCellText(*m_table, row, CompareColumn(index.column()));
    case Qt::ToolTipRole:
        return tipOf(row);
    case Qt::TextAlignmentRole:
        return int(alignmentOf(index.column()));
    case namesRole:
        return index.column() == 0 ? QVariant::fromValue(&m_table->names) : QVariant();
    case barRole:
        if (!row.difference || m_table->largestChange == 0)
            return 0.0;
        return std::min(1.0, row.difference->relativeL2().value_or(0) / m_table->largestChange);
    case pairNameRole:
        return row.pair ? row.name : QString();
    default:
        return {};
    }
}

QVariant PairTableModel::headerData(int section, Qt::Orientation, int role) const
{
    const std::array<std::pair<QString, QString>, pairColumnCount> headings{{
        {tr("Tensor"), tr("Its name in A")},
        {tr("Status"), {}},
        {tr("Shape"), {}},
        {tr("Relative change"), tr("‖B − A‖ / ‖A‖, over the values that are finite in both")},
        {tr("Unusual"), tr("Its change over its usual change between the neighbouring checkpoints")},
        {tr("Largest"), tr("The largest |B − A|")},
        {tr("Cosine"), tr("1 if A and B point the same way, 0 if they are unrelated")},
        {tr("New NaN"), tr("Values that are finite in A, and NaN or Inf in B")},
    }};
    if (section < 0 || section >= pairColumnCount)
        return {};
    if (role == Qt::DisplayRole)
        return headings[section].first;
    if (role == Qt::ToolTipRole)
        return headings[section].second;
    return role == Qt::TextAlignmentRole ? int(alignmentOf(section)) : QVariant();
}

} // namespace tensorscope
