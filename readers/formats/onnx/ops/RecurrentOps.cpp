#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/onnx/ops/Op.h"

#include <algorithm>

namespace tensorscope::onnx {
namespace {

using namespace inference;

using Activation = std::function<Array(const Array&)>;

/// Takes from the front of `alphas` and `betas` what the function has use for.
Activation activationNamed(const QString& name, QVariantList& alphas, QVariantList& betas)
{
    const auto next = [](QVariantList& list, double otherwise) {
        return list.isEmpty() ? otherwise : list.takeFirst().toDouble();
    };
    if (name == u"affine" || name == u"scaledtanh") {
        const double alpha = next(alphas, 1);
        const double beta = next(betas, name == u"affine" ? 0 : 1);
        if (name == u"affine")
            return [=](const Array& x) { return x * alpha + beta; };
        return [=](const Array& x) { return apply(Unary::Tanh, x * beta) * alpha; };
    }

    // The others are operators, with their defaults.
    for (const QString& type :
         QString("Sigmoid Tanh Relu Softsign Softplus Elu LeakyRelu ThresholdedRelu HardSigmoid")
             .split(' ')) {
        if (type.toLower() != name)
            continue;
        Arguments attributes;
        if (isOneOf(type, "Elu LeakyRelu ThresholdedRelu HardSigmoid") && !alphas.isEmpty())
            attributes.set("alpha", alphas.takeFirst());
        if (type == u"HardSigmoid" && !betas.isEmpty())
            attributes.set("beta", betas.takeFirst());
        return [=](const Array& x) { return resultOf(type, attributes, {{x}}); };
    }
    throw Error(Text::tr("its activation \"%1\" is not supported").arg(name));
}

/// The weights and settings of one direction.
struct Cell {
    const Call& call;
    Array recurrent;
    Array recurrentBias;
    /// An LSTM's, for the gates i, o and f; or none.
    Arrays peepholes;
    std::span<const Activation> activations;

    Array fromState(const Array& hidden) const { return linear(hidden, recurrent, recurrentBias, call.task); }

