#include "fuzz/Exercise.h"
#include "fuzz/Targets.h"
#include "model/curves/Formula.h"
#include "model/curves/RunCondition.h"

namespace tensorscope::testing {
namespace {

int runCondition(const QByteArray& input, const Scratch&)
{
    const Properties hparams{
        {"lr", 0.001}, {"optimizer", QString("adam")}, {"seed", std::int64_t(3)}, {"bf16", true}};
    return tolerate([&] {
        RunCondition(QString::fromUtf8(input)).requireFits({&hparams});
        return 1;
    });
}

int runFormula(const QByteArray& input, const Scratch&)
{
    return tolerate([&] {
        const Derivation derivation(QString::fromUtf8(input));
        Formula(derivation).valueAt(7, std::vector<double>(derivation.tags.size(), 0.5));
        return 1;
    });
}

} // namespace

std::vector<FuzzTarget> sweepTargets()
{
    const auto conditions = [] {
        return QByteArrayList{"lr < 0.01 and optimizer == \"adam\"", "not (seed in [1, 2] || !bf16)",
                              "1e-4 <= {lr} != 'x'"};
    };
    const auto formulas = [] {
        return QByteArrayList{"ppl=exp({loss})", "gap = {val/loss} - {train/loss} ** 2",
                              "y={a}>=1 ? max(step,pi,{b}) : -1e3"};
    };
    return {{"where", runCondition, conditions}, {"derive", runFormula, formulas}};
}

} // namespace tensorscope::testing
