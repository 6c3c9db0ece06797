#include "readers/formats/tflite/Tflite.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/core/Sorting.h"
#include "model/graph/Graph.h"
#include "readers/formats/tflite/TfliteTensor.h"
#include "readers/formats/tflite/tflite_generated.h"

#include <QSet>

namespace tensorscope::tflite {
namespace {

/// Fills a catalog with each subgraph's constants, and a node for each of its inputs and operators.
class ModelReader {
public:
    ModelReader(const Outline& outline, const Task& task)
        : m_outline(outline)
        , m_task(task)
    {
    }

    Catalog read()
    {
        const Model& model = m_outline.model();
        m_catalog.metadata["version"] = std::int64_t(model.version());
        if (const QString description = textOf(model.description()); !description.isEmpty())
            m_catalog.metadata["description"] = description;
        for (const Subgraph* subgraph : itemsOf(model.subgraphs())) {
            m_scope = m_subgraphs++ == 0 ? QString() : textOf(subgraph->name()) + '/';
            addTensors(*subgraph);
            for (const std::int32_t input : itemsOf(subgraph->inputs()))
                addNode("Input", {}, {input});
            for (const Operator* step : itemsOf(subgraph->operators()))
                addOperator(*step);
        }
        m_graph.layers = layersOfNodes(m_graph);
        for (std::size_t node = 0; node < m_graph.layers.size(); ++node)
            m_graph.layers[node].outputShapes = m_outputShapes[node];
        m_graph.refusal =
            Text::tr("TensorFlow Lite's operators cannot be run; open the model that it was converted from");
        m_catalog.model = GraphSource(std::move(m_graph));
        return std::move(m_catalog);
    }

private:
    /// One tensor of the subgraph at hand.
    struct Value {
        const TensorTable* table = nullptr;
        /// The entry that it is, or that it is merely converted from.
        std::optional<std::size_t> constant;
        std::optional<Port> producer;
    };

    /// Tables may share their lists and names, so that a small file expands without end.
    void spend(std::int64_t values)
    {
        m_task.throwIfStopped();
        m_spent += values;
        if (m_spent > limits::expandedValues)
            throw Error(Text::tr("the model expands past the limit of %1 values")
                            .arg(groupedText(limits::expandedValues)));
    }

    template <class Item>
    auto itemsOf(const flatbuffers::Vector<Item>* list) -> std::vector<decltype(list->Get(0))>
    {
        spend(list ? list->size() : 0);
        std::vector<decltype(list->Get(0))> items;
        for (flatbuffers::uoffset_t index = 0; list && index < list->size(); ++index)
            items.push_back(list->Get(index));
        return items;
    }

    QString textOf(const flatbuffers::String* text)
    {
        spend(text ? text->size() / 8 : 0);
        return text ? QString::fromUtf8(text->c_str(), text->size()) : QString();
    }

    /// Nothing makes names differ, and some converters leave them out.
    QString freshName(QSet<QString>& taken, const QString& stored, std::int64_t index)
    {
        spend(limits::valuesPerTensor + m_scope.size() / 8);
        QString name = stored.isEmpty() ? QString::number(index) : stored;
        if (taken.contains(name))
            name.prepend(m_scope);
        if (taken.contains(name))
            name += " (" + QString::number(taken.size()) + ')';
        taken.insert(name);
        return name;
    }

    void addTensors(const Subgraph& subgraph)
    {
        m_values.clear();
        QHash<std::uint32_t, int> uses;
        for (const TensorTable* table : itemsOf(subgraph.tensors())) {
            const std::int64_t index = std::ssize(m_values);
            m_values.push_back({table});
            if (!isConstant(*table, m_outline))
                continue;
            m_values.back().constant = m_catalog.tensors.size();
            addConstant(m_catalog, freshName(m_tensorNames, textOf(table->name()), index), *table, m_outline);
            // Subgraphs share their weights. Within one, the converter also stores equal ones once.
            if (table->external_buffer() == 0)
                m_catalog.tensors.back().storage =
                    QString("%1/%2").arg(table->buffer()).arg(uses[table->buffer()]++);
        }
    }

