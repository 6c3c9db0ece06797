#include "readers/formats/keras/Translation.h"

#include "model/core/Numbers.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/Scope.h"
#include "readers/formats/keras/layers/Rules.h"

#include <span>

namespace tensorscope::keras {
namespace {

using namespace inference;

/// Nested models that are each called twice unfold to a size that doubles with their depth.
constexpr std::size_t mostNodes = 200'000;

Arrays passThrough(const Operands& operands)
{
    return {operands[0]};
}

/// A model fits what it is given to its input's dtype, and to a last axis of size 1.
Operation conformingTo(std::optional<DType> dtype, std::optional<Shape> declared)
{
    return [dtype, declared = std::move(declared)](const Operands& operands) {
        Array x = dtype ? cast(operands[0], *dtype) : operands[0];
        if (declared && x.rank() == std::ssize(*declared) + 1 && x.sizeOf(-1) == 1)
            x = squeeze(x, {-1});
        else if (declared && x.rank() + 1 == std::ssize(*declared) && declared->back() == 1)
            x = expandDims(x, -1);
        return Arrays{x};
    };
}

/// For a sequence or its mask.
Arrays joinBatchAndTime(const Operands& operands)
{
    const Array& x = operands[0];
    if (!isMask(x))
        return {x};
    Shape shape(x.shape().begin() + x.axis(1), x.shape().end());
    shape.front() = sizeProduct(std::span(x.shape()).first(2));
    return {x.withShape(shape)};
}

/// The second operand is the sequence that joinBatchAndTime() was given.
Arrays partBatchAndTime(const Operands& operands)
{
    Shape shape = operands[0].shape();
    shape[operands[0].axis(0)] = operands[1].sizeOf(1);
    shape.insert(shape.begin(), operands[1].sizeOf(0));
    return {operands[0].withShape(shape)};
}

/// Keras 2's, from the sequence, its mask, and the mask of the wrapped layer's output.
Arrays maskOfSteps(const Operands& operands)
{
    if (isMask(operands[2]))
        return partBatchAndTime({{operands[2], operands[0]}});
    Array mask = operands[1];
    while (mask.rank() > 2)
        mask = reduce(Reduction::Any, mask, {-1});
    return {mask};
}

/// Why a layer that has no rule to consume its arguments cannot be run; empty if it can.
QString refusalOver(const Arguments& given, const char* known)
{
    const Result<void> checked = attempt([&] {
        const Arguments arguments = given.tracked();
        commonSettings(arguments);
        arguments.ignore(known);
        arguments.requireAllConsumed();
    });
    return checked ? QString() : checked.error().cause();
}

/// A call of a layer that holds others.
struct OuterCall {
    OuterCall(const LayerConfig& layer, const CallConfig& call, const Symbols& operands)
        : arguments(boundArguments(layer, call, "inputs training mask"))
        , refusal(refusalOver(arguments, "inputs mask layer"))
        , isTraining(arguments.value("training") == true)
    {
        const QVariantList masks = flattened(arguments.value("mask"));
        for (const TensorSlot tensor : slotsIn(arguments.value("inputs"))) {
            const std::optional<TensorSlot> mask = slotIn(masks.value(std::ssize(inputs)));
            inputs.push_back(operands[tensor.index]);
            if (mask)
                inputs.back().mask = operands[mask->index].port;
        }
    }

    Arguments arguments;
    QString refusal;
    bool isTraining;
    Symbols inputs;
};

/// The call as it is inside one that asks for training.
CallConfig inTraining(const LayerConfig& layer, CallConfig call)
{
    const bool takesIt = !layer.layers.empty() || layer.type == "BatchNormalization";
    if (takesIt && !call.named.has("training"))
        call.named.set("training", true);
    return call;
}

class Translator {
public:
    Translator(std::shared_ptr<const LayerConfig> root, Dialect dialect, Task task)
        : m_root(std::move(root))
        , m_dialect(std::move(dialect))
        , m_task(std::move(task))
    {
    }

    Translation run()
    {
        unfold(*m_root, {}, {}, false);
        return std::move(m_result);
    }

private:
    Port add(Node node)
    {
        m_task.throwIfStopped();
        if (m_result.graph.nodes.size() >= mostNodes)
            throw Error(Text::tr("it unfolds past the limit of %1 layers").arg(groupedText(mostNodes)));
        node.scope = node.name.section('/', 0, -2);
        return m_result.graph.add(std::move(node));
    }

    /// Adds the node, and runs `infer` on the outlines of its operands for its outputs' shapes.
    Symbols addInferred(Node node, const Symbols& operands, const Operation& infer)
    {
        Operands outlines;
        const Result<Arrays> results = attempt([&] {
            for (const Symbol& operand : operands) {
                if (!operand.shape || !infer)
                    return Arrays();
                outlines.arrays.push_back(Array::outline(*operand.shape));
            }
            return infer ? infer(outlines) : Arrays();
        });
        for (std::size_t left = operands.size(); left > 0; --left)
            node.inputs.insert(node.inputs.begin(), operands[left - 1].port);

        if (results && !results->empty())
            node.shape = results->front().shape();
        const std::size_t index = add(std::move(node)).node;
        Symbols outputs;
        for (const Array& result : results.value_or(Arrays()))
            outputs.push_back({{index, outputs.size()}, result.shape()});
        return outputs.empty() ? Symbols{{{index}}} : outputs;
    }

