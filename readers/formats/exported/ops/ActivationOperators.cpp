#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/exported/ops/Call.h"

namespace tensorscope::exported {
namespace {

using namespace inference;

Array hardSigmoidOf(const Array& x)
{
    return apply(Unary::Relu6, x + 3) / 6;
}

Array geluOp(const Call& call)
{
    return apply(call.choice<Unary>("approximate", {{"none", Unary::Gelu}, {"tanh", Unary::GeluTanh}}),
                 call.self());
}

Array scaledElu(const Array& x, double alpha, double scale, double inputScale)
{
    return select(apply(Binary::Greater, x, Array()), x, apply(Unary::Expm1, x * inputScale) * alpha) * scale;
}

Array eluOp(const Call& call)
{
    return scaledElu(call.self(), call.number("alpha", 1), call.number("scale", 1),
                     call.number("input_scale", 1));
}

Array celuOp(const Call& call)
{
    const double alpha = call.number("alpha", 1);
    return scaledElu(call.self(), alpha, 1, 1 / alpha);
}

Array softplusOp(const Call& call)
{
    const Array x = call.self();
    const double beta = call.number("beta", 1);
    const Array isLinear = apply(Binary::Greater, x * beta, scalarFor(x, call.number("threshold", 20)));
    return select(isLinear, x, apply(Unary::Softplus, x * beta) / beta);
}

Array preluOp(const Call& call)
{
    const Array x = call.self();
    const Array slope = call.tensor("weight");
    return leakyRelu(x, slope.shape() == Shape{1} || slope.rank() != 1 ? slope : alongAxes(slope, x, {1}));
}

Array gluOp(const Call& call)
{
    const Arrays halves = splitEvenly(call.self(), call.integer("dim", -1), 2);
    return halves[0] * apply(Unary::Sigmoid, halves[1]);
}

Array thresholdOp(const Call& call)
{
    return select(apply(Binary::LessEqual, call.self(), call.tensor("threshold")), call.tensor("value"),
                  call.self());
}

} // namespace

Kernels activationOperators()
{
    return {
        {"celu", single(celuOp)},
        {"elu", single(eluOp)},
        {"gelu", single(geluOp)},
        {"glu", single(gluOp)},
        {"hardsigmoid", single([](const Call& c) { return hardSigmoidOf(c.self()); })},
        {"hardswish", single([](const Call& c) { return c.self() * hardSigmoidOf(c.self()); })},
        {"hardtanh", single([](const Call& c) {
             return clip(c.self(), c.number("min_val", -1), c.number("max_val", 1));
         })},
        {"leaky_relu", single([](const Call& c) {
             return leakyRelu(c.self(), scalarFor(c.self(), c.number("negative_slope", 0.01)));
         })},
        {"log_sigmoid", single([](const Call& c) { return apply(Unary::Softplus, c.self() * -1) * -1; })},
        {"mish", unary(Unary::Mish)},
        {"prelu", single(preluOp)},
        {"relu", unary(Unary::Relu)},
        {"relu6", unary(Unary::Relu6)},
        {"selu", unary(Unary::Selu)},
        {"sigmoid", unary(Unary::Sigmoid)},
        {"silu", unary(Unary::Silu)},
        {"softplus", single(softplusOp)},
        {"tanh", unary(Unary::Tanh)},
        {"threshold", single(thresholdOp)},
    };
}

} // namespace tensorscope::exported
