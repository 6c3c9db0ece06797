#include "model/compare/ModelCopies.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

constexpr qsizetype deepestCopy = 3;

struct ScopeContents {
    /// Of its tensors' names and shapes, in any order.
    std::size_t signature = 0;
    std::int64_t values = 0;
    std::size_t first = 0;
    bool holdsWeights = false;
};

} // namespace

QStringList outerScopes(const QString& name, qsizetype most)
{
    QStringList scopes;
    for (qsizetype end = 1; end + 1 < name.size() && scopes.size() < most; ++end) {
        if (name[end] == '/' || name[end] == '.')
            scopes << name.first(end + 1);
    }
    return scopes;
}

QStringList modelCopiesIn(const Catalog& catalog)
{
    std::map<QString, ScopeContents> scopes;
    std::int64_t values = 0;
    for (std::size_t index = 0; index < catalog.tensors.size(); ++index) {
        const TensorEntry& entry = catalog.tensors[index];
        // An average has a counter of its own.
        if (entry.role == Role::Optimizer || entry.tensor.rank() == 0)
            continue;
        values += entry.tensor.size();
        const Shape& shape = entry.tensor.shape();
        for (const QString& scope : outerScopes(entry.name, deepestCopy)) {
            ScopeContents& own = scopes.try_emplace(scope, ScopeContents{.first = index}).first->second;
            const QStringView inner = QStringView(entry.name).sliced(scope.size());
            own.signature += qHashRange(shape.begin(), shape.end(),
                                        qHash(inner.startsWith(u"module.") ? inner.sliced(7) : inner));
            own.values += entry.tensor.size();
            own.holdsWeights |= entry.role == Role::Trainable;
        }
    }

    // Numbered layers, and two projections of one size, are alike without being copies.
    static const QRegularExpression copy(
        R"((?<![a-z])(ema|swa|avg|average[d]?|target|teacher|momentum|best|shadow)(?![a-z]))",
        QRegularExpression::CaseInsensitiveOption);
    std::map<std::size_t, QStringList> alike;
    for (const auto& [scope, own] : scopes) {
        QStringList& others = alike[own.signature];
        if (own.values >= values / 10 && (others.isEmpty() || !scope.startsWith(others.back())))
            others << scope;
    }
    QStringList best;
    const auto isCopy = [](const QString& scope) { return scope.contains(copy); };
    for (const auto& [signature, names] : alike) {
        const bool isLarger =
            best.isEmpty() || (!names.isEmpty() && scopes[names[0]].values > scopes[best[0]].values);
        if (names.size() > 1 && isLarger && std::ranges::any_of(names, isCopy))
            best = names;
    }
    std::ranges::sort(best, {}, [&](const QString& scope) {
        return std::tuple(isCopy(scope), !scopes[scope].holdsWeights, scopes[scope].first);
    });
    return best;
}

QString scopeNamed(const Catalog& catalog, const QString& name)
{
    const bool isWhole = name.endsWith('/') || name.endsWith('.');
    for (const QString& scope : isWhole ? QStringList{name} : QStringList{name + '/', name + '.'}) {
        if (std::ranges::any_of(catalog.tensors,
                                [&](const TensorEntry& entry) { return entry.name.startsWith(scope); }))
            return scope;
    }
    QStringList known;
    for (const TensorEntry& entry : catalog.tensors) {
        for (const QString& scope : outerScopes(entry.name, deepestCopy))
            known << scope.chopped(1);
    }
    throw unknownName(Text::tr("scope"), name, known);
}

} // namespace tensorscope
