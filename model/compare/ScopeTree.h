#pragma once

#include "model/compare/CompareSpec.h"

namespace tensorscope {

/// A row of the comparison's table: a pair, or a scope that sums up the pairs inside it.
struct ScopeRow {
    /// The whole name, and the piece of it that the rows above do not show.
    QString name;
    QString label;
    /// Indexes into the rows. The root is row 0, and its own parent.
    std::size_t parent = 0;
    std::vector<std::size_t> children;
    /// Its place among its parent's children.
    std::size_t position = 0;
    /// An index into the comparison's pairs; none for a scope.
    std::optional<std::size_t> pair;

    std::int64_t tensors = 0;
    bool holdsWeights = false;
    /// A scope's is that of all its pairs, or else "changed".
    PairStatus status = PairStatus::Pending;
    /// A scope's is that of its measured tensors, laid end to end.
    std::optional<Difference> difference;
    /// A scope's is the highest in it.
    std::optional<double> unusualness;
};

/// With `byScope`, names are split at `/` and `.`, and a scope with one member is joined with it. The
/// rows' order depends on the names alone, so it holds while the comparison fills in.
std::vector<ScopeRow> scopeRows(const Comparison& comparison, bool byScope);

/// Drops the children that hold no pair that fits the filter, and sorts the rest: names in natural order, and
/// every other column with its most notable value first, though by change the weights come before the rest.
/// No row moves in the vector.
void arrangeRows(std::vector<ScopeRow>& rows, const Comparison& comparison, const QString& filter,
                 CompareColumn column, bool isReversed);

} // namespace tensorscope
