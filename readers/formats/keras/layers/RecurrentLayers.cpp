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
    Recurrence(Invocation& call, const QString& type, const Arguments& settings, std::optional<DType> policy)
        : m_call(call)
        , m_type(type)
        , m_settings(settings)
        , m_cell(settings)
        , m_policy(policy)
        , m_goesBackwards(settings.flag("go_backwards"))
        , m_zeroesMasked(settings.flag("zero_output_for_mask"))
    {
        if (type == "RNN") {
            const InnerLayer cell(settings, "cell");
            m_type = cell.type.endsWith("Cell") ? cell.type.chopped(4) : QString();
            m_cell = cell.settings;
            m_policy = cell.policy;
        }
        if (m_type != "LSTM" && m_type != "GRU" && m_type != "SimpleRNN") {
            const QString name = settings.nested("cell").text("class_name", type);
            throw unsupportedUse(Text::tr("the cell \"%1\"").arg(name));
        }
        if (settings.flag("time_major"))
            throw settings.unsupported("time_major");
        settings.ignore("stateful unroll use_cudnn enable_caching_device");
        settings.ignoreIf("num_constants", 0);
        m_cell.ignore("dropout recurrent_dropout seed implementation unit_forget_bias enable_caching_device");
        // Keras 1's names for the same.
        m_cell.ignore("dropout_W dropout_U consume_less inner_init forget_bias_init");
    }

    /// As a direction of a Bidirectional, which overrules these settings.
    void pairUp(bool goesBackwards)
    {
        m_goesBackwards = goesBackwards;
        m_zeroesMasked = m_settings.flag("return_sequences");
    }

    /// The output, then the last states.
    Arrays run(const Array& x, Arrays states, const std::optional<Array>& mask)
    {
        const Shape stateShape{x.sizeOf(0), m_cell.integer("units")};
        const bool givesSequence = m_settings.flag("return_sequences");
        const std::size_t stateCount = m_type == "LSTM" ? 2 : 1;
        if (m_call.isOutline()) {
            Arrays outputs(1 + stateCount, Array::outline(stateShape));
            if (givesSequence)
                outputs.front() = Array::outline({stateShape[0], x.sizeOf(1), stateShape[1]});
            return outputs;
        }

        const Array projected = projectedInput(x);
        const Array zeros = broadcastTo(scalarFor(projected, 0), stateShape);
        states.resize(stateCount, zeros);
        for (Array& state : states)
            state = autocast(state, m_policy);
        Arrays steps;
        Array output = zeros;
        for (std::int64_t count = 0; count < x.sizeOf(1); ++count) {
            m_call.task().throwIfStopped();
            const std::int64_t time = m_goesBackwards ? x.sizeOf(1) - 1 - count : count;
            const Arrays next = step(squeeze(slice(projected, 1, time, 1), {1}), states);
            const Array isReal = mask ? slice(*mask, 1, time, 1) : Array::scalar(1);
            output = select(isReal, next.front(), m_zeroesMasked ? zeros : output);
            for (std::size_t index = 0; index < stateCount; ++index)
                states[index] = select(isReal, next[index], states[index]);
            if (givesSequence)
                steps.push_back(output);
        }
        states.insert(states.begin(), givesSequence ? stack(steps, 1) : output);
        for (Array& result : states)
            result = m_call.dialect().isSince(3) ? autocast(result, m_call.policy()) : result;
        return states;
    }

private:
    Array takeWeight() { return autocast(m_call.takeUncastWeight(), m_policy); }

    /// Takes the weights, and applies the input's to all steps at once.
    Array projectedInput(const Array& x)
    {
        Array projected = contract(autocast(x, m_policy), takeWeight(), m_call.task());
        m_recurrentKernel = takeWeight();
        m_recurrentBias = scalarFor(projected, 0);
        if (!m_cell.flag("use_bias", true))
            return projected;
        const Array bias = takeWeight();
        if (bias.rank() == 1)
            return projected + bias;
        m_recurrentBias = slice(bias, 0, 1, 1);
        return projected + slice(bias, 0, 0, 1);
    }

    Array activated(const Array& x) const { return activate(m_call, m_cell, "activation", x); }
    Array gate(const Array& x) const { return activate(m_call, m_cell, "recurrent_activation", x); }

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
        const Array carried = m_cell.flag("reset_after")
                                ? reset * fromState[2]
                                : splitEvenly(contract(reset * hidden, m_recurrentKernel), -1, 3)[2];
        return {update * hidden + (scalarFor(update, 1) - update) * activated(fromInput[2] + carried)};
    }

    Invocation& m_call;
    QString m_type;
    Arguments m_settings;
    /// The same, unless the cell is a layer of its own.
    Arguments m_cell;
    std::optional<DType> m_policy;
    bool m_goesBackwards;
    bool m_zeroesMasked;
    Array m_recurrentKernel;
    Array m_recurrentBias;
};

