#pragma once

#include "app/tree/TreeItems.h"
#include "model/core/LatestJob.h"
#include "views/common/ViewContext.h"

#include <QAbstractItemModel>

namespace tensorscope {

/// The store as a tree. A branch is filled when it is opened, and rows are inserted and removed as the
/// data changes, so the selection and what is expanded stay.
class SourceTreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    explicit SourceTreeModel(ViewContext& context, QObject* parent = nullptr);
    ~SourceTreeModel() override;

    const TreeItem& itemAt(const QModelIndex& index) const;
    void setFilter(const QString& filter);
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

private:
    struct Node;
    using Contents = std::shared_ptr<const Lazy<Catalog>>;

    Node& nodeAt(const QModelIndex& index) const;
    QModelIndex indexOf(const Node& node) const;
    void refresh();
    void fill(Node& node);
    void removeVanished(Node& node, const std::vector<TreeItem>& wanted);
    void insertNew(Node& node, std::vector<TreeItem> wanted);
    std::optional<Result<CatalogPointer>> catalogOf(const Checkpoint& checkpoint);
    void scanWanted();

    ViewContext& m_context;
    std::unique_ptr<Node> m_root;
    QString m_filter;
    bool m_isFilling = false;
    LatestJob m_scanJob;
    std::map<Contents, Result<CatalogPointer>> m_catalogs;
    std::map<Contents, Checkpoint> m_wanted;
};

} // namespace tensorscope
