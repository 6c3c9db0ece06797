#pragma once

#include "app/tree/TreeItems.h"
#include "model/core/Lazy.h"
#include "model/core/NameSet.h"

#include <map>

// The rows of the tree's open branches, which a worker lists.
namespace tensorscope {

/// What tells a row from its siblings.
using RowKey = std::pair<int, QString>;
RowKey rowKeyOf(const TreeItem& item);

/// Which of a branch's rows are open in their turn.
struct OpenBranches {
    std::map<RowKey, OpenBranches> inner;
};

struct Branch {
    std::vector<TreeItem> rows;
    std::map<RowKey, Branch> inner;
    /// The rows' texts.
    NameSet texts;
};

using CheckpointContents = std::shared_ptr<const Lazy<Catalog>>;
using ScannedCatalogs = std::map<CheckpointContents, Result<CatalogPointer>>;

struct TreeListing {
    Branch root;
    /// The catalogs that the rows were made from, and the checkpoints whose rows wait for a scan.
    ScannedCatalogs used;
    std::map<CheckpointContents, Checkpoint> unscanned;
};

/// It reads no file, so a slow checkpoint never holds up the other rows.
TreeListing listTree(const Snapshot& snapshot, const std::map<RunAddress, QString>& runLabels,
                     const QString& filter, const TensorAddress& sought, const OpenBranches& open,
                     const ScannedCatalogs& catalogs, const Task& task);

} // namespace tensorscope
