#include "model/inference/Algebra.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/exported/ops/Call.h"

namespace tensorscope::exported {
namespace {

using namespace inference;

/// Gives the next states, the hidden one first, from the input's and the hidden state's parts of the gates.
using Cell = Arrays (*)(const Array& fromInput, const Array& fromHidden, const Arrays& states);

Arrays lstmCell(const Array& fromInput, const Array& fromHidden, const Arrays& states)
{
    requireFit(states.size() == 2, {std::ssize(states)}, {2});
    // Input, forget, candidate, output.
    const Arrays gates = splitEvenly(fromInput + fromHidden, -1, 4);
    const Array memory = apply(Unary::Sigmoid, gates[1]) * states[1]
                       + apply(Unary::Sigmoid, gates[0]) * apply(Unary::Tanh, gates[2]);
    return {apply(Unary::Sigmoid, gates[3]) * apply(Unary::Tanh, memory), memory};
}

Arrays gruCell(const Array& fromInput, const Array& fromHidden, const Arrays& states)
{
    const Arrays input = splitEvenly(fromInput, -1, 3);
    const Arrays hidden = splitEvenly(fromHidden, -1, 3);
    const Array reset = apply(Unary::Sigmoid, input[0] + hidden[0]);
    const Array kept = apply(Unary::Sigmoid, input[1] + hidden[1]);
    const Array candidate = apply(Unary::Tanh, input[2] + reset * hidden[2]);
    return {candidate + kept * (states[0] - candidate)};
}

template <Unary activation>
Arrays plainCell(const Array& fromInput, const Array& fromHidden, const Arrays&)
{
    return {apply(activation, fromInput + fromHidden)};
}

/// One direction of one layer, over [length, batch, features]. The weights are the input's and the hidden
/// state's, then perhaps their biases.
Array sweepSequence(Cell cell, const Array& x, std::span<const Array> weights, bool isBackward,
                    Arrays& states, const Task& task)
{
    const auto bias = [&](std::size_t index) {
        return weights.size() > 2 ? std::optional(weights[2 + index]) : std::nullopt;
    };
    Arrays steps = unstack(linear(x, weights[0], bias(0), task), 0);
    for (std::size_t done = 0; done < steps.size(); ++done) {
        task.throwIfStopped();
        Array& step = steps[isBackward ? steps.size() - 1 - done : done];
        states = cell(step, linear(states.front(), weights[1], bias(1), task), states);
        step = states.front();
    }
    return stack(steps, 0);
}

/// Gives the sequence, and then each kind of state at its end.
Arrays recurrentOp(const Call& call, Cell cell)
{
    call.ignore("dropout train");
    const bool isBatchFirst = call.flag("batch_first");
    const std::int64_t layers = call.integer("num_layers");
    const std::int64_t directions = call.flag("bidirectional") ? 2 : 1;
    const std::int64_t weightsEach = call.flag("has_biases") ? 4 : 2;
    const Arrays weights = call.tensors("params");
    const Arrays firstStates = call.tensors("hx");
    if (firstStates.empty() || std::ssize(weights) != layers * directions * weightsEach)
        throw Error(Text::tr("a projection of the hidden state is not supported"));

    Array x = isBatchFirst ? moveAxis(call.self(), 0, 1) : call.self();
    std::vector<Arrays> lastStates(firstStates.size());
    for (std::int64_t layer = 0; layer < layers; ++layer) {
        Arrays sequences;
        for (std::int64_t direction = 0; direction < directions; ++direction) {
            const std::int64_t number = layer * directions + direction;
            Arrays states;
            for (const Array& all : firstStates)
                states.push_back(take(all, Array::scalar(number, DType::Int64), 0));
            const auto own = std::span(weights).subspan(number * weightsEach, weightsEach);
            sequences.push_back(sweepSequence(cell, x, own, direction == 1, states, call.task()));
            for (std::size_t kind = 0; kind < states.size(); ++kind)
                lastStates[kind].push_back(states[kind]);
        }
        x = concatenate(sequences, -1);
    }

    Arrays outputs{isBatchFirst ? moveAxis(x, 0, 1) : x};
    for (const Arrays& states : lastStates)
        outputs.push_back(stack(states, 0));
    return outputs;
}

Kernel recurring(Cell cell)
{
    return [cell](const Call& call) { return recurrentOp(call, cell); };
}

} // namespace

Kernels recurrentOperators()
{
    return {
        {"gru", recurring(gruCell)},
        {"lstm", recurring(lstmCell)},
        {"rnn_relu", recurring(plainCell<Unary::Relu>)},
        {"rnn_tanh", recurring(plainCell<Unary::Tanh>)},
    };
}

} // namespace tensorscope::exported
