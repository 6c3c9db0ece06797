#pragma once

#include "model/projection/Neighbours.h"
#include "model/projection/Projection.h"

namespace tensorscope {

/// What a search and a chosen row bring out.
struct FoundRows {
    /// A column of the labels; empty if there are none.
    QStringList names;
    /// Those whose label holds the text, a whole match first.
    std::vector<std::int64_t> matches;
    std::optional<std::int64_t> chosen;
    std::vector<SimilarRow> near;
};

/// Throws for an unknown column or row.
FoundRows findRows(const LabelledRows& rows, const ProjectionSpec& spec, const Task& task);

/// What the points' colours stand for: a class, a number, or nothing.
struct PointClasses {
    /// More classes than this share one colour, the rarest first.
    static constexpr int mostColors = 20;

    QString column;
    /// In natural order.
    QStringList names;
    /// For each row, an index into `names`, or -1 for one of the `others`.
    std::vector<int> ofRows;
    qsizetype others = 0;
    /// For each row, in place of classes, if they would be too many and all are numbers.
    std::vector<double> numbers;
    Interval range;
};

/// With no column, by classColumnOf().
PointClasses classesOf(const RowLabels& labels, const QString& column);

} // namespace tensorscope