    /// A step that is refused still gives its shape.
    Symbol addStep(Node node, const Symbols& operands, const Operation& operation)
    {
        if (node.refusal.isEmpty())
            node.operation = operation;
        return addInferred(std::move(node), operands, operation).front();
    }

    Symbol addInput(const LayerConfig& layer, const QString& name, const Symbol* given)
    {
        const std::optional<Shape> declared = shapeFrom(layer.options.value("batch_shape"));
        const std::optional<DType> dtype = dtypeNamed(layer.options.value("dtype").toString());
        Node node{.name = name,
                  .type = layer.type,
                  .refusal = refusalOver(layer.options, "sparse ragged optional")};
        if (given) {
            const Symbol input = addStep(std::move(node), {*given}, conformingTo(dtype, declared));
            return {input.port, input.shape ? input.shape : declared, given->mask};
        }
        node.kind = node.refusal.isEmpty() ? Node::Kind::Placeholder : Node::Kind::Computed;
        node.dtype = dtype.value_or(DType::Float32);
        // A model that was built by its first batch records that batch's size, but takes any.
        node.shape = declared;
        if (declared && !declared->empty())
            node.shape->front() = unknownSize;
        return {add(std::move(node)), declared};
    }

    /// Gives a layer's outputs their masks. `inputs` are those of a node that reads its operands' masks.
    void addMasks(const Rule& rule, const Binding& binding, const std::vector<Port>& inputs, Symbols& outputs)
    {
        const std::vector<TensorSlot> passed = slotsIn(binding.call.named.value("mask"));
        if (rule.masks) {
            if (passed.empty() && binding.maskOperands.empty() && !makesMask(*binding.layer))
                return;
            const std::size_t node = add({.inputs = inputs, .operation = rule.maskOperation(binding)}).node;
            for (std::size_t output = 0; output < outputs.size(); ++output) {
                outputs[output].mask = {node, output};
                outputs[output].hasMaskForEachOutput = true;
            }
        } else if (rule.masking == Masking::Keeps
                   || rule.masking
                          == (m_dialect.isSince(3) ? Masking::KeepsInKeras3 : Masking::KeepsInKeras2)) {
            const std::vector<TensorSlot> first = slotsIn(rule.firstArgument(binding));
            if (!passed.empty())
                outputs.front().mask = inputs[passed.front().index];
            else if (!first.empty() && binding.maskOperands.contains(first.front().index))
                outputs.front().mask = inputs[binding.maskOperands.at(first.front().index)];
        }
    }

    Symbols addLayer(const LayerConfig& layer, const CallConfig& call, const QString& name,
                     const Symbols& operands)
    {
        const Rule rule = ruleFor(layer);
        const Binding unmasked{{m_root, &layer}, call, m_dialect};
        Binding masked = unmasked;
        std::vector<Port> inputs;
        for (const Symbol& operand : operands)
            inputs.push_back(operand.port);
        for (std::size_t slot = 0; slot < operands.size(); ++slot) {
            if (operands[slot].mask) {
                masked.maskOperands[slot] = inputs.size();
                inputs.push_back(*operands[slot].mask);
            }
        }

        Node node{.name = name,
                  .type = operationName(layer),
                  .refusal = rule.refusal,
                  .attributes = propertiesOf(layer.options)};
        for (const Weight& weight : layer.weights)
            node.weights.push_back(weight.index);
        node.operation = rule.operation(rule.readsMask ? masked : unmasked, Invocation::Mode::Values);
        if (rule.readsMask)
            node.inputs.assign(inputs.begin() + std::ssize(operands), inputs.end());
        Symbols outputs =
            addInferred(std::move(node), operands, rule.operation(unmasked, Invocation::Mode::Outline));
        addMasks(rule, masked, inputs, outputs);
        return outputs;
    }

