#include "model/compare/Distances.h"

#include "model/core/Numbers.h"

#include <QHash>

namespace tensorscope {
namespace {

/// One weight of two sides.
struct PairedWeight {
    std::size_t from;
    std::size_t to;
    QString name;
    TensorPair operands;
};

/// Where there are no weights, as in logged images, all numbers count.
void keepWeights(Comparison& comparison)
{
    const auto isWeight = [](const ComparedPair& pair) {
        return (pair.a && pair.a->isWeight()) || (pair.b && pair.b->isWeight());
    };
    if (std::ranges::any_of(comparison.pairs, isWeight))
        std::erase_if(comparison.pairs, std::not_fn(isWeight));
    std::erase_if(comparison.pairs, [](const ComparedPair& pair) {
        return (pair.a && !pair.a->tensor.isNumeric()) || (pair.b && !pair.b->tensor.isNumeric());
    });
}

class DistanceMeter {
public:
    explicit DistanceMeter(std::size_t count)
        : m_count(count)
        , m_totals(count * count)
        , m_isBroken(count * count)
    {
    }

    void plan(std::size_t from, std::size_t to, Comparison comparison)
    {
        keepWeights(comparison);
        addOnce(m_distances.problems, comparison.problems);
        for (const ComparedPair& pair : comparison.pairs) {
            if (pair.status != PairStatus::Pending)
                continue;
            m_weights.push_back({from, to, pair.name, {pair.a->tensor, pair.b->tensor, pair.isTransposed}});
            if (from == 0)
                share(pair, to);
        }
        if (const std::int64_t unpaired =
                std::ssize(comparison.pairs) - comparison.count(PairStatus::Pending))
            m_unpaired
                << Text::tr("%1 of %2 and %3").arg(groupedText(unpaired), sideLetter(from), sideLetter(to));
    }

    Distances measure(QStringList titles, const Tolerance& tolerance, const Task& task)
    {
        // Weight by weight, so that each is still in the system's cache for its next partner.
        std::ranges::stable_sort(m_weights, {}, &PairedWeight::name);
        std::vector<TensorPair> operands;
        std::ranges::transform(m_weights, std::back_inserter(operands), &PairedWeight::operands);
        std::vector<Result<Difference>> results(operands.size());
        measureAll(operands, tolerance, task,
                   [&](std::size_t index, Result<Difference> result) { results[index] = std::move(result); });
        for (std::size_t index = 0; index < results.size(); ++index)
            add(m_weights[index], results[index]);

        m_distances.titles = std::move(titles);
        fillMatrix();
        std::ranges::stable_sort(m_distances.tensors, std::greater(), &SharedTensor::prominence);
        return std::move(m_distances);
    }

private:
    void share(const ComparedPair& pair, std::size_t to)
    {
        if (!m_shared.contains(pair.name)) {
            m_shared.insert(pair.name, m_distances.tensors.size());
            m_distances.tensors.push_back({pair.name, {pair.a}});
            m_distances.tensors.back().sides.resize(m_count);
        }
        m_distances.tensors[m_shared[pair.name]].sides[to] = pair.b;
    }

    void add(const PairedWeight& weight, const Result<Difference>& result)
    {
        const std::size_t cell = weight.from * m_count + weight.to;
        if (!result) {
            m_isBroken[cell] = true;
            return m_failures.push_back(result.error());
        }
        m_totals[cell].merge(*result);
        if (weight.from == 0) {
            Prominence& most = m_distances.tensors[m_shared[weight.name]].prominence;
            most = std::max(
                most, prominenceOf(result->changed > 0 ? PairStatus::Changed : PairStatus::Same, *result));
        }
    }

    void fillMatrix()
    {
        m_distances.relativeL2.resize(m_count * m_count);
        QStringList nonfinite;
        for (std::size_t from = 0; from < m_count; ++from) {
            m_distances.relativeL2[from * m_count + from] = 0;
            for (std::size_t to = from + 1; to < m_count; ++to) {
                Difference total = m_totals[from * m_count + to];
                m_distances.differ |= total.changed > 0;
                if (total.nonfiniteA > 0)
                    nonfinite << sideLetter(from);
                if (total.nonfiniteB > 0)
                    nonfinite << sideLetter(to);
                if (total.finite == 0 || m_isBroken[from * m_count + to])
                    continue;
                m_distances.relativeL2[from * m_count + to] = total.relativeL2();
                std::swap(total.aa, total.bb);
                m_distances.relativeL2[to * m_count + from] = total.relativeL2();
            }
        }
        addOnce(m_distances.failures, m_failures);
        m_distances.differ |= !m_unpaired.isEmpty();
        if (!m_unpaired.isEmpty()) {
            m_distances.notices << Text::tr("Weights with no partner of their shape are left out: %1.")
                                       .arg(shortList(m_unpaired));
        }
        nonfinite.removeDuplicates();
        if (!nonfinite.isEmpty())
            m_distances.notices << Text::tr("NaN or Inf in %1 is left out.").arg(nonfinite.join(", "));
    }

    std::size_t m_count;
    Distances m_distances;
    std::vector<PairedWeight> m_weights;
    QHash<QString, std::size_t> m_shared;
    /// These two are filled above the diagonal.
    std::vector<Difference> m_totals;
    std::vector<bool> m_isBroken;
    std::vector<Error> m_failures;
    QStringList m_unpaired;
};

} // namespace

QString sideLetter(std::size_t index)
{
    return QChar(u'A' + int(index));
}

void requireFewSides(qsizetype count)
{
    if (std::cmp_greater(count, mostSides))
        throw Error(
            Text::tr("at most %1 checkpoints are compared at once; drift follows any number").arg(mostSides));
}

QStringList Distances::shortTitles() const
{
    QStringList rests;
    for (const QString& title : titles) {
        if (!title.contains(", ") || title.section(", ", 0, -2) != titles.front().section(", ", 0, -2))
            return titles;
        rests << title.section(", ", -1);
    }
    return rests;
}

const SharedTensor& Distances::tensorNamed(const QString& name) const
{
    QStringList known;
    for (const SharedTensor& tensor : tensors) {
        if (name.isEmpty() || tensor.name == name)
            return tensor;
        known << tensor.name;
    }
    throw name.isEmpty() ? Error(Text::tr("no other side has one of A's weights"))
                         : unknownName(Text::tr("shared weight"), name, known);
}

Distances measureDistances(const Snapshot& snapshot, const std::vector<Side>& sides,
                           const CompareRules& rules, const Task& task)
{
    requireFewSides(std::ssize(sides));
    std::vector<SideContents> contents;
    QStringList titles;
    for (const Side& side : sides) {
        contents.push_back(loadSide(snapshot, side, task));
        titles << contents.back().title;
    }
    DistanceMeter meter(sides.size());
    for (std::size_t from = 0; from < sides.size(); ++from) {
        for (std::size_t to = from + 1; to < sides.size(); ++to)
            meter.plan(from, to, planComparison(contents[from], contents[to], rules, task));
    }
    return meter.measure(std::move(titles), rules.tolerance, task);
}

} // namespace tensorscope