    Array activate(std::size_t which, const Array& sum) const
    {
        if (!call.attributes.has("clip"))
            return activations[which](sum);
        const double bound = call.attributes.number("clip");
        return activations[which](clip(sum, -bound, bound));
    }
};

/// Makes the next states, the hidden one first, from what the input adds to the gates.
using CellStep = Arrays (*)(const Cell&, const Array& fromInput, const Arrays& states);

Arrays plainStep(const Cell& cell, const Array& fromInput, const Arrays& states)
{
    return {cell.activate(0, fromInput + cell.fromState(states[0]))};
}

/// The gates are z, r and h.
Arrays gruStep(const Cell& cell, const Array& fromInput, const Arrays& states)
{
    const Array& hidden = states[0];
    const Arrays inputs = splitEvenly(fromInput, -1, 3);
    const Arrays recurrent = splitEvenly(cell.fromState(hidden), -1, 3);
    const Array update = cell.activate(0, inputs[0] + recurrent[0]);
    const Array reset = cell.activate(0, inputs[1] + recurrent[1]);
    const Array carried = cell.call.attributes.flag("linear_before_reset")
                            ? reset * recurrent[2]
                            : splitEvenly(cell.fromState(reset * hidden), -1, 3)[2];
    const Array candidate = cell.activate(1, inputs[2] + carried);
    return {candidate + update * (hidden - candidate)};
}

/// The gates are i, o, f and c.
Arrays lstmStep(const Cell& cell, const Array& fromInput, const Arrays& states)
{
    const Arrays sums = splitEvenly(fromInput + cell.fromState(states[0]), -1, 4);
    const auto gate = [&](std::size_t index, const Array& memory) {
        return cell.activate(0, cell.peepholes.empty() ? sums[index]
                                                       : sums[index] + cell.peepholes[index] * memory);
    };
    const Array input = gate(0, states[1]);
    const Array forget = cell.call.attributes.flag("input_forget") ? input * -1 + 1 : gate(2, states[1]);
    const Array memory = forget * states[1] + input * cell.activate(1, sums[3]);
    return {gate(1, memory) * cell.activations[2](memory), memory};
}

struct CellKind {
    CellStep step;
    std::int64_t gates;
    std::size_t states;
    QStringList activations;
    /// The attribute that only its steps read.
    const char* ownAttribute;
};

std::vector<Activation> activationsOf(const Call& call, const CellKind& kind, std::int64_t directions)
{
    QStringList names = call.attributes.value("activations").toStringList();
    if (names.isEmpty())
        names = directions == 2 ? kind.activations + kind.activations : kind.activations;
    if (names.size() < directions * kind.activations.size())
        throw call.attributes.unsupported("activations");
    QVariantList alphas = call.attributes.value("activation_alpha").toList();
    QVariantList betas = call.attributes.value("activation_beta").toList();
    std::vector<Activation> activations;
    for (const QString& name : names)
        activations.push_back(activationNamed(name.toLower(), alphas, betas));
    return activations;
}

/// Gives the hidden states of all steps, [length, batch, hidden], and leaves the last `states`.
Array unrolled(const CellKind& kind, const Cell& cell, const Array& fromInputs, Arrays& states,
               bool isBackward)
{
    const std::int64_t length = fromInputs.sizeOf(0);
    const std::optional<Array> lengths = cell.call.optional(4);
    Arrays outputs;
    for (std::int64_t done = 0; done < length; ++done) {
        cell.call.task.throwIfStopped();
        const Array step = Array::scalar(isBackward ? length - 1 - done : done, DType::Int64);
        Arrays next = kind.step(cell, take(fromInputs, step, 0), states);
        outputs.push_back(next[0]);
        if (lengths) {
            // Past its end, a sequence keeps its states and puts out zeros.
            const Array goesOn = apply(Binary::Less, step, expandDims(*lengths, 1));
            outputs.back() = select(goesOn, next[0], scalarFor(next[0], 0));
            for (std::size_t state = 0; state < next.size(); ++state)
                next[state] = select(goesOn, next[state], states[state]);
        }
        states = std::move(next);
    }
    if (isBackward)
        std::ranges::reverse(outputs);
    return stack(outputs, 0);
}

/// The hidden states of all steps and then the last states, each with the directions on its first axis.
Arrays recurrence(const Call& call, const CellKind& kind, const Array& x, const Arrays& initial,
                  const std::vector<bool>& goesBackward)
{
    const std::vector<Activation> activations = activationsOf(call, kind, std::ssize(goesBackward));
    const std::size_t each = kind.activations.size();
    std::vector<Arrays> results(1 + kind.states);
    for (std::size_t direction = 0; direction < goesBackward.size(); ++direction) {
        const auto own = [&](const Array& both) {
            return cast(take(both, Array::scalar(direction, DType::Int64), 0), x.dtype());
        };
        const Array noBias = broadcastTo(scalarFor(x, 0), {call[2].sizeOf(1)});
        const Arrays biases = call.optional(3) ? splitEvenly(own(call[3]), 0, 2) : Arrays{noBias, noBias};
        const Cell cell{call, own(call[2]), biases[1],
                        call.optional(7) ? splitEvenly(own(call[7]), 0, 3) : Arrays(),
                        std::span(activations).subspan(direction * each, each)};
        Arrays states;
        std::ranges::transform(initial, std::back_inserter(states), own);
        const Array fromInputs = linear(x, own(call[1]), biases[0], call.task);
        results[0].push_back(unrolled(kind, cell, fromInputs, states, goesBackward[direction]));
        for (std::size_t state = 0; state < states.size(); ++state)
            results[1 + state].push_back(states[state]);
    }
    Arrays outputs;
    for (const Arrays& directions : results)
        outputs.push_back(cast(stack(directions, 0), call[0].dtype()));
    return outputs;
}

Arrays recurrentOp(const Call& call, const CellKind& kind)
{
    const Arguments& attributes = call.attributes;
    attributes.ignore("activations activation_alpha activation_beta clip output_sequence");
    attributes.ignore(kind.ownAttribute);
    const auto goesBackward = attributes.choice<std::vector<bool>>(
        "direction", {{"forward", {false}}, {"reverse", {true}}, {"bidirectional", {false, true}}});
    const bool isBatchFirst = attributes.flag("layout");
    const auto swapped = [&](const Array& array) { return isBatchFirst ? moveAxis(array, 0, 1) : array; };

    const Array x = swapped(cast(call[0], fullPrecision(call[0].dtype())));
    const std::int64_t hidden = attributes.integer("hidden_size", call[2].sizeOf(-1));
    const Shape stateShape{std::ssize(goesBackward), x.sizeOf(1), hidden};
    requireFit(x.rank() == 3 && hidden > 0 && x.sizeOf(1) != 0
                   && shapesAgree(call[2].shape(), {stateShape[0], sizeProduct(hidden, kind.gates), hidden}),
               call[0].shape(), call[2].shape());

    Arrays outputs(1 + kind.states, Array::outline(stateShape));
    if (x.isOutline()) {
        outputs[0] = Array::outline({stateShape[0], x.sizeOf(0), x.sizeOf(1), hidden});
    } else {
        Arrays initial;
        for (std::size_t input = 5; input < 5 + kind.states; ++input)
            initial.push_back(broadcastTo(call.optional(input) ? swapped(call[input]) : Array(), stateShape));
        outputs = recurrence(call, kind, x, initial, goesBackward);
    }
    outputs[0] = transpose(outputs[0], isBatchFirst ? Integers{2, 1, 0, 3} : Integers{1, 0, 2, 3});
    for (Array& state : std::span(outputs).subspan(1))
        state = swapped(state);
    return outputs;
}

} // namespace

Kernels recurrentOps()
{
    const auto kernelFor = [](const CellKind& kind) -> Kernel {
        return [kind](const Call& call) { return recurrentOp(call, kind); };
    };
    return {
        {"GRU", kernelFor({gruStep, 3, 1, {"Sigmoid", "Tanh"}, "linear_before_reset"})},
        {"LSTM", kernelFor({lstmStep, 4, 2, {"Sigmoid", "Tanh", "Tanh"}, "input_forget"})},
        {"RNN", kernelFor({plainStep, 1, 1, {"Tanh"}, ""})},
    };
}

} // namespace tensorscope::onnx
