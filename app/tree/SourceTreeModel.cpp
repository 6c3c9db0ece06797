#include "app/tree/SourceTreeModel.h"

#include "views/common/Widgets.h"

#include <QHash>

namespace tensorscope {

struct SourceTreeModel::Node {
    TreeItem item;
    Node* parent = nullptr;
    int row = 0;
    bool isOpen = false;
    /// Its rows have arrived since it was opened.
    bool isFilled = false;
    std::vector<std::unique_ptr<Node>> children;
    NameSet childTexts;

    void renumberFrom(std::size_t first)
    {
        for (std::size_t index = first; index < children.size(); ++index)
            children[index]->row = int(index);
    }

    const Node* find(const TensorAddress& address) const
    {
        using enum TreeItem::Kind;
        if ((item.kind == Tag || item.kind == Tensor || item.kind == Part) && item.address == address)
            return this;
        for (const std::unique_ptr<Node>& child : children) {
            if (const Node* found = child->find(address))
                return found;
        }
        return nullptr;
    }

    OpenBranches openBranches() const
    {
        OpenBranches open;
        for (const std::unique_ptr<Node>& child : children) {
            if (child->isOpen)
                open.inner[rowKeyOf(child->item)] = child->openBranches();
        }
        return open;
    }
};

SourceTreeModel::SourceTreeModel(ViewContext& context, QObject* parent)
    : QAbstractItemModel(parent)
    , m_context(context)
    , m_root(std::make_unique<Node>())
{
    connect(&context.store, &Store::changed, this, [this] {
        // A file that could not be read may be readable now.
        std::erase_if(m_catalogs, [](const auto& scanned) { return !scanned.second; });
        refresh();
    });
    connect(&context.session, &Session::changed, this, [this] {
        if (m_runLabels != m_context.workspace().runLabels) {
            m_runLabels = m_context.workspace().runLabels;
            refresh();
        }
    });
    if (!context.snapshot().sources.empty())
        refresh();
}

SourceTreeModel::~SourceTreeModel() = default;

SourceTreeModel::Node& SourceTreeModel::nodeAt(const QModelIndex& index) const
{
    return index.isValid() ? *static_cast<Node*>(index.internalPointer()) : *m_root;
}

QModelIndex SourceTreeModel::indexOf(const Node& node) const
{
    return node.parent ? createIndex(node.row, 0, &node) : QModelIndex();
}

QModelIndex SourceTreeModel::indexOf(const TensorAddress& address) const
{
    const Node* node = m_root->find(address);
    return node ? indexOf(*node) : QModelIndex();
}

const TreeItem& SourceTreeModel::itemAt(const QModelIndex& index) const
{
    return nodeAt(index).item;
}

const NameSet& SourceTreeModel::textsAround(const QModelIndex& index) const
{
    return nodeAt(index.parent()).childTexts;
}

void SourceTreeModel::seek(const TensorAddress& tensor)
{
    if (std::exchange(m_sought, tensor) != tensor)
        refresh();
}

void SourceTreeModel::setFilter(const QString& filter)
{
    m_filter = filter.trimmed();
    m_hasNewFilter = true;
    m_listJob.cancel();
    refresh();
}

void SourceTreeModel::refresh()
{
    m_isStale = m_listJob.isRunning();
    if (m_isStale)
        return;
    const auto list = [snapshot = m_context.snapshot(), labels = m_runLabels, filter = m_filter,
                       sought = m_sought, open = m_root->openBranches(),
                       catalogs = m_catalogs](const Task& task) {
        return listTree(snapshot, labels, filter, sought, open, catalogs, task);
    };
    m_listJob.start(list, [this](Result<TreeListing> listing) {
        const bool isStale = m_isStale;
        if (listing)
            display(std::move(*listing));
        if (isStale)
            refresh();
    });
}

void SourceTreeModel::display(TreeListing listing)
{
    const auto isUnwanted = [&](const auto& scanned) {
        return !listing.used.contains(scanned.first) && !listing.unscanned.contains(scanned.first);
    };
    std::erase_if(m_catalogs, isUnwanted);
    std::erase_if(listing.unscanned, [this](const auto& file) { return m_catalogs.contains(file.first); });
    scan(listing.unscanned);

    fillFrom(*m_root, std::move(listing.root));
    if (std::exchange(m_hasNewFilter, false))
        emit filtered();
}

void SourceTreeModel::fillFrom(Node& node, Branch branch)
{
    node.isFilled = true;
    node.childTexts = std::move(branch.texts);
    removeVanished(node, branch.rows);
    insertNew(node, std::move(branch.rows));
    for (const std::unique_ptr<Node>& child : node.children) {
        if (const auto inner = branch.inner.find(rowKeyOf(child->item)); inner != branch.inner.end())
            fillFrom(*child, std::move(inner->second));
    }
}

/// Leaves children that are, in their order, among those wanted.
void SourceTreeModel::removeVanished(Node& node, const std::vector<TreeItem>& wanted)
{
    QHash<RowKey, int> positions;
    for (int position = 0; position < std::ssize(wanted); ++position)
        positions.insert(rowKeyOf(wanted[position]), position);

    int limit = int(wanted.size());
    const auto stays = [&](int row) {
        const int position = positions.value(rowKeyOf(node.children[row]->item), limit);
        return position < limit;
    };
    for (int last = int(node.children.size()) - 1; last >= 0; --last) {
        if (stays(last)) {
            limit = positions.value(rowKeyOf(node.children[last]->item));
            continue;
        }
        int first = last;
        while (first > 0 && !stays(first - 1))
            --first;
        beginRemoveRows(indexOf(node), first, last);
        node.children.erase(node.children.begin() + first, node.children.begin() + last + 1);
        node.renumberFrom(first);
        endRemoveRows();
        last = first;
    }
}

void SourceTreeModel::insertNew(Node& node, std::vector<TreeItem> wanted)
{
    for (std::size_t row = 0; row < wanted.size();) {
        Node* const next = row < node.children.size() ? node.children[row].get() : nullptr;
        std::vector<std::unique_ptr<Node>> added;
        std::size_t end = row;
        for (; end < wanted.size() && (!next || rowKeyOf(wanted[end]) != rowKeyOf(next->item)); ++end)
            added.push_back(std::make_unique<Node>(Node{std::move(wanted[end]), &node}));
        if (!added.empty()) {
            beginInsertRows(indexOf(node), int(row), int(end) - 1);
            node.children.insert(node.children.begin() + std::ptrdiff_t(row),
                                 std::move_iterator(added.begin()), std::move_iterator(added.end()));
            node.renumberFrom(row);
            endInsertRows();
        }
        if (next && next->item != wanted[end]) {
            next->item = std::move(wanted[end]);
            emit dataChanged(indexOf(*next), indexOf(*next));
        }
        row = end + 1;
    }
}

void SourceTreeModel::scan(const std::map<CheckpointContents, Checkpoint>& checkpoints)
{
    if (checkpoints.empty() || m_scanJob.isRunning())
        return;
    const auto scanAll = [checkpoints](const Task& task) {
        ScannedCatalogs scans;
        for (const auto& file : checkpoints)
            scans.emplace(file.first, attempt([&] { return file.second.catalog(task); }));
        return scans;
    };
    m_scanJob.start(scanAll, [this](Result<ScannedCatalogs> scans) {
        if (!scans)
            return;
        m_catalogs.merge(*scans);
        refresh();
    });
}

QModelIndex SourceTreeModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? indexOf(*nodeAt(parent).children[row]) : QModelIndex();
}

