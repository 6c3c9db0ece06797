#include "app/tree/Scopes.h"

#include "model/core/Limits.h"

namespace tensorscope {
namespace {

bool endsScope(QChar character)
{
    return character == u'/' || character == u'.';
}

/// Moves its end past all further scopes that its tensors share.
void joinChain(TensorScope& scope)
{
    QStringView shared = shownName(*scope.tensors.front());
    shared = shared.sliced(scope.end);
    for (const TensorEntry* tensor : scope.tensors) {
        // Each must keep something to be called by.
        const QStringView rest = QStringView(shownName(*tensor)).sliced(scope.end).chopped(1);
        shared.truncate(std::ranges::mismatch(shared, rest).in1 - shared.begin());
    }
    scope.end += std::find_if(shared.rbegin(), shared.rend(), endsScope).base() - shared.begin();
}

} // namespace

std::vector<TensorScope> innerScopes(const TensorScope& scope)
{
    std::vector<TensorScope> inner;
    QHash<QStringView, std::size_t> positions;
    for (const TensorEntry* tensor : scope.tensors) {
        const QStringView rest = QStringView(shownName(*tensor)).sliced(scope.end);
        const bool mayNest = rest.size() > 2 && scope.depth < limits::nesting;
        const qsizetype length =
            mayNest ? std::find_if(rest.begin() + 1, rest.end(), endsScope) - rest.begin() : rest.size();
        std::size_t position = inner.size();
        if (length + 1 < rest.size()) {
            position = positions.value(rest.first(length), position);
            positions.insert(rest.first(length), position);
        }
        if (position == inner.size())
            inner.push_back({{}, scope.end + length + 1, scope.depth + 1});
        inner[position].tensors.push_back(tensor);
    }
    for (TensorScope& each : inner) {
        if (each.tensors.size() > 1)
            joinChain(each);
    }
    return inner;
}

} // namespace tensorscope
