#pragma once

#include "model/run/Run.h"

namespace tensorscope {

/// What is known of a matrix's rows: columns of text, each with an item for every row.
struct RowLabels {
    QStringList names;
    std::vector<QStringList> columns;
};

/// The source of one point of a tensor tag that was logged for TensorBoard's projector.
class LoggedEmbedding : public LoggedValueSource {
public:
    /// No columns if it has no metadata. Throws if that cannot be read, or does not fit so many rows.
    virtual RowLabels labels(std::int64_t rows) const = 0;
    /// The tensor of the run's checkpoints that it is; empty if it has a file of its own.
    virtual QString variable() const = 0;
};

/// At the tag's nearest step. Null if the tag is no embedding.
inline const LoggedEmbedding* embeddingAt(const Run& run, const QString& tag, std::optional<Step> step)
{
    const auto found = run.logged.find(tag);
    if (found == run.logged.end() || found->second->kind != SeriesKind::Tensor)
        return nullptr;
    const LoggedSeries& series = *found->second;
    return dynamic_cast<const LoggedEmbedding*>(series.points[series.nearestPosition(step)].source.get());
}

} // namespace tensorscope
