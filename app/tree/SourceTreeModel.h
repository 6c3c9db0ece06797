#pragma once

#include "app/tree/Branches.h"
#include "model/core/LatestJob.h"
#include "views/common/ViewContext.h"

#include <QAbstractItemModel>

namespace tensorscope {

/// The store as a tree. A worker lists the open branches, and rows are inserted and removed to match, so the
/// selection and what is expanded stay.
class SourceTreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    explicit SourceTreeModel(ViewContext& context, QObject* parent = nullptr);
    ~SourceTreeModel() override;

    const TreeItem& itemAt(const QModelIndex& index) const;
    /// The listed row of a tag, tensor or part; invalid if there is none.
    QModelIndex indexOf(const TensorAddress& address) const;
    /// The texts of the row and its siblings.
    const NameSet& textsAround(const QModelIndex& index) const;
    void setFilter(const QString& filter);
    /// Has the scopes around a tensor ask to be opened; see TreeItem::opens.
    void seek(const TensorAddress& tensor);
    /// Keeps a branch filled from now on, even if it is empty as yet.
    void fill(const QModelIndex& branch);

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    bool hasChildren(const QModelIndex& parent = {}) const override;
    bool canFetchMore(const QModelIndex& parent) const override;
    void fetchMore(const QModelIndex& parent) override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

signals:
    /// The rows now follow the filter that was set last.
    void filtered();

private:
    struct Node;

    Node& nodeAt(const QModelIndex& index) const;
    QModelIndex indexOf(const Node& node) const;
    void refresh();
    void display(TreeListing listing);
    void fillFrom(Node& node, Branch branch);
    void removeVanished(Node& node, const std::vector<TreeItem>& wanted);
    void insertNew(Node& node, std::vector<TreeItem> wanted);
    void scan(const std::map<CheckpointContents, Checkpoint>& checkpoints);

    ViewContext& m_context;
    std::unique_ptr<Node> m_root;
    std::map<RunAddress, QString> m_runLabels = m_context.workspace().runLabels;
    QString m_filter;
    TensorAddress m_sought;
    bool m_hasNewFilter = false;
    /// Something has changed since the running job began. That job still ends, or a live run could starve it.
    bool m_isStale = false;
    LatestJob m_listJob{m_context.activity, tr("Listing")};
    LatestJob m_scanJob{m_context.activity, tr("Listing tensors")};
    ScannedCatalogs m_catalogs;
};

} // namespace tensorscope