    Symbols addTimeDistributed(const LayerConfig& layer, const QString& name, const OuterCall& outer)
    {
        const LayerConfig& inner = layer.layers.front();
        const std::optional<DType> policy =
            attempt([&] { return commonSettings(layer.options); }).value_or(std::nullopt);
        const Operation join = [policy](const Operands& in) {
            return joinBatchAndTime({{autocast(in[0], policy)}});
        };
        CallConfig call;
        QVariantList tensors;
        Symbols steps;
        for (const Symbol& sequence : outer.inputs) {
            tensors.append(call.slotFor({}));
            steps.push_back(addStep({}, {sequence}, join));
            if (sequence.mask)
                steps.back().mask = add({.inputs = {*sequence.mask}, .operation = joinBatchAndTime});
        }
        call.positional = tensors.size() == 1 ? tensors : QVariantList{QVariant(tensors)};
        // Keras 3 runs the wrapped layer's code directly, so only the wrapper casts.
        if (m_dialect.isSince(3) && inner.kind == LayerConfig::Kind::Layer
            && policyName(inner.options) != "float64")
            call.named.set("dtype", layer.options.value("dtype"));

        const Symbol& first = outer.inputs.front();
        const Symbol result =
            addCall(inner, outer.isTraining ? inTraining(inner, call) : call, name + '/' + inner.name, steps)
                .front();
        Symbol output = addStep({.name = name, .type = layer.type, .refusal = outer.refusal}, {result, first},
                                partBatchAndTime);
        output.mask = first.mask;
        if (!m_dialect.isSince(3) && (first.mask || result.mask)) {
            const Port none = add({.operation = [](const Operands&) { return Arrays{noMask()}; }});
            output.mask = add({.inputs = {first.port, first.mask.value_or(none), result.mask.value_or(none)},
                               .operation = maskOfSteps});
        }
        noteShapes(inner, {output});
        return {output};
    }

    Symbols addCall(const LayerConfig& layer, const CallConfig& call, const QString& name,
                    const Symbols& operands)
    {
        if (layer.kind != LayerConfig::Kind::Model && layer.kind != LayerConfig::Kind::TimeDistributed)
            return addLayer(layer, call, name, operands);
        const OuterCall outer(layer, call, operands);
        if (outer.inputs.empty())
            return {{add({.name = name, .type = layer.type, .refusal = Text::tr("it has no inputs")})}};
        if (layer.kind == LayerConfig::Kind::TimeDistributed)
            return addTimeDistributed(layer, name, outer);

        Symbols outputs = unfold(layer, name + '/', outer.inputs, outer.isTraining);
        if (outputs.empty())
            return {
                {add({.name = name, .type = layer.type, .refusal = Text::tr("its outputs are missing")})}};
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            const QString alias = index == 0 ? name : name + ':' + QString::number(index);
            outputs[index].port = addStep({.name = alias, .type = layer.type, .refusal = outer.refusal},
                                          {outputs[index]}, passThrough)
                                      .port;
        }
        return outputs;
    }

    void noteShapes(const LayerConfig& layer, const Symbols& outputs)
    {
        std::vector<Shape> shapes;
        for (const Symbol& output : outputs) {
            if (!output.shape)
                return;
            shapes.push_back(*output.shape);
        }
        m_result.outputShapes.emplace(&layer, std::move(shapes));
    }

    Symbols unfold(const LayerConfig& model, const QString& prefix, const Symbols& given, bool isTraining)
    {
        Scope scope(model);
        std::vector<std::pair<const LayerConfig*, std::int64_t>> waiting;
        for (const LayerConfig& layer : model.layers) {
            for (std::int64_t call = 0; call < std::ssize(layer.calls); ++call)
                waiting.emplace_back(&layer, call);
            if (layer.kind != LayerConfig::Kind::Input)
                continue;
            const auto place = std::size_t(
                std::ranges::find(model.inputs, layer.name, &TensorReference::layer) - model.inputs.begin());
            const Symbol input =
                addInput(layer, prefix + layer.name, place < given.size() ? &given[place] : nullptr);
            noteShapes(layer, scope.finish({layer.name, 0}, {input}));
        }

        // Layers are listed after their inputs, except where one is called again further on.
        const auto nameOf = [&](const LayerConfig& layer, std::int64_t call) {
            return prefix + layer.name + (call == 0 ? QString() : '@' + QString::number(call));
        };
        const auto addIfReady = [&](const std::pair<const LayerConfig*, std::int64_t>& item) {
            const auto& [layer, call] = item;
            m_task.throwIfStopped();
            const CallConfig& config = layer->calls[call];
            const std::optional<Symbols> operands = scope.find(config.tensors);
            if (!operands)
                return false;
            const Symbols outputs = addCall(*layer, isTraining ? inTraining(*layer, config) : config,
                                            nameOf(*layer, call), *operands);
            noteShapes(*layer, scope.finish({layer->name, call}, outputs));
            for (const TensorSlot tensor : unmaskedBy(*layer, config, m_dialect))
                scope.dropMask(config.tensors[tensor.index]);
            return true;
        };
        while (std::erase_if(waiting, addIfReady) > 0) { }
        for (const auto& [layer, call] : waiting)
            add({.name = nameOf(*layer, call),
                 .type = layer->type,
                 .refusal = Text::tr("its inputs are missing from the model")});
        return scope.find(model.outputs).value_or(Symbols());
    }

    std::shared_ptr<const LayerConfig> m_root;
    Dialect m_dialect;
    Task m_task;
    Translation m_result;
};

} // namespace

Translation translate(const std::shared_ptr<const LayerConfig>& model, const Dialect& dialect,
                      const Task& task)
{
    return Translator(model, dialect, task).run();
}

} // namespace tensorscope::keras
