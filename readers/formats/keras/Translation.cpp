#include "readers/formats/keras/Translation.h"

#include "model/core/Numbers.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Reductions.h"
#include "model/inference/ShapeOperations.h"
#include "readers/formats/keras/layers/Rules.h"

#include <span>

namespace tensorscope::keras {
namespace {

using namespace inference;

/// Nested models that are each called twice unfold to a size that doubles with their depth.
constexpr std::size_t mostNodes = 200'000;

/// A tensor of the model, with what is known about it before it is computed.
struct Symbol {
    Port port;
    std::optional<Shape> shape;
    /// Says which steps of a sequence are real, and which are padding.
    std::optional<Port> mask;
};

using Symbols = std::vector<Symbol>;
/// A layer's name, and the number of its call.
using CallKey = std::pair<QString, std::int64_t>;

Arrays passThrough(const Operands& operands)
{
    return {operands[0]};
}

Arrays joinBatchAndTime(const Operands& operands)
{
    const Array& x = operands[0];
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

/// The calls of a model that are done, and what they gave.
class Scope {
public:
    explicit Scope(const LayerConfig& model)
    {
        for (const LayerConfig& layer : model.layers) {
            for (const CallConfig& call : layer.calls) {
                for (const TensorReference& tensor : call.tensors) {
                    if (tensor.shape && tensor.output == 0)
                        m_recordedShapes[{tensor.layer, tensor.call}] = *tensor.shape;
                }
            }
        }
    }

    /// Where no shape could be inferred, as after a Lambda, the file may have recorded one.
    const Symbols& finish(const CallKey& call, Symbols outputs)
    {
        if (!outputs.empty() && !outputs.front().shape && m_recordedShapes.contains(call))
            outputs.front().shape = m_recordedShapes.at(call);
        return m_outputs[call] = std::move(outputs);
    }

    /// Nothing unless all of them are done.
    std::optional<Symbols> find(const std::vector<TensorReference>& tensors) const
    {
        Symbols symbols;
        for (const TensorReference& tensor : tensors) {
            const auto found = m_outputs.find({tensor.layer, tensor.call});
            if (found == m_outputs.end() || found->second.empty() || tensor.output < 0)
                return std::nullopt;
            const Symbols& outputs = found->second;
            // A layer that is not understood is taken to have one output, but may have more.
            const Symbol further{{outputs.front().port.node, std::size_t(tensor.output)}, tensor.shape};
            symbols.push_back(tensor.output < std::ssize(outputs) ? outputs[tensor.output] : further);
        }
        return symbols;
    }

private:
    std::map<CallKey, Symbols> m_outputs;
    std::map<CallKey, Shape> m_recordedShapes;
};

class Translator {
public:
    Translator(std::shared_ptr<const LayerConfig> root, Dialect dialect, Task task)
        : m_root(std::move(root))
        , m_dialect(dialect)
        , m_task(std::move(task))
    {
    }

    Translation run()
    {
        unfold(*m_root, {}, {});
        return std::move(m_result);
    }

private:
    Port add(Node node)
    {
        m_task.throwIfStopped();
        if (m_result.network.nodes.size() >= mostNodes)
            throw Error(Text::tr("it unfolds past the limit of %1 layers").arg(groupedText(mostNodes)));
        return m_result.network.add(std::move(node));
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

        const std::size_t index = add(std::move(node)).node;
        Symbols outputs;
        for (const Array& result : results.value_or(Arrays()))
            outputs.push_back({{index, outputs.size()}, result.shape()});
        return outputs.empty() ? Symbols{{{index}}} : outputs;
    }

    Symbol addStep(const QString& name, const QString& type, const Symbols& operands,
                   const Operation& operation)
    {
        return addInferred({.name = name, .type = type, .operation = operation}, operands, operation).front();
    }

    Symbol addAlias(const QString& name, const QString& type, Symbol symbol)
    {
        symbol.port = add({.name = name, .type = type, .inputs = {symbol.port}, .operation = passThrough});
        return symbol;
    }

    Symbol addInput(const LayerConfig& layer, const QString& name, const Symbol* given)
    {
        const std::optional<Shape> declared = shapeFrom(layer.options.value("batch_shape"));
        if (given)
            return addAlias(name, layer.type,
                            {given->port, given->shape ? given->shape : declared, given->mask});
        // A model that was built by its first batch records that batch's size, but takes any.
        std::optional<Shape> accepted = declared;
        if (accepted && !accepted->empty())
            accepted->front() = unknownSize;
        const DType dtype = dtypeNamed(layer.options.text("dtype")).value_or(DType::Float32);
        return {add({.name = name,
                     .type = layer.type,
                     .kind = Node::Kind::Placeholder,
                     .shape = accepted,
                     .dtype = dtype}),
                declared};
    }

    std::optional<Port> maskAfter(const LayerConfig& layer, const Rule& rule, const Symbols& operands)
    {
        if (operands.empty())
            return std::nullopt;
        const Symbol& first = operands.front();
        const bool marksZeros = layer.type == "Embedding" && layer.options.flag("mask_zero");
        if (marksZeros || layer.type == "Masking") {
            const Operation findSteps = [marksZeros, options = layer.options](const Operands& in) {
                const Array isReal =
                    apply(Binary::NotEqual, in[0], Array::scalar(options.number("mask_value", 0)));
                return Arrays{marksZeros ? isReal : reduce(Reduction::Any, isReal, {-1})};
            };
            return add({.inputs = {first.port}, .operation = findSteps});
        }
        if (rule.masking != Masking::Merges)
            return rule.masking == Masking::Drops ? std::nullopt : first.mask;

        std::vector<Port> masks;
        for (const Symbol& operand : operands) {
            if (operand.mask)
                masks.push_back(*operand.mask);
        }
        const bool isKeras3 = m_dialect.kerasVersion >= 3;
        const bool needsAll = isKeras3 && layer.type != "Concatenate";
        if (masks.empty() || (needsAll && masks.size() < operands.size()))
            return std::nullopt;
        const Binary join = needsAll ? Binary::Or : Binary::And;
        return add({.inputs = masks,
                    .operation = [join](const Operands& in) { return Arrays{fold(join, in.arrays)}; }});
    }

    Symbols addLayer(const LayerConfig& layer, const CallConfig& call, const QString& name,
                     const Symbols& operands)
    {
        const Rule rule = ruleFor(layer);
        Node node{.name = name, .type = operationName(layer), .refusal = rule.refusal};
        Binding binding{{m_root, &layer}, call, m_dialect};
        const Operation infer = rule.operation(binding, Invocation::Mode::Outline);
        for (std::size_t slot = 0; slot < operands.size() && rule.readsMask; ++slot) {
            if (operands[slot].mask) {
                binding.maskOperands[slot] = operands.size() + node.inputs.size();
                node.inputs.push_back(*operands[slot].mask);
            }
        }
        node.operation = rule.operation(binding, Invocation::Mode::Values);

        Symbols outputs = addInferred(std::move(node), operands, infer);
        const bool isSequence = !outputs.front().shape || outputs.front().shape->size() > 2;
        if (isSequence)
            outputs.front().mask = maskAfter(layer, rule, operands);
        return outputs;
    }

    Symbols addTimeDistributed(const LayerConfig& layer, const QString& name, const Symbol& sequence)
    {
        CallConfig call;
        call.positional = {call.slotFor({})};
        const LayerConfig& inner = layer.layers.front();
        const Symbol steps = addStep({}, {}, {sequence}, joinBatchAndTime);
        const Symbols results = addCall(inner, call, name + '/' + inner.name, {steps});
        Symbol output = addStep(name, layer.type, {results.front(), sequence}, partBatchAndTime);
        output.mask = sequence.mask;
        noteShapes(inner, {output});
        return {output};
    }

    Symbols addCall(const LayerConfig& layer, const CallConfig& call, const QString& name,
                    const Symbols& operands)
    {
        if (layer.kind == LayerConfig::Kind::TimeDistributed && !operands.empty())
            return addTimeDistributed(layer, name, operands.front());
        if (layer.kind != LayerConfig::Kind::Model)
            return addLayer(layer, call, name, operands);

        Symbols outputs = unfold(layer, name + '/', operands);
        if (outputs.empty())
            return {
                {add({.name = name, .type = layer.type, .refusal = Text::tr("its outputs are missing")})}};
        for (std::size_t index = 0; index < outputs.size(); ++index)
            outputs[index] =
                addAlias(index == 0 ? name : name + ':' + QString::number(index), layer.type, outputs[index]);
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

    Symbols unfold(const LayerConfig& model, const QString& prefix, const Symbols& given)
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
            const std::optional<Symbols> operands = scope.find(layer->calls[call].tensors);
            if (operands)
                noteShapes(*layer,
                           scope.finish({layer->name, call}, addCall(*layer, layer->calls[call],
                                                                     nameOf(*layer, call), *operands)));
            return operands.has_value();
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

Translation translate(const std::shared_ptr<const LayerConfig>& model, Dialect dialect, const Task& task)
{
    return Translator(model, dialect, task).run();
}

} // namespace tensorscope::keras
