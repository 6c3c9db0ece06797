#include "app/tree/Branches.h"

namespace tensorscope {
namespace {

Branch listBranch(std::vector<TreeItem> rows, const OpenBranches& open, const TreeInputs& inputs,
                  const Task& task)
{
    task.throwIfStopped();
    Branch branch{std::move(rows)};
    QStringList texts;
    for (TreeItem& row : branch.rows) {
        if (const auto found = open.inner.find(rowKeyOf(row)); found != open.inner.end())
            branch.inner[found->first] = listBranch(childItems(row, inputs), found->second, inputs, task);
        row.scope.reset();
        texts << row.text;
    }
    branch.texts = NameSet(texts);
    return branch;
}

} // namespace

RowKey rowKeyOf(const TreeItem& item)
{
    return {int(item.kind), item.key};
}

TreeListing listTree(const Snapshot& snapshot, const std::map<RunAddress, QString>& runLabels,
                     const QString& filter, const TensorAddress& sought, const OpenBranches& open,
                     const ScannedCatalogs& catalogs, const Task& task)
{
    TreeListing listing;
    const auto catalogOf = [&](const Checkpoint& checkpoint) -> std::optional<Result<CatalogPointer>> {
        if (const auto found = catalogs.find(checkpoint.contents); found != catalogs.end())
            return listing.used.insert(*found).first->second;
        listing.unscanned.emplace(checkpoint.contents, checkpoint);
        return std::nullopt;
    };
    const TreeInputs inputs{snapshot, runLabels, filter, sought, catalogOf};
    listing.root = listBranch(sourceItems(inputs), open, inputs, task);
    return listing;
}

} // namespace tensorscope
