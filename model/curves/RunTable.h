#pragma once

#include "model/core/NameSet.h"
#include "model/curves/CurveSpec.h"
#include "model/curves/ShownRuns.h"
#include "model/curves/TableCell.h"

namespace tensorscope {

/// Runs, or groups of runs, side by side: their hyperparameters, and the best and last of some tags.
struct RunTable {
    using Cell = TableCell;

    struct Heading {
        enum class Kind { Count, Hparam, Best, Last };

        Kind kind;
        /// The hyperparameter or the tag.
        QString name;
        bool isHigherBetter = false;
        /// A hyperparameter that tells nothing about the runs: it is the same in all, or only names them.
        bool isIdle = false;

        bool isResult() const { return kind >= Kind::Best; }
        QString text() const;
        /// What `--sort` calls it.
        QString key() const;
        bool operator==(const Heading&) const = default;
    };

    struct Row {
        /// For commands, and for people.
        QString name;
        QString label;
        /// Never empty.
        ShownRuns runs;
        /// One for each of the last headings. A group's are the means over the runs that have the tag.
        std::vector<Cell> results;
    };

    std::vector<Heading> headings;
    std::vector<Row> rows;
    NameSet runLabels;
    bool isGrouped = false;
    /// The rows are groups, whose labels say no more than the columns do.
    bool hasKeyColumns = false;

    /// A hyperparameter's is looked up only now, as there may be hundreds for each of thousands of runs.
    Cell cellAt(const Row& row, std::size_t column) const;
    /// The best finite number in a column of results, if there are several to choose from.
    std::optional<double> bestIn(std::size_t column) const;
};

/// The tags that the table shows: the spec's, or else a few of `tags` that look like results.
QStringList tableTagsOf(const CurveSpec& spec, const QStringList& tags);

} // namespace tensorscope
