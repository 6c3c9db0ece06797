#include "views/pages/curves/sweep/RunTableModel.h"

#include "model/core/Numbers.h"
#include "views/common/Elision.h"
#include "views/common/Widgets.h"
#include "views/pages/curves/sweep/RunTableText.h"

namespace tensorscope {
namespace {

int alignmentOfColumn(int column)
{
    return int(Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight));
}

} // namespace

ShownTable::ShownTable(RunTable runs, std::optional<int> wantedDecimals)
    : table(std::move(runs))
{
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        const bool isMean = table.isGrouped && table.headings[column].isResult();
        decimals.push_back(isMean && !wantedDecimals ? decimalsOf(table, column) : wantedDecimals);
        best.push_back(table.bestIn(column));
    }
}

RunTableModel::RunTableModel(QWidget* view)
    : TableModel(view)
    , m_view(view)
{
    change(0, 1, false, [] {});
}

std::pair<std::shared_ptr<const ShownTable>, bool>
RunTableModel::setTable(std::shared_ptr<const ShownTable> shown)
{
    const bool hasOtherDecimals = shown->decimals != m_shown->decimals;
    const bool isReshaped =
        change(shown->table.rows.size(), 1 + shown->table.headings.size(),
               shown->table.headings == table().headings, [&] { std::swap(m_shown, shown); });
    announce();
    return {std::move(shown), isReshaped || hasOtherDecimals};
}

QString RunTableModel::textOf(const RunTable::Row& row, std::size_t column) const
{
    const TableCell cell = table().cellAt(row, column);
    if (cell.count == 0)
        return cell.text.left(200);
    return table().isGrouped || m_shown->decimals[column] ? resultText(row, cell, m_shown->decimals[column])
                                                          : roundedText(*cell.number, 5);
}

QString RunTableModel::tipOf(const RunTable::Row& row, std::size_t column) const
{
    const TableCell cell = table().cellAt(row, column);
    if (cell.deviation)
        return Text::tr("%1 ± %2: the mean and the sample standard deviation of %3 runs")
            .arg(cell.text, exactText(*cell.deviation))
            .arg(cell.count);
    return cell.step ? Text::tr("%1 at %2").arg(cell.text, stepText(cell.step, cell.unit)) : cell.text;
}

QVariant RunTableModel::data(const QModelIndex& index, int role) const
{
    const RunTable::Row& row = table().rows[index.row()];
    if (role == Qt::TextAlignmentRole)
        return alignmentOfColumn(index.column());
    if (index.column() == 0) {
        switch (role) {
        case Qt::DisplayRole:
            return row.label;
        case Qt::ToolTipRole:
            return plainTip(row.label);
        case Qt::DecorationRole:
            return Theme::of(m_view).runColor(row.runs.front().color);
        case namesRole:
            return QVariant::fromValue(&table().runLabels);
        default:
            return {};
        }
    }
    const std::size_t column = index.column() - 1;
    if (role == Qt::DisplayRole)
        return textOf(row, column);
    if (role == Qt::ToolTipRole)
        return plainTip(tipOf(row, column));
    if (role == Qt::FontRole && m_shown->best[column]
        && table().cellAt(row, column).number == m_shown->best[column])
        return figureFont(13, QFont::DemiBold);
    return {};
}

QVariant RunTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    if (role == Qt::TextAlignmentRole)
        return alignmentOfColumn(section);
    const QString text = section > 0       ? table().headings[section - 1].text()
                       : table().isGrouped ? Text::tr("Group")
                                           : Text::tr("Run");
    if (role == Qt::ToolTipRole)
        return plainTip(text);
    return role == Qt::DisplayRole ? text : QVariant();
}

} // namespace tensorscope
