#pragma once

#include "model/compare/ScopeTree.h"
#include "views/common/Elision.h"

#include <QAbstractItemModel>

namespace tensorscope {

/// A comparison as its table shows it. Made on a worker.
struct PairTable {
    std::shared_ptr<const Comparison> comparison = std::make_shared<Comparison>();
    std::vector<ScopeRow> rows{1};
    /// Two tables with the same one have the same rows, perhaps in another order.
    std::size_t outline = 0;
    /// What a full bar stands for.
    double largestChange = 0;
    bool hasUnusualness = false;
    bool hasNewNans = false;
    bool hasScopes = false;
    /// The texts of the first column.
    NameSet names;
    QString leading;
    QString counts;
    QString restore;
};

PairTable pairTable(std::shared_ptr<const Comparison> comparison, const CompareSpec& spec);

/// Those rows, with tabs between their cells. For workers.
QString pairRowsText(const PairTable& table, const std::vector<std::size_t>& rows);

class PairTableModel : public QAbstractItemModel {
    Q_OBJECT

public:
    /// The length of a row's bar, from 0 to 1.
    static constexpr int barRole = Qt::UserRole;
    /// The pair's whole name; empty for a scope.
    static constexpr int pairNameRole = Qt::UserRole + 1;

    using QAbstractItemModel::QAbstractItemModel;

    /// Keeps the selection and the open scopes if the outline is the same.
    void setTable(PairTable table);
    const PairTable& table() const { return *m_table; }
    const std::shared_ptr<const PairTable>& tablePointer() const { return m_table; }
    const ScopeRow& rowAt(const QModelIndex& index) const { return m_table->rows[index.internalId()]; }
    QModelIndex indexOfPair(const QString& name) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QModelIndex indexOfRow(std::size_t row, int column) const;

    QString tipOf(const ScopeRow& row) const;

    std::shared_ptr<const PairTable> m_table = std::make_shared<PairTable>();
};

} // namespace tensorscope