QModelIndex SourceTreeModel::parent(const QModelIndex& child) const
{
    return child.isValid() ? indexOf(*nodeAt(child).parent) : QModelIndex();
}

int SourceTreeModel::rowCount(const QModelIndex& parent) const
{
    return int(nodeAt(parent).children.size());
}

int SourceTreeModel::columnCount(const QModelIndex&) const
{
    return 1;
}

bool SourceTreeModel::hasChildren(const QModelIndex& parent) const
{
    const Node& node = nodeAt(parent);
    return node.isFilled ? !node.children.empty() : node.item.hasChildren;
}

bool SourceTreeModel::canFetchMore(const QModelIndex& parent) const
{
    return !nodeAt(parent).isOpen && nodeAt(parent).item.hasChildren;
}

void SourceTreeModel::fetchMore(const QModelIndex& parent)
{
    if (canFetchMore(parent))
        fill(parent);
}

void SourceTreeModel::fill(const QModelIndex& branch)
{
    if (!std::exchange(nodeAt(branch).isOpen, true))
        refresh();
}

QVariant SourceTreeModel::data(const QModelIndex& index, int role) const
{
    const TreeItem& item = itemAt(index);
    if (!index.isValid())
        return {};
    if (role == Qt::DisplayRole || role == Qt::EditRole)
        return item.text;
    if (role == Qt::ToolTipRole)
        return plainTip(item.tip);
    if (role == Qt::CheckStateRole && item.hasCurves)
        return m_context.workspace().hiddenRuns.contains(item.address.runAddress()) ? Qt::Unchecked
                                                                                    : Qt::Checked;
    return {};
}

bool SourceTreeModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if ((role != Qt::CheckStateRole && role != Qt::EditRole) || !itemAt(index).hasCurves)
        return false;
    const RunAddress run = itemAt(index).address.runAddress();
    if (role == Qt::EditRole) {
        const QString label = value.toString().simplified();
        m_context.session.edit([&](Workspace& workspace) {
            if (label.isEmpty() || label == run.run)
                workspace.runLabels.erase(run);
            else if (label != itemAt(index).text)
                workspace.runLabels[run] = label;
        });
        return true;
    }
    m_context.session.edit([&](Workspace& workspace) {
        if (value.toInt() == Qt::Checked)
            workspace.hiddenRuns.erase(run);
        else
            workspace.hiddenRuns.insert(run);
    });
    emit dataChanged(index, index, {Qt::CheckStateRole});
    return true;
}

Qt::ItemFlags SourceTreeModel::flags(const QModelIndex& index) const
{
    const Qt::ItemFlags result = QAbstractItemModel::flags(index);
    return itemAt(index).hasCurves ? result | Qt::ItemIsUserCheckable | Qt::ItemIsEditable : result;
}

} // namespace tensorscope
