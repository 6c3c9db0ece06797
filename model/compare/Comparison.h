#pragma once

#include "model/compare/Measuring.h"
#include "model/compare/Pairing.h"

namespace tensorscope {

enum class PairStatus { Pending, Same, Changed, Reshaped, OnlyA, OnlyB, Unreadable };

/// As `diff --json` spells it, and as people read it.
QString statusName(PairStatus status);
QString statusText(PairStatus status);

struct ComparedPair {
    /// A's name, if it is in A.
    QString name;
    /// Null on the side that lacks it.
    std::shared_ptr<const SideTensor> a;
    std::shared_ptr<const SideTensor> b;
    /// B's tensor has been turned to A's axis order.
    bool isTransposed = false;
    PairStatus status = PairStatus::Pending;
    /// Present if it is the same or changed.
    std::optional<Difference> difference;
    /// How many times its usual size the change is; see Suspects.h.
    std::optional<double> unusualness;
    std::optional<Error> error;

    const SideTensor& either() const { return a ? *a : *b; }
    /// Strings have a status, but no measures.
    bool hasMeasures() const { return difference && a->tensor.isNumeric() && b->tensor.isNumeric(); }
    /// `[5, 6]`, or `[5, 6] → [5, 5]`.
    QString shapesText() const;
};

struct CompareRules {
    PairingRules pairing;
    Tolerance tolerance;
    bool hidesOptimizer = false;

    bool operator==(const CompareRules&) const = default;
};

struct Comparison {
    QString titleA;
    QString titleB;
    std::optional<Step> stepA;
    std::optional<Step> stepB;
    std::vector<ComparedPair> pairs;
    /// What was left out, and what might pair better.
    QStringList notices;
    /// Damage in either side's files.
    std::vector<Error> problems;

    const ComparedPair* find(const QString& name) const;
    /// The most prominent one for no name. Throws if there is none.
    const ComparedPair& pairNamed(const QString& name) const;
    std::int64_t count(PairStatus status) const;
    bool differs() const { return count(PairStatus::Same) != std::ssize(pairs); }
};

/// Pairs the tensors without reading them. Those of one shape are left pending.
Comparison planComparison(const SideContents& a, const SideContents& b, const CompareRules& rules,
                          const Task& task = {});

/// Measures the pending pairs. `progressed` is called now and then, while `comparison` holds still.
void measureComparison(Comparison& comparison, const Tolerance& tolerance, const Task& task = {},
                       const std::function<void()>& progressed = {});

/// Larger for what deserves a look sooner: new NaNs, then changes by their size, then what did not pair.
using Prominence = std::pair<int, double>;
Prominence prominenceOf(PairStatus status, const std::optional<Difference>& difference,
                        std::optional<double> unusualness = {});
/// Most prominent first.
std::vector<const ComparedPair*> rankedPairs(const Comparison& comparison);

/// The window ranks by this before prominence: first what broke or cannot be read, and in each class the
/// weights that changed, as all else changes much as a matter of course.
int precedenceOf(PairStatus status, const std::optional<Difference>& difference, bool isWeight);
/// The pair that the window shows first. Throws if there is
/// none.
const ComparedPair& leadingPair(const Comparison& comparison);

/// "12 changed, 3 same, 1 only in A"
QString countSummary(const Comparison& comparison);
/// What a restore of A into a model shaped as B would load, skip, leave unset and fail on. Empty if there
/// are only captures.
QString restoreSummary(const Comparison& comparison);

/// Appends those of `more` that are not there yet. It looks at all of both, so gather them first.
void addOnce(std::vector<Error>& problems, const std::vector<Error>& more);

/// "a, b, c and 4 more"
QString shortList(const QStringList& names, qsizetype most = 3);

} // namespace tensorscope
