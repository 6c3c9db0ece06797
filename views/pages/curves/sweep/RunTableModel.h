#pragma once

#include "model/curves/RunTable.h"
#include "views/common/Tables.h"

namespace tensorscope {

/// A table of runs with what its columns need to be shown, which a worker finds.
struct ShownTable {
    ShownTable() = default;
    ShownTable(RunTable runs, std::optional<int> wantedDecimals);

    RunTable table;
    /// One of each for every heading.
    std::vector<std::optional<int>> decimals;
    std::vector<std::optional<double>> best;
};

/// The first column names the rows, and the table's own follow.
class RunTableModel : public TableModel {
public:
    explicit RunTableModel(QWidget* view);

    const RunTable& table() const { return m_shown->table; }
    /// Gives the table before, and whether its columns or its number of rows have changed.
    std::pair<std::shared_ptr<const ShownTable>, bool> setTable(std::shared_ptr<const ShownTable> shown);

    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString textOf(const RunTable::Row& row, std::size_t column) const;
    QString tipOf(const RunTable::Row& row, std::size_t column) const;

    const QWidget* m_view;
    std::shared_ptr<const ShownTable> m_shown = std::make_shared<ShownTable>();
};

} // namespace tensorscope
