#pragma once

#include "model/core/NameSet.h"
#include "model/curves/CurveSpec.h"
#include "model/curves/ShownRuns.h"

namespace tensorscope {

/// Runs side by side: the union of their hyperparameters, and the best and last of some tags.
struct RunTable {
    struct Heading {
        enum class Kind { Hparam, Lowest, Highest, Last };

        Kind kind;
        /// The hyperparameter or the tag.
        QString name;

        QString text() const;
        bool operator==(const Heading&) const = default;
    };
    /// All empty where the run lacks it.
    struct Cell {
        /// Exact.
        QString text;
        std::optional<double> number;
        std::optional<Step> step;

        bool operator==(const Cell&) const = default;
    };
    struct Row {
        ShownRun run;
        std::vector<Cell> cells;
    };

    std::vector<Heading> headings;
    std::vector<Row> rows;
    NameSet runLabels;

    static RunTable of(const ShownRuns& runs, const CurveSpec& spec, const Task& task = {});
};

/// The tags that the table shows: the spec's, or else a few of `tags` that look like results.
QStringList tableTagsOf(const CurveSpec& spec, const QStringList& tags);

/// Numbers by value, then texts, then NaN and what is missing. Those two stay last when `isDescending`.
bool comesBefore(const RunTable::Cell& left, const RunTable::Cell& right, bool isDescending);

} // namespace tensorscope
