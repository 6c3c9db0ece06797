#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Rules.h"

namespace tensorscope::keras {
namespace {

using namespace inference;

/// One direction of a recurrent layer. Its first state is its output.
class Recurrence {
public:
    Recurrence(Invocation& call, const QString& type, const Options& options)
        : m_call(call)
        , m_type(type == "RNN" ? options.nested("cell").text("class_name").remove("Cell") : type)
        , m_options(options.with(options.nested("cell").nested("config")))
    {
        if (m_type != "LSTM" && m_type != "GRU" && m_type != "SimpleRNN")
            throw unsupportedUse(Text::tr("the cell \"%1\"").arg(m_type));
        if (m_options.flag("time_major"))
            throw unsupportedUse("time_major");
    }

    /// The output, then the last states.
    Arrays run(const Array& x, Arrays states, const std::optional<Array>& mask)
    {
        const Shape stateShape{x.sizeOf(0), m_options.integer("units")};
        const bool givesSequence = m_options.flag("return_sequences");
        const std::size_t stateCount = m_type == "LSTM" ? 2 : 1;
        if (m_call.isOutline()) {
            Arrays outputs(1 + stateCount, Array::outline(stateShape));
            if (givesSequence)
                outputs.front() = Array::outline({stateShape[0], x.sizeOf(1), stateShape[1]});
            return outputs;
        }

        Array projected = projectedInput(x);
        const Array zeros = broadcastTo({}, stateShape);
        states.resize(stateCount, zeros);
        Arrays steps;
        Array output = zeros;
        for (std::int64_t count = 0; count < x.sizeOf(1); ++count) {
            m_call.task().throwIfStopped();
            const std::int64_t time = m_options.flag("go_backwards") ? x.sizeOf(1) - 1 - count : count;
            const Arrays next = step(squeeze(slice(projected, 1, time, 1), {1}), states);
            const Array isReal = mask ? slice(*mask, 1, time, 1) : Array::scalar(1);
            output = select(isReal, next.front(), m_options.flag("zero_output_for_mask") ? zeros : output);
            for (std::size_t index = 0; index < stateCount; ++index)
                states[index] = select(isReal, next[index], states[index]);
            if (givesSequence)
                steps.push_back(output);
        }
        states.insert(states.begin(), givesSequence ? stack(steps, 1) : output);
        return states;
    }

private:
    /// Takes the weights, and applies the input's to all steps at once.
    Array projectedInput(const Array& x)
    {
        Array projected = contract(x, m_call.takeWeight(), m_call.task());
        m_recurrentKernel = m_call.takeWeight();
        if (!m_options.flag("use_bias", true))
            return projected;
        const Array bias = m_call.takeWeight();
        if (bias.rank() == 1)
            return projected + bias;
        m_recurrentBias = slice(bias, 0, 1, 1);
        return projected + slice(bias, 0, 0, 1);
    }

    Array activated(const Array& x) const { return activate(m_call, m_options.value("activation"), x); }
    Array gate(const Array& x) const { return activate(m_call, m_options.value("recurrent_activation"), x); }

    Arrays step(const Array& input, const Arrays& states) const
    {
        const Array& hidden = states.front();
        const Array recurrent = contract(hidden, m_recurrentKernel) + m_recurrentBias;
        if (m_type == "SimpleRNN")
            return {activated(input + recurrent)};
        if (m_type == "LSTM") {
            // The gates are input, forget, candidate and output.
            const Arrays gates = splitEvenly(input + recurrent, -1, 4);
            const Array cell = gate(gates[1]) * states[1] + gate(gates[0]) * activated(gates[2]);
            return {gate(gates[3]) * activated(cell), cell};
        }

        const Arrays fromInput = splitEvenly(input, -1, 3);
        const Arrays fromState = splitEvenly(recurrent, -1, 3);
        const Array update = gate(fromInput[0] + fromState[0]);
        const Array reset = gate(fromInput[1] + fromState[1]);
        const Array carried = m_options.flag("reset_after")
                                ? reset * fromState[2]
                                : splitEvenly(contract(reset * hidden, m_recurrentKernel), -1, 3)[2];
        return {update * hidden + (Array::scalar(1) - update) * activated(fromInput[2] + carried)};
    }

    Invocation& m_call;
    QString m_type;
    Options m_options;
    Array m_recurrentKernel;
    Array m_recurrentBias;
};

/// Keras 2 lists them after the input.
Arrays initialStates(const Invocation& call)
{
    const Arrays inputs = call.inputs();
    if (inputs.size() > 1)
        return {inputs.begin() + 1, inputs.end()};
    return call.arrays(call.argument(1, {"initial_state"}));
}

Arrays recurrent(Invocation& call)
{
    Recurrence recurrence(call, QString(call.type()).remove("CuDNN"), call.options());
    Arrays outputs = recurrence.run(call.input(), initialStates(call), call.maskOf(call.argument(0)));
    if (!call.options().flag("return_state"))
        outputs.resize(1);
    return outputs;
}

Arrays joinedDirections(const Array& forward, const Array& backward, const QString& mode)
{
    if (mode == "concat")
        return {concatenate({forward, backward}, -1)};
    if (mode == "sum")
        return {forward + backward};
    if (mode == "mul")
        return {forward * backward};
    if (mode == "ave")
        return {(forward + backward) / Array::scalar(2)};
    return {forward, backward};
}

Arrays bidirectional(Invocation& call)
{
    const Options forwardLayer = call.options().nested("layer");
    const Options settings = forwardLayer.nested("config");
    const Arrays states = initialStates(call);
    const auto middle = states.begin() + std::ssize(states) / 2;
    const auto run = [&](const Options& layer, bool isReversed, const Arrays& initial) {
        Options options = layer.nested("config");
        options.set("go_backwards", settings.flag("go_backwards") != isReversed);
        options.set("zero_output_for_mask", settings.flag("return_sequences"));
        return Recurrence(call, layer.text("class_name"), options)
            .run(call.input(), initial, call.maskOf(call.argument(0)));
    };
    const Arrays forward = run(forwardLayer, false, {states.begin(), middle});
    const bool hasOwnBackward = call.options().has("backward_layer");
    Arrays backward = run(hasOwnBackward ? call.options().nested("backward_layer") : forwardLayer, true,
                          {middle, states.end()});
    if (settings.flag("return_sequences"))
        backward.front() = subscript(backward.front(), {{}, {.step = -1}});

    Arrays outputs = joinedDirections(forward.front(), backward.front(), call.options().text("merge_mode"));
    if (settings.flag("return_state")) {
        outputs.insert(outputs.end(), forward.begin() + 1, forward.end());
        outputs.insert(outputs.end(), backward.begin() + 1, backward.end());
    }
    return outputs;
}

} // namespace

Rules recurrentRules()
{
    Rule rule{.function = recurrent, .masking = Masking::Keeps, .readsMask = true, .hasWeights = true};
    Rules rules{{"GRU", rule}, {"LSTM", rule}, {"RNN", rule}, {"SimpleRNN", rule}, {"Bidirectional", rule}};
    rules["Bidirectional"].function = bidirectional;
    rule.refusal = Text::tr("this type is not supported");
    rules.insert({{"CuDNNGRU", rule}, {"CuDNNLSTM", rule}});
    return rules;
}

} // namespace tensorscope::keras
