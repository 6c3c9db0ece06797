#pragma once

#include <QString>

#include <tuple>

namespace tensorscope {

struct RunAddress {
    QString source;
    QString run;

    bool operator==(const RunAddress&) const = default;
    bool operator<(const RunAddress& other) const
    {
        return std::tie(source, run) < std::tie(other.source, other.run);
    }
};

/// Names a tensor over all steps, or with its later members empty, a part or a run.
struct TensorAddress {
    QString source;
    QString run;
    /// Empty for a logged tag.
    QString part;
    /// A logged tag, or the name in the part's catalog, which is empty for a lone unnamed array.
    QString name;

    RunAddress runAddress() const { return {source, run}; }
    bool isWholeRun() const { return part.isEmpty() && name.isEmpty(); }
    bool isLoggedTag() const { return part.isEmpty() && !name.isEmpty(); }
    bool operator==(const TensorAddress&) const = default;
};

} // namespace tensorscope
