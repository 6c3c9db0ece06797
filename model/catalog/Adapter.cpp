#include "model/catalog/Adapter.h"

#include "model/core/Error.h"

#include <cmath>

namespace tensorscope {

double Adapter::scaleOf(const QString& module, std::int64_t rank) const
{
    const double divisor = isRankStabilized ? std::sqrt(double(rank)) : double(rank);
    for (const auto& [pattern, ownAlpha] : alphaPatterns) {
        const QRegularExpressionMatch match =
            pattern.isValid() ? pattern.match(module) : QRegularExpressionMatch();
        if (!pattern.isValid() || !match.isValid())
            throw Error(Text::tr("a key of its alpha_pattern is no usable regular expression"));
        if (match.hasMatch())
            return ownAlpha / divisor;
    }
    return alpha / divisor;
}

std::optional<QString> Adapter::unwrappedName(const QString& saved)
{
    // With biases saved, PEFT also keeps a replaced module's, old and new, under its wrapper's names.
    if (saved.endsWith(u".original_module.bias") || saved.endsWith(u".modules_to_save.bias"))
        return std::nullopt;
    return saved.mid(saved.startsWith(wrapper) ? wrapper.size() : 0).replace(".base_layer.", ".");
}

} // namespace tensorscope
