#include "model/compare/Comparison.h"

#include "model/compare/Merging.h"
#include "model/core/Numbers.h"

#include <QElapsedTimer>
#include <QSet>

#include <algorithm>

namespace tensorscope {
namespace {

constexpr int progressMilliseconds = 100;

ComparedPair plannedPair(const SideTensor* a, const SideTensor* b, bool transposes)
{
    ComparedPair pair{.name = a ? a->name : b->name};
    if (a)
        pair.a = std::make_shared<SideTensor>(*a);
    if (b) {
        SideTensor aligned = *b;
        if (const auto ported = a && transposes ? portedKernel(*a, *b) : std::nullopt) {
            aligned.tensor = *ported;
            aligned.axisOrder = a->axisOrder;
            pair.isTransposed = true;
        }
        pair.b = std::make_shared<SideTensor>(std::move(aligned));
    }

    if (!a || !b)
        pair.status = a ? PairStatus::OnlyA : PairStatus::OnlyB;
    else if (pair.a->tensor.shape() != pair.b->tensor.shape())
        pair.status = PairStatus::Reshaped;
    return pair;
}

QString pairingHint(const Comparison& comparison, const PairingRules& rules)
{
    const auto isPorted = [](const ComparedPair& pair) {
        return pair.status == PairStatus::Reshaped && portedKernel(*pair.a, *pair.b);
    };
    if (!rules.transposes && std::ranges::any_of(comparison.pairs, isPorted))
        return Text::tr(
            "Some kernels differ in shape only by their axis order; transposing would compare them.");
    const std::int64_t onlyA = comparison.count(PairStatus::OnlyA);
    const std::int64_t onlyB = comparison.count(PairStatus::OnlyB);
    if (onlyA > 0 && onlyB > 0 && onlyA + onlyB == std::ssize(comparison.pairs))
        return Text::tr("No names match; a rename rule OLD=NEW can pair them.");
    return {};
}

QStringList namesWith(const Comparison& comparison, PairStatus status)
{
    QStringList names;
    for (const ComparedPair& pair : comparison.pairs) {
        if (pair.status != status || pair.either().isCaptured)
            continue;
        if (status == PairStatus::Reshaped) {
            names << Text::tr("%1 is %2 against %3")
                         .arg(pair.name, shapeText(pair.a->tensor.shape()),
                              shapeText(pair.b->tensor.shape()));
        } else {
            names << pair.name;
        }
    }
    return names;
}

Comparison pairedSides(const SideContents& a, const SideContents& b, const CompareRules& rules,
                       const Task& task)
{
    Comparison comparison{a.title, b.title, a.step, b.step};
    comparison.problems = a.problems;
    addOnce(comparison.problems, b.problems);

    const Pairing pairing = pairTensors(a, b, rules.pairing, task);
    std::int64_t hidden = 0;
    std::int64_t encodings = 0;
    for (const Match& match : pairing.matches) {
        ComparedPair pair = plannedPair(match.a ? &a.tensors[*match.a] : nullptr,
                                        match.b ? &b.tensors[*match.b] : nullptr, rules.pairing.transposes);
        if (rules.hidesOptimizer && pair.either().role == Role::Optimizer)
            ++hidden;
        else if (pair.either().role == Role::Encoding && !a.isLone && !b.isLone)
            ++encodings;
        else
            comparison.pairs.push_back(std::move(pair));
    }

    if (hidden > 0)
        comparison.notices << Text::tr("Tensors of optimizer state left out: %1.").arg(groupedText(hidden));
    if (encodings > 0) {
        comparison.notices << Text::tr(
                                  "Quantized weights are compared as what they stand for; scales and packed "
                                  "integers left out: %1.")
                                  .arg(groupedText(encodings));
    }
    for (const QString& rule : pairing.unusedRenames)
        comparison.notices << Text::tr("The rename rule \"%1\" fits no name.").arg(rule);
    if (const QString hint = pairingHint(comparison, rules.pairing); !hint.isEmpty())
        comparison.notices << hint;
    return comparison;
}

} // namespace

QString statusName(PairStatus status)
{
    static const QStringList names{"pending", "same",   "changed",   "reshaped",
                                   "only_a",  "only_b", "unreadable"};
    return names[int(status)];
}

QString statusText(PairStatus status)
{
    const QStringList texts{Text::tr("waiting"),   Text::tr("same"),      Text::tr("changed"),
                            Text::tr("reshaped"),  Text::tr("only in A"), Text::tr("only in B"),
                            Text::tr("unreadable")};
    return texts[int(status)];
}

QString ComparedPair::shapesText() const
{
    if (status == PairStatus::Reshaped)
        return shapeText(a->tensor.shape()) + " → " + shapeText(b->tensor.shape());
    return shapeText(either().tensor.shape());
}

const ComparedPair* Comparison::find(const QString& name) const
{
    const auto found = std::ranges::find(pairs, name, &ComparedPair::name);
    return found == pairs.end() ? nullptr : &*found;
}

const ComparedPair& Comparison::pairNamed(const QString& name) const
{
    if (name.isEmpty() && !pairs.empty())
        return *rankedPairs(*this).front();
    if (const ComparedPair* pair = find(name))
        return *pair;
    QStringList known;
    for (const ComparedPair& pair : pairs)
        known << pair.name;
    throw unknownName(Text::tr("tensor"), name, known);
}

std::int64_t Comparison::count(PairStatus status) const
{
    return std::ranges::count(pairs, status, &ComparedPair::status);
}

Comparison planComparison(const SideContents& a, const SideContents& b, const CompareRules& rules,
                          const Task& task)
{
    const bool mergesA = isAdapterFor(a, b);
    if (!mergesA && !isAdapterFor(b, a))
        return pairedSides(a, b, rules, task);

    // The rules find the adapter's modules in the base. After that, both sides have the same names.
    const SideContents& adapter = mergesA ? a : b;
    const SideContents merged = mergedSide(mergesA ? b : a, adapter, rules.pairing.renames, task);
    CompareRules plain = rules;
    plain.pairing = {};
    Comparison comparison = pairedSides(mergesA ? merged : a, mergesA ? b : merged, plain, task);
    comparison.notices.prepend(mergesA
                                   ? Text::tr("A is a LoRA adapter, and stands for B with it merged in.")
                                   : Text::tr("B is a LoRA adapter, and stands for A with it merged in."));
    const auto beside = std::ranges::count_if(adapter.tensors, [&](const SideTensor& tensor) {
        return tensor.address.part != adapter.tensors.front().address.part;
    });
    if (beside > 0)
        comparison.notices
            << Text::tr("Tensors saved beside the adapter left out: %1.").arg(groupedText(beside));
    return comparison;
}

void measureComparison(Comparison& comparison, const Tolerance& tolerance, const Task& task,
                       const std::function<void()>& progressed)
{
    std::vector<ComparedPair*> pending;
    std::vector<TensorPair> operands;
    for (ComparedPair& pair : comparison.pairs) {
        if (pair.status == PairStatus::Pending) {
            pending.push_back(&pair);
            operands.push_back({pair.a->tensor, pair.b->tensor, pair.isTransposed});
        }
    }

    QElapsedTimer sinceProgress;
    sinceProgress.start();
    measureAll(operands, tolerance, task, [&](std::size_t index, const Result<Difference>& result) {
        ComparedPair& pair = *pending[index];
        if (result) {
            pair.difference = *result;
            pair.status = result->changed > 0 ? PairStatus::Changed : PairStatus::Same;
        } else {
            pair.error = result.error();
            pair.status = PairStatus::Unreadable;
        }
        if (progressed && sinceProgress.hasExpired(progressMilliseconds)) {
            progressed();
            sinceProgress.start();
        }
    });
}

Prominence prominenceOf(PairStatus status, const std::optional<Difference>& difference,
                        std::optional<double> unusualness)
{
    const double change = difference ? difference->relativeL2().value_or(0) : 0;
    switch (status) {
    case PairStatus::Changed:
        if (difference && difference->brokenAt)
            return {9, double(difference->newNonfinite) / double(difference->count)};
        return unusualness ? Prominence(7, *unusualness) : Prominence(6, change);
    case PairStatus::Unreadable:
        return {8, 0};
    case PairStatus::Reshaped:
        return {5, 0};
    case PairStatus::OnlyA:
        return {4, 0};
    case PairStatus::OnlyB:
        return {3, 0};
    case PairStatus::Same:
        return {2, change};
    case PairStatus::Pending:
        break;
    }
    return {1, 0};
}

std::vector<const ComparedPair*> rankedPairs(const Comparison& comparison)
{
    std::vector<const ComparedPair*> ranked;
    ranked.reserve(comparison.pairs.size());
    for (const ComparedPair& pair : comparison.pairs)
        ranked.push_back(&pair);
    std::ranges::stable_sort(ranked, std::greater(), [](const ComparedPair* pair) {
        return prominenceOf(pair->status, pair->difference, pair->unusualness);
    });
    return ranked;
}

int precedenceOf(PairStatus status, const std::optional<Difference>& difference, bool isWeight)
{
    const bool isUrgent = status == PairStatus::Unreadable || (difference && difference->brokenAt);
    const bool isChangedWeight = isWeight && status == PairStatus::Changed;
    return 2 * int(isUrgent) + int(isChangedWeight);
}

const ComparedPair& leadingPair(const Comparison& comparison)
{
    if (comparison.pairs.empty())
        return comparison.pairNamed({});
    return *std::ranges::max(rankedPairs(comparison), {}, [](const ComparedPair* pair) {
        return precedenceOf(pair->status, pair->difference, pair->either().isWeight());
    });
}

QString countSummary(const Comparison& comparison)
{
    using enum PairStatus;
    QStringList counts;
    for (const PairStatus status : {Changed, Same, Reshaped, OnlyA, OnlyB, Unreadable, Pending}) {
        if (const std::int64_t count = comparison.count(status))
            counts << groupedText(count) + ' ' + statusText(status);
    }
    return counts.isEmpty() ? Text::tr("No tensors") : counts.join(", ");
}

QString restoreSummary(const Comparison& comparison)
{
    using enum PairStatus;
    std::int64_t restorable = 0;
    std::int64_t loaded = 0;
    for (const ComparedPair& pair : comparison.pairs) {
        if (pair.either().isCaptured)
            continue;
        ++restorable;
        loaded += pair.status == Same || pair.status == Changed || pair.status == Pending;
    }
    if (restorable == 0 && !comparison.pairs.empty())
        return {};
    if (loaded == restorable)
        return Text::tr("Restoring A into B would load every tensor.");

    QStringList outcomes{Text::tr("load %1").arg(groupedText(loaded))};
    const auto tell = [&](const QString& outcome, const QStringList& names) {
        if (!names.isEmpty())
            outcomes << outcome.arg(groupedText(names.size()), shortList(names, 2));
    };
    tell(Text::tr("skip %1 (%2)"), namesWith(comparison, OnlyA));
    tell(Text::tr("leave %1 unset (%2)"), namesWith(comparison, OnlyB));
    tell(Text::tr("fail on %1 (%2)"), namesWith(comparison, Reshaped) + namesWith(comparison, Unreadable));
    const QString last = outcomes.takeLast();
    return Text::tr("Restoring A into B would %1 and %2.").arg(outcomes.join(", "), last);
}

void addOnce(std::vector<Error>& problems, const std::vector<Error>& more)
{
    if (more.empty())
        return;
    QSet<std::pair<QString, QString>> known;
    for (const Error& problem : problems)
        known.insert({problem.path(), problem.cause()});
    for (const Error& problem : more) {
        const std::pair key(problem.path(), problem.cause());
        if (!known.contains(key))
            problems.push_back(problem);
        known.insert(key);
    }
}

QString shortList(const QStringList& names, qsizetype most)
{
    if (names.size() <= most)
        return names.join(", ");
    return Text::tr("%1 and %2 more").arg(names.mid(0, most).join(", "), groupedText(names.size() - most));
}

} // namespace tensorscope
