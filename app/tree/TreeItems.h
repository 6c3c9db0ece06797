#pragma once

#include "app/tree/Scopes.h"
#include "model/run/Snapshot.h"

namespace tensorscope {

/// One row of the source tree, as a value.
struct TreeItem {
    enum class Kind {
        Source,
        Run,
        Tags,
        Tag,
        Part,
        Steps,
        Checkpoint,
        Scope,
        Tensor,
        Problems,
        PassedOver,
        Path,
        Note
    };

    Kind kind = Kind::Note;
    /// With the kind, tells it from its siblings.
    QString key;
    QString text;
    /// A count or a shape, set quietly at the right.
    QString detail;
    QString tip;
    TensorAddress address;
    SeriesKind seriesKind = SeriesKind::Scalar;
    std::optional<Step> step;
    bool hasChildren = false;
    /// It stands for a run with curves: it has that run's colour and check box.
    bool hasCurves = false;
    bool isProblem = false;
    /// A scope that should be open: it is the only row, or holds the selection, or one of a few matches.
    bool opens = false;
    /// What childItems() needs of a scope. It points into a catalog, so it does not outlast the listing.
    std::shared_ptr<const TensorScope> scope;
    /// What the stored names in a scope begin with; empty where the tree shows labels in their place.
    QString storedScope;

    bool operator==(const TreeItem&) const = default;
};

/// What the tree is made from.
struct TreeInputs {
    const Snapshot& snapshot;
    const std::map<RunAddress, QString>& runLabels;
    QString filter;
    /// A tensor whose scopes are to open.
    TensorAddress sought;
    /// A checkpoint's catalog if it has been scanned; asking has it scanned.
    std::function<std::optional<Result<CatalogPointer>>(const Checkpoint&)> catalogOf;
};

std::vector<TreeItem> sourceItems(const TreeInputs& inputs);
std::vector<TreeItem> childItems(const TreeItem& parent, const TreeInputs& inputs);

} // namespace tensorscope
