#include "model/compare/ScopeTree.h"

#include <QHash>

namespace tensorscope {
namespace {

/// A deeper name keeps the rest as one piece.
constexpr qsizetype deepestScope = 16;

/// `a.` and `a.b/` for `a.b/c`.
QStringList scopesOf(const QString& name)
{
    QStringList scopes;
    for (qsizetype end = 1; end + 1 < name.size() && scopes.size() < deepestScope; ++end) {
        if (name[end] == '/' || name[end] == '.')
            scopes << name.left(end + 1);
    }
    return scopes;
}

void addToScope(ScopeRow& scope, const ScopeRow& member)
{
    if (scope.tensors == 0 || member.status == PairStatus::Pending)
        scope.status = member.status;
    else if (scope.status != member.status && scope.status != PairStatus::Pending)
        scope.status = PairStatus::Changed;
    scope.tensors += member.tensors;
    scope.unusualness = std::max(scope.unusualness, member.unusualness);
    if (member.difference && scope.difference)
        scope.difference->merge(*member.difference);
    else if (member.difference)
        scope.difference = member.difference;
}

} // namespace

std::vector<ScopeRow> scopeRows(const Comparison& comparison, bool byScope)
{
    QHash<QString, std::int64_t> sizes;
    for (const ComparedPair& pair : comparison.pairs) {
        for (const QString& scope : byScope ? scopesOf(pair.name) : QStringList())
            ++sizes[scope];
    }

    std::vector<ScopeRow> rows(1);
    QHash<QString, std::size_t> rowOfScope;
    const auto append = [&rows](std::size_t parent, const QString& name) {
        rows[parent].children.push_back(rows.size());
        rows.push_back({.name = name, .label = name.mid(rows[parent].name.size()), .parent = parent});
    };
    for (std::size_t index = 0; index < comparison.pairs.size(); ++index) {
        const ComparedPair& pair = comparison.pairs[index];
        const QStringList scopes = byScope ? scopesOf(pair.name) : QStringList();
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
        row.tensors = 1;
        row.status = pair.status;
        row.difference = pair.hasMeasures() ? pair.difference : std::nullopt;
        row.unusualness = pair.unusualness;
    }

    // A row comes after its parent, so going backwards finishes each before it is added.
    for (std::size_t row = rows.size() - 1; row > 0; --row)
        addToScope(rows[rows[row].parent], rows[row]);
    return rows;
}

} // namespace tensorscope
