#include "readers/formats/exported/ProgramGraph.h"

#include "readers/formats/exported/Inputs.h"
#include "readers/formats/exported/Modules.h"
#include "readers/formats/exported/Sharing.h"
#include "readers/formats/exported/Storages.h"
#include "readers/formats/exported/ops/Operators.h"

namespace tensorscope::exported {
namespace {

using Value = Storages::Value;

/// It only sets a mode, around the graph that it runs on its other arguments. With autocast that is a
/// narrower float, and those are computed as float32.
bool onlyWrapsBody(const Statement& statement)
{
    const bool isWrapper = statement.target == u"higher_order.wrap_with_set_grad_enabled"
                        || statement.target == u"higher_order.wrap_with_autocast";
    return isWrapper && statement.bodies.size() == 1
        && std::ssize(statement.operands) == statement.bodies.front().inputs.size();
}

class ProgramTranslation {
public:
    ProgramTranslation(const Catalog& catalog, const Task& task)
        : m_catalog(catalog)
        , m_task(task)
        , m_modules(catalog)
        , m_storages(m_graph)
    {
    }

    Graph run(const Program& program)
    {
        Frame frame{program.main};
        for (const QString& name : program.main.inputs) {
            if (name.isEmpty())
                continue;
            const bool isStored = program.storedNames.contains(name);
            const QString storedName = program.storedNames.value(name);
            const std::optional<std::size_t> weight = m_modules.weightNamed(storedName);
            const Port port = isStored ? m_graph.add(storedInput(
                                  name, storedName, weight ? &m_catalog.tensors[*weight] : nullptr))
                                       : addUserInput(m_graph, name, program);
            frame.values.insert(name, m_storages.addFresh(port));
            if (isStored)
                m_storedNames.insert(port.node, storedName);
        }
        addBody(frame);
        m_graph.ordersInputs = true;
        m_modules.describe(m_graph);
        return std::move(m_graph);
    }

private:
    /// Each graph has names of its own.
    struct Frame {
        const Body& body;
        QHash<QString, Value> values;

        Value operator[](const QString& name) const
        {
            if (!values.contains(name))
                throw Error(Text::tr("nothing gives the value \"%1\"").arg(name));
            return values.value(name);
        }
    };

    void addBody(Frame& frame)
    {
        for (const Statement& statement : frame.body.statements) {
            m_task.throwIfStopped();
            const Port port =
                onlyWrapsBody(statement) ? addWrapper(statement, frame) : addCall(statement, frame);
            if (frame.body.tensors.contains(statement.outputs.value(0)))
                m_modules.noteTensor(statement, port);
        }
    }

    /// All but what it computes, and from what.
    Node describedNode(const Statement& statement, const Body& body)
    {
        Node node{.name = statement.outputs.value(0),
                  .type = statement.target,
                  .outputNames = statement.outputs,
                  .attributes = inference::propertiesOf(statement.arguments),
                  .function = body.name};
        if (node.name.isEmpty()) {
            node.name = operatorNameOf(statement.target) + '#' + QString::number(++m_unnamedCount);
            node.outputNames = {node.name};
        }
        for (const Operand& operand : statement.operands) {
            if (operand.isTensor)
                node.inputNames << operand.name;
        }
        if (!statement.modules.empty())
            node.scope = QString(statement.modules.back().path).replace('.', '/');
        if (const auto meta = body.tensors.constFind(node.name); meta != body.tensors.cend()) {
            node.shape = meta->shape;
            node.dtype = workingTypeOf(meta->dtype);
        } else {
            // Sizes, and the checks on them.
            node.isAuxiliary = true;
        }
        return node;
    }

    Port addWrapper(const Statement& statement, Frame& frame)
    {
        Frame inner{statement.bodies.front()};
        for (qsizetype index = 0; index < inner.body.inputs.size(); ++index)
            inner.values.insert(inner.body.inputs[index], frame[statement.operands[index].name]);
        addBody(inner);

        Node node = describedNode(statement, frame.body);
        node.operation = [](const inference::Operands& in) { return in.arrays; };
        std::vector<std::pair<QString, Value>> results;
        for (qsizetype index = 0; index < std::min(statement.outputs.size(), inner.body.outputs.size());
             ++index) {
            if (inner.body.outputs[index].isEmpty())
                continue;
            results.emplace_back(statement.outputs[index], inner[inner.body.outputs[index]]);
            node.inputs.push_back(m_storages.current(results.back().second));
        }
        const Port port = m_graph.add(std::move(node));
        for (std::size_t index = 0; index < results.size(); ++index)
            frame.values.insert(results[index].first,
                                m_storages.addSame({port.node, index}, results[index].second));
        return port;
    }

    Port addCall(const Statement& statement, Frame& frame)
    {
        Node node = describedNode(statement, frame.body);
        for (const Operand& operand : statement.operands)
            node.inputs.push_back(m_storages.current(frame[operand.name]));
        addWeightsTo(node, statement);

        const Sharing sharing = sharingOf(statement, frame.body);
        Operator call{statement.target, statement.arguments, node.shape, node.dtype};
        call.movesOnly = sharing.kind == Sharing::Kind::View;
        if (!statement.operands.empty())
            call.storageOrder = frame.body.tensors.value(statement.operands.front().name).storageOrder();
        node.operation = operationOf(call);
        if (node.shape && !node.dtype) {
            node.operation = {};
            node.refusal = Text::tr("its dtype is not supported");
        }

        const Port port = m_graph.add(std::move(node));
        addResults(statement, sharing, port, frame);
        return port;
    }

    void addWeightsTo(Node& node, const Statement& statement) const
    {
        const QString module = statement.modules.empty() ? QString() : statement.modules.back().path;
        for (const Port& input : node.inputs) {
            if (!m_storedNames.contains(input.node))
                continue;
            const std::optional<std::size_t> weight =
                m_modules.weightNamed(m_storedNames.value(input.node), module);
            if (weight && m_catalog.tensors[*weight].isParameter())
                node.weights.push_back(*weight);
        }
    }

    void addResults(const Statement& statement, const Sharing& sharing, Port port, Frame& frame)
    {
        std::vector<Value> written;
        for (const QString& name : sharing.written)
            written.push_back(m_storages.addWritten(port, frame[name]));

        for (qsizetype index = 0; index < statement.outputs.size(); ++index) {
            const Port output{port.node, std::size_t(index)};
            Value value = 0;
            if (index == 0 && !written.empty())
                value = written.front();
            else if (sharing.kind == Sharing::Kind::Same)
                value = m_storages.addSame(output, frame[statement.operands.front().name]);
            else if (sharing.kind == Sharing::Kind::View)
                value = m_storages.addView(output, frame[statement.operands.front().name]);
            else
                value = m_storages.addFresh(output);
            frame.values.insert(statement.outputs[index], value);
        }
    }

    const Catalog& m_catalog;
    const Task& m_task;
    Graph m_graph;
    Modules m_modules;
    Storages m_storages;
    /// By node.
    QHash<std::size_t, QString> m_storedNames;
    int m_unnamedCount = 0;
};

} // namespace

Graph graphOf(const Program& program, const Catalog& catalog, const Task& task)
{
    return ProgramTranslation(catalog, task).run(program);
}

} // namespace tensorscope::exported
