#pragma once

#include "model/layers/LayerTree.h"

#include <QAbstractItemModel>

namespace tensorscope {

/// A thin adapter: the tree was built, filtered and sorted by a worker.
class LayerTreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column { Name, Type, Output, Weights, Parameters, Share, Values, Dtype, Size, Inputs, ColumnCount };

    using QAbstractItemModel::QAbstractItemModel;

    void setTree(std::shared_ptr<const LayerTree> tree);
    const std::shared_ptr<const LayerTree>& tree() const { return m_tree; }
    static int nodeAt(const QModelIndex& index) { return index.isValid() ? int(index.internalId()) : 0; }
    QModelIndex indexOf(int node) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString textOf(const LayerTree::Node& node, int column) const;
    QString tipOf(const LayerTree::Node& node, int column) const;

    std::shared_ptr<const LayerTree> m_tree;
};

} // namespace tensorscope
