#include "model/compare/ScopeTree.h"

#include "model/compare/ModelCopies.h"

#include <QHash>

#include <algorithm>

namespace tensorscope {
namespace {

/// A deeper name keeps the rest as one piece.
constexpr qsizetype deepestScope = 16;

void addToScope(ScopeRow& scope, const ScopeRow& member)
{
    if (scope.tensors == 0 || member.status == PairStatus::Pending)
        scope.status = member.status;
    else if (scope.status != member.status && scope.status != PairStatus::Pending)
        scope.status = PairStatus::Changed;
    scope.tensors += member.tensors;
    scope.holdsWeights |= member.holdsWeights;
    scope.unusualness = std::max(scope.unusualness, member.unusualness);
    if (member.difference && scope.difference)
        scope.difference->merge(*member.difference);
    else if (member.difference)
        scope.difference = member.difference;
}

Prominence sortKey(const ScopeRow& row, const Comparison& comparison, CompareColumn column)
{
    const Difference difference = row.difference.value_or(Difference());
    const auto keyOf = [&](std::optional<double> value) {
        return Prominence(row.difference && value, value.value_or(0));
    };
    switch (column) {
    case CompareColumn::Status:
        return {prominenceOf(row.status, row.difference).first, 0};
    case CompareColumn::Shapes:
        return {0, double(row.pair ? comparison.pairs[*row.pair].either().tensor.size() : difference.count)};
    case CompareColumn::Unusualness:
        return prominenceOf(row.status, row.difference, row.unusualness);
    case CompareColumn::MaxAbs:
        return keyOf(difference.maxAbs());
    case CompareColumn::Cosine:
        return keyOf(difference.cosine() ? std::optional(-*difference.cosine()) : std::nullopt);
    case CompareColumn::NewNans:
        return keyOf(double(difference.newNonfinite));
    case CompareColumn::Name:
    case CompareColumn::Change:
        break;
    }
    return prominenceOf(row.status, row.difference);
}

} // namespace

std::vector<ScopeRow> scopeRows(const Comparison& comparison, bool byScope)
{
    QHash<QString, std::int64_t> sizes;
    for (const ComparedPair& pair : comparison.pairs) {
        for (const QString& scope : byScope ? outerScopes(pair.name, deepestScope) : QStringList())
            ++sizes[scope];
    }

    std::vector<ScopeRow> rows(1);
    QHash<QString, std::size_t> rowOfScope;
    const auto append = [&rows](std::size_t parent, const QString& name) {
        const QString label = name.mid(rows[parent].name.size());
        rows.push_back(
            {.name = name, .label = label, .parent = parent, .position = rows[parent].children.size()});
        rows[parent].children.push_back(rows.size() - 1);
    };
    for (std::size_t index = 0; index < comparison.pairs.size(); ++index) {
        const ComparedPair& pair = comparison.pairs[index];
        const QStringList scopes = byScope ? outerScopes(pair.name, deepestScope) : QStringList();
        std::size_t parent = 0;
        for (qsizetype depth = 0; depth < scopes.size(); ++depth) {
            const std::int64_t sizeOfInner = depth + 1 < scopes.size() ? sizes[scopes[depth + 1]] : 1;
            if (sizes[scopes[depth]] == sizeOfInner)
                continue;
            if (!rowOfScope.contains(scopes[depth])) {
                rowOfScope[scopes[depth]] = rows.size();
                append(parent, scopes[depth]);
                rows.back().label.chop(1);
            }
            parent = rowOfScope[scopes[depth]];
        }

        append(parent, pair.name);
        ScopeRow& row = rows.back();
        row.pair = index;
        if (!pair.either().label.isEmpty() && pair.either().label != pair.name)
            row.label = pair.either().label;
        row.tensors = 1;
        row.holdsWeights = pair.either().isWeight();
        row.status = pair.status;
        row.difference = pair.hasMeasures() ? pair.difference : std::nullopt;
        row.unusualness = pair.unusualness;
    }

    // A row comes after its parent, so going backwards finishes each before it is added.
    for (std::size_t row = rows.size() - 1; row > 0; --row)
        addToScope(rows[rows[row].parent], rows[row]);
    return rows;
}

void arrangeRows(std::vector<ScopeRow>& rows, const Comparison& comparison, const QString& filter,
                 CompareColumn column, bool isReversed)
{
    std::vector<Prominence> keys;
    keys.reserve(rows.size());
    for (const ScopeRow& row : rows)
        keys.push_back(sortKey(row, comparison, column));
    const bool ranksByChange = column == CompareColumn::Change || column == CompareColumn::Unusualness;
    const auto precedence = [&](std::size_t row) {
        return ranksByChange ? precedenceOf(rows[row].status, rows[row].difference, rows[row].holdsWeights)
                             : 0;
    };
    const auto comesFirst = [&](std::size_t left, std::size_t right) {
        if (isReversed)
            std::swap(left, right);
        if (precedence(left) != precedence(right))
            return precedence(left) > precedence(right);
        return column == CompareColumn::Name ? NaturalOrder()(rows[left].name, rows[right].name)
                                             : keys[left] > keys[right];
    };
    const auto isLeftOut = [&](std::size_t row) {
        const ScopeRow& own = rows[row];
        return own.pair ? !matchesFilter(own.name, filter) && !matchesFilter(own.label, filter)
                        : own.children.empty();
    };

    for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
        std::erase_if(row->children, isLeftOut);
        std::ranges::stable_sort(row->children, comesFirst);
        for (std::size_t position = 0; position < row->children.size(); ++position)
            rows[row->children[position]].position = position;
    }
}

} // namespace tensorscope