/// What a recurrent layer is called with.
struct RecurrentInputs {
    explicit RecurrentInputs(const Invocation& call)
        : states(call.arrays("inputs"))
    {
        if (states.empty())
            throw Error(Text::tr("it has no inputs"));
        // Keras 2 lists the states after the input.
        sequence = states.front();
        states.erase(states.begin());
        const Arrays named = call.arrays("initial_state");
        if (states.empty())
            states = named;
        // Keras 3 passes a sequence's own mask only to a call that has no other tensor.
        mask = call.mask();
        if (call.dialect().isSince(3) && !states.empty() && slotsIn(call.options().value("mask")).empty())
            mask.reset();
    }

    Array sequence;
    Arrays states;
    std::optional<Array> mask;
};

Arrays recurrent(Invocation& call)
{
    const RecurrentInputs inputs(call);
    Recurrence recurrence(call, QString(call.layer().type).remove("CuDNN"), call.options(), call.policy());
    Arrays outputs = recurrence.run(inputs.sequence, inputs.states, inputs.mask);
    if (!call.options().flag("return_state"))
        outputs.resize(1);
    return outputs;
}

Arrays recurrentMask(Invocation& call)
{
    return call.options().flag("return_sequences") ? Arrays{call.maskToPassOn()} : Arrays();
}

Arrays joinedDirections(const Array& forward, const Array& backward, const Arguments& options)
{
    const QString mode = options.text("merge_mode");
    if (mode == "concat")
        return {concatenate({forward, backward}, -1)};
    if (mode == "sum")
        return {forward + backward};
    if (mode == "mul")
        return {forward * backward};
    if (mode == "ave")
        return {(forward + backward) / 2};
    if (!mode.isEmpty())
        throw options.unsupported("merge_mode");
    return {forward, backward};
}

Arrays bidirectional(Invocation& call)
{
    const RecurrentInputs inputs(call);
    call.options().ignoreIf("num_constants", 0);
    const InnerLayer forwardLayer(call.options(), "layer");
    const bool hasOwnBackward = call.options().has("backward_layer");
    const InnerLayer backwardLayer(call.options(), hasOwnBackward ? "backward_layer" : "layer");
    const auto run = [&](const InnerLayer& layer, bool isReversed, const Arrays& states) {
        layer.settings.ignore("return_state");
        Recurrence recurrence(call, layer.type, layer.settings, layer.policy);
        recurrence.pairUp(layer.settings.flag("go_backwards") != isReversed);
        return recurrence.run(inputs.sequence, states, inputs.mask);
    };
    const auto middle = inputs.states.begin() + std::ssize(inputs.states) / 2;
    const Arrays forward = run(forwardLayer, false, {inputs.states.begin(), middle});
    Arrays backward = run(backwardLayer, !hasOwnBackward, {middle, inputs.states.end()});
    if (forwardLayer.settings.flag("return_sequences"))
        backward.front() = subscript(backward.front(), {{}, {.step = -1}});

    Arrays outputs = joinedDirections(forward.front(), backward.front(), call.options());
    if (forwardLayer.settings.flag("return_state")) {
        outputs.insert(outputs.end(), forward.begin() + 1, forward.end());
        outputs.insert(outputs.end(), backward.begin() + 1, backward.end());
    }
    return outputs;
}

Arrays bidirectionalMasks(Invocation& call)
{
    if (!InnerLayer(call.options(), "layer").settings.flag("return_sequences"))
        return {};
    Arrays masks(call.options().has("merge_mode") ? 1 : 2, call.maskToPassOn());
    return masks;
}

} // namespace

Rules recurrentRules()
{
    Rule rule{.function = recurrent,
              .parameters = "inputs|sequences initial_state mask training",
              .masks = recurrentMask,
              .readsMask = true,
              .hasWeights = true};
    Rules rules{{"GRU", rule}, {"LSTM", rule}, {"RNN", rule}, {"SimpleRNN", rule}, {"Bidirectional", rule}};
    rules["Bidirectional"].function = bidirectional;
    rules["Bidirectional"].masks = bidirectionalMasks;
    rule.refusal = Text::tr("this type is not supported");
    rules.insert({{"CuDNNGRU", rule}, {"CuDNNLSTM", rule}});
    return rules;
}

} // namespace tensorscope::keras