    Value* valueAt(std::int32_t index)
    {
        return index >= 0 && index < std::ssize(m_values) ? &m_values[index] : nullptr;
    }

    QString typeOf(const Operator& step)
    {
        const auto* codes = m_outline.model().operator_codes();
        if (!codes || step.opcode_index() >= codes->size())
            return {};
        const OperatorCode& code = *codes->Get(step.opcode_index());
        const auto builtin = Builtin(std::max<int>(code.short_code(), code.code()));
        const QString name =
            builtin == Builtin::CUSTOM ? textOf(code.custom_code()) : EnumNameBuiltin(builtin);
        return name.isEmpty() ? Text::tr("operator %1").arg(int(builtin)) : name;
    }

    void addOperator(const Operator& step)
    {
        const QString type = typeOf(step);
        const std::vector<std::int32_t> inputs = itemsOf(step.inputs());
        const std::vector<std::int32_t> outputs = itemsOf(step.outputs());
        const Value* const input = inputs.size() == 1 ? valueAt(inputs.front()) : nullptr;
        Value* const output = outputs.size() == 1 ? valueAt(outputs.front()) : nullptr;
        // A float16 or sparse weight is widened by an operator of its own, but belongs to the layer that uses
        // it.
        if ((type == u"DEQUANTIZE" || type == u"DENSIFY") && input && input->constant && output)
            output->constant = input->constant;
        else
            addNode(type, inputs, outputs);
    }

    void addNode(const QString& type, const std::vector<std::int32_t>& inputs,
                 const std::vector<std::int32_t>& outputs)
    {
        // A fused operator's output has the names of all that went into it, with semicolons between them.
        const Value* const first = outputs.empty() ? nullptr : valueAt(outputs.front());
        const QString stored = first ? textOf(first->table->name()).section(';', 0, 0) : type;
        Node node{.name = freshName(m_nodeNames, stored, first ? outputs.front() : 0), .type = type};
        node.scope = node.name.section('/', 0, -2);
        for (const std::int32_t index : inputs) {
            const Value* const input = valueAt(index);
            if (input && input->constant && m_catalog.tensors[*input->constant].isParameter())
                node.weights.push_back(*input->constant);
            else if (input && input->producer)
                node.inputs.push_back(*input->producer);
        }
        std::vector<Shape>& shapes = m_outputShapes.emplace_back();
        for (const std::int32_t index : outputs) {
            if (Value* const output = valueAt(index)) {
                output->producer = Port{m_graph.nodes.size(), shapes.size()};
                shapes.push_back(declaredShape(*output->table));
                spend(std::ssize(shapes.back()));
            }
        }
        if (!shapes.empty())
            node.shape = shapes.front();
        m_graph.add(std::move(node));
    }

    const Outline& m_outline;
    const Task& m_task;
    Catalog m_catalog;
    Graph m_graph;
    /// By node.
    std::vector<std::vector<Shape>> m_outputShapes;
    std::int64_t m_spent = 0;
    int m_subgraphs = 0;
    QSet<QString> m_tensorNames;
    QSet<QString> m_nodeNames;
    /// Of the subgraph at hand.
    QString m_scope;
    std::vector<Value> m_values;
};

} // namespace
} // namespace tensorscope::tflite

namespace tensorscope {

Format tfliteFormat()
{
    // Four letters alone might be text, but a root table lies near the start.
    const auto recognises = [](const Probe& probe) {
        return probe.head.mid(4, 4) == "TFL3" && (probe.head[3] == 0 || probe.path().endsWith(u".tflite"));
    };
    const auto scan = [](const Probe& probe, const Task& task) {
        const tflite::Outline outline(probe.bytes, task);
        return tflite::ModelReader(outline, task).read();
    };
    return {.name = Text::tr("TensorFlow Lite model"),
            .globs = {"*.tflite"},
            .recognises = recognises,
            .scan = scan};
}

} // namespace tensorscope
