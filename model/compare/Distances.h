#pragma once

#include "model/compare/Comparison.h"

// More than two checkpoints at once.
namespace tensorscope {

/// One for each letter.
inline constexpr std::size_t mostSides = 26;

/// "A" for 0.
QString sideLetter(std::size_t index);
/// Throws past the limit.
void requireFewSides(qsizetype count);

/// One of A's weights, and its partners.
struct SharedTensor {
    QString name;
    /// One for each side; null where that lacks it, or has it in another shape.
    std::vector<std::shared_ptr<const SideTensor>> sides;
    /// Of its most prominent change from A.
    Prominence prominence;
};

struct Distances {
    QStringList titles;
    /// Row by row: ‖j − i‖ / ‖i‖ over the weights that the two pair. Nothing where that is undefined.
    std::vector<std::optional<double>> relativeL2;
    /// The most changed first.
    std::vector<SharedTensor> tensors;
    /// Whether any two differ in a weight, or do not pair all of theirs.
    bool differ = false;
    QStringList notices;
    std::vector<Error> problems;
    /// Weights that could not be read. A distance that needs one is undefined.
    std::vector<Error> failures;

    std::optional<double> at(std::size_t from, std::size_t to) const
    {
        return relativeL2[from * titles.size() + to];
    }
    /// The titles, without a beginning that they share, such as their run.
    QStringList shortTitles() const;
    /// The most changed for no name. Throws if there is none.
    const SharedTensor& tensorNamed(const QString& name) const;
};

Distances measureDistances(const Snapshot& snapshot, const std::vector<Side>& sides,
                           const CompareRules& rules, const Task& task = {});

} // namespace tensorscope
