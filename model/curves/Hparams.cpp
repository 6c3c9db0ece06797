#include "model/curves/Hparams.h"

#include "model/core/Numbers.h"

#include <QRegularExpression>
#include <QSet>

namespace tensorscope {
namespace {

/// One program writes 1 where another writes 1.0 or "1".
bool isSameValue(const Property& left, const Property& right)
{
    return left == right || propertyText(left) == propertyText(right);
}

bool onlyNamesRuns(const ShownRuns& runs, const QString& hparam)
{
    constexpr qsizetype mostChoices = 12;
    static const QRegularExpression naming(
        "(dir|path|folder|(run|exp|experiment|trial|job).?(name|id)|^name|^id)$",
        QRegularExpression::CaseInsensitiveOption);
    QSet<QString> texts;
    for (const ShownRun& run : runs) {
        const auto found = run.run->hparams.find(hparam);
        const auto* text = found == run.run->hparams.end() ? nullptr : std::get_if<QString>(&found->second);
        if (!text || parseNumber(*text) || texts.contains(*text))
            return false;
        texts << *text;
    }
    return texts.size() > mostChoices || hparam.contains(naming);
}

} // namespace

Hparams Hparams::of(const ShownRuns& runs, const Task& task)
{
    struct Use {
        const Property* first;
        std::size_t count = 0;
        bool differs = false;
    };
    std::map<QString, Use, NaturalOrder> uses;
    for (const ShownRun& run : runs) {
        task.throwIfStopped();
        // The runs of a sweep mostly have the same names, which then need no search.
        auto use = uses.begin();
        for (const auto& [name, value] : run.run->hparams) {
            if (use == uses.end() || use->first != name)
                use = uses.try_emplace(name, Use{&value}).first;
            ++use->second.count;
            use->second.differs = use->second.differs || !isSameValue(*use->second.first, value);
            ++use;
        }
    }

    Hparams hparams;
    for (const auto& [name, use] : uses) {
        hparams.all << name;
        if (!use.differs && use.count == runs.size())
            continue;
        hparams.differing << name;
        if (!onlyNamesRuns(runs, name))
            hparams.swept << name;
    }
    return hparams;
}

bool isSeed(const QString& hparam)
{
    return hparam.contains("seed", Qt::CaseInsensitive);
}

bool agreeOn(const ShownRuns& runs, const QString& hparam)
{
    const auto valueOf = [&](const ShownRun& run) {
        const auto found = run.run->hparams.find(hparam);
        return found == run.run->hparams.end() ? nullptr : &found->second;
    };
    const Property* first = runs.empty() ? nullptr : valueOf(runs.front());
    return std::ranges::all_of(runs, [&](const ShownRun& run) {
        const Property* value = valueOf(run);
        return value && first ? isSameValue(*value, *first) : value == first;
    });
}

} // namespace tensorscope
