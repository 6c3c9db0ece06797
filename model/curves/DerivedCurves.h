#pragma once

#include "model/core/Task.h"
#include "model/curves/Formula.h"
#include "model/curves/ShownRuns.h"

namespace tensorscope {

/// The curves that `--derive` adds to each run that has their tags. One may use those before it.
class DerivedCurves {
public:
    /// Throws for a definition that has no name or no tag.
    explicit DerivedCurves(const QStringList& definitions = {});

    /// Null for a tag that is not derived.
    const Derivation* find(const QString& tag) const;
    /// Whether the run has the tag, logged or derived. It computes nothing.
    bool has(const Run& run, const QString& tag) const;
    /// Those that any of the runs has.
    QStringList namesIn(const ShownRuns& runs) const;
    /// The logged tag whose steps it has.
    QString loggedTagOf(const QString& tag) const;
    /// Those that the tags need.
    QStringList definitionsFor(const QStringList& tags) const;

    /// Throws for bad arithmetic, for a name that is taken, and for tags that none of the runs has together.
    void requireFits(const ShownRuns& runs) const;

    /// Logged or derived; empty if the run lacks it. A derived one has the points of its first tag that lie
    /// within the steps of the others, which are read on a straight line between their own points.
    Series seriesOf(const Run& run, const QString& tag, const Task& task = {});

private:
    std::optional<std::size_t> placeOf(const QString& tag) const;
    /// One flag for each derivation.
    std::vector<bool> neededFor(QStringList tags) const;
    Series derive(std::size_t place, const std::vector<Series>& inputs, const Task& task);

    std::vector<Derivation> m_derivations;
    /// Made when first needed.
    std::vector<std::unique_ptr<Formula>> m_formulas;
};

} // namespace tensorscope
