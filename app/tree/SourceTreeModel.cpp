#include "app/tree/SourceTreeModel.h"

#include "views/common/Widgets.h"

#include <QScopedValueRollback>
#include <QSet>

namespace tensorscope {

struct SourceTreeModel::Node {
    TreeItem item;
    Node* parent = nullptr;
    int row = 0;
    bool isFilled = false;
    std::vector<std::unique_ptr<Node>> children;

    void renumberFrom(std::size_t first)
    {
        for (std::size_t index = first; index < children.size(); ++index)
            children[index]->row = int(index);
    }
};

namespace {

std::pair<int, QString> identityOf(const TreeItem& item)
{
    return {int(item.kind), item.key};
}

} // namespace

SourceTreeModel::SourceTreeModel(ViewContext& context, QObject* parent)
    : QAbstractItemModel(parent)
    , m_context(context)
    , m_root(std::make_unique<Node>())
    , m_scanJob(context.activity, tr("Listing tensors"))
{
    connect(&context.store, &Store::changed, this, &SourceTreeModel::refresh);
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

const TreeItem& SourceTreeModel::itemAt(const QModelIndex& index) const
{
    return nodeAt(index).item;
}

void SourceTreeModel::setFilter(const QString& filter)
{
    m_filter = filter.trimmed();
    refresh();
}

void SourceTreeModel::refresh()
{
    m_wanted.clear();
    fill(*m_root);
    std::erase_if(m_catalogs, [this](const auto& known) { return !m_wanted.contains(known.first); });
    scanWanted();
}

void SourceTreeModel::fill(Node& node)
{
    const QScopedValueRollback filling(m_isFilling, true);
    const TreeInputs inputs{m_context.snapshot(), m_filter,
                            [this](const Checkpoint& file) { return catalogOf(file); }};
    std::vector<TreeItem> wanted = node.parent ? childItems(node.item, inputs) : sourceItems(inputs);
    node.isFilled = true;
    removeVanished(node, wanted);
    insertNew(node, std::move(wanted));
    for (const std::unique_ptr<Node>& child : node.children) {
        if (child->isFilled)
            fill(*child);
    }
}

/// Leaves children that are, in their order, among those wanted.
void SourceTreeModel::removeVanished(Node& node, const std::vector<TreeItem>& wanted)
{
    QHash<std::pair<int, QString>, int> positions;
    for (int position = 0; position < std::ssize(wanted); ++position)
        positions.insert(identityOf(wanted[position]), position);

    int limit = int(wanted.size());
    const auto stays = [&](int row) {
        const int position = positions.value(identityOf(node.children[row]->item), limit);
        return position < limit;
    };
    for (int last = int(node.children.size()) - 1; last >= 0; --last) {
        if (stays(last)) {
            limit = positions.value(identityOf(node.children[last]->item));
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
        for (; end < wanted.size() && (!next || identityOf(wanted[end]) != identityOf(next->item)); ++end)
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

std::optional<Result<CatalogPointer>> SourceTreeModel::catalogOf(const Checkpoint& checkpoint)
{
    m_wanted.emplace(checkpoint.contents, checkpoint);
    const auto found = m_catalogs.find(checkpoint.contents);
    return found == m_catalogs.end() ? std::nullopt : std::optional(found->second);
}

void SourceTreeModel::scanWanted()
{
    std::vector<Checkpoint> missing;
    for (const auto& [contents, checkpoint] : m_wanted) {
        if (!m_catalogs.contains(contents))
            missing.push_back(checkpoint);
    }
    if (missing.empty() || m_scanJob.isRunning())
        return;

    using Scans = std::map<Contents, Result<CatalogPointer>>;
    const auto scan = [missing](const Task& task) {
        Scans scans;
        for (const Checkpoint& checkpoint : missing)
            scans.emplace(checkpoint.contents, attempt([&] { return checkpoint.catalog(task); }));
        return scans;
    };
    m_scanJob.start(scan, [this](Result<Scans> scans) {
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
    return !m_isFilling && !nodeAt(parent).isFilled && nodeAt(parent).item.hasChildren;
}

void SourceTreeModel::fetchMore(const QModelIndex& parent)
{
    if (canFetchMore(parent))
        fill(parent);
}

void SourceTreeModel::fill(const QModelIndex& branch)
{
    if (nodeAt(branch).isFilled)
        return;
    fill(nodeAt(branch));
    scanWanted();
}

QVariant SourceTreeModel::data(const QModelIndex& index, int role) const
{
    const TreeItem& item = itemAt(index);
    if (!index.isValid())
        return {};
    if (role == Qt::DisplayRole)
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
    if (role != Qt::CheckStateRole || !itemAt(index).hasCurves)
        return false;
    const RunAddress run = itemAt(index).address.runAddress();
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
    Qt::ItemFlags result = QAbstractItemModel::flags(index);
    return result.setFlag(Qt::ItemIsUserCheckable, itemAt(index).hasCurves);
}

} // namespace tensorscope
