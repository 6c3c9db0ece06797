#pragma once

#include "model/catalog/Catalog.h"

// Tensors nested by the scopes of their names, which end at `/` and `.`, a level at a time.
namespace tensorscope {

/// What the tree calls it.
inline const QString& shownName(const TensorEntry& entry)
{
    return entry.label.isEmpty() ? entry.name : entry.label;
}

struct TensorScope {
    /// Never empty, and in the catalog's order. One alone is no scope, but that tensor's own row.
    std::vector<const TensorEntry*> tensors;
    /// Where their names go on, after the scope's own and its separator.
    qsizetype end = 0;
    int depth = 0;
};

/// What lies directly in a scope. A scope that would hold only one other is joined with it: `model.layers`.
std::vector<TensorScope> innerScopes(const TensorScope& scope);

} // namespace tensorscope
