#include "model/curves/SpecProblems.h"

#include "model/curves/DerivedCurves.h"
#include "model/curves/Groups.h"

namespace tensorscope {

std::vector<Error> specProblems(const ShownRuns& runs, const CurveSpec& spec)
{
    std::vector<Error> problems;
    const auto check = [&](const QString& setting, const std::function<void()>& require) {
        if (const Result<void> outcome = runs.empty() ? Result<void>() : attempt(require); !outcome)
            problems.emplace_back(setting + ": " + outcome.error().cause());
    };
    check(Text::tr("Group by"), [&] { requireGroupKeys(runs, spec.options.groups); });
    check(Text::tr("Where"), [&] { requireCondition(runs, spec.where); });
    check(Text::tr("Derived curve"), [&] { DerivedCurves(spec.derived).requireFits(runs); });
    return problems;
}

} // namespace tensorscope
