#pragma once

#include "readers/formats/onnx/OnnxGraph.h"
#include "readers/formats/onnx/ops/Op.h"

#include <QSet>

namespace tensorscope::onnx {

/// What all graphs of one model are translated with.
struct ModelContext {
    ModelContext(const ScannedModel& model, const Catalog& tensors, Task job);

    Tensor tensorFor(const TensorMessage& message);
    /// A function is translated anew for each call, so a small file could unfold without end. Throws past the
    /// limit.
    void countCallOf(const Function& function);

    const ScannedModel& scanned;
    const Catalog& catalog;
    Task task;
    ModelFiles files;
    QHash<QString, const Function*> functions;
    std::int64_t unfoldedBytes = 0;
};

/// Makes one graph that runs: the main one, a branch, a loop's body or a function.
class Translator {
public:
    /// For the main graph.
    explicit Translator(ModelContext& context);

    /// These take a node that is described, give it its inputs and operation or else a refusal, and add it.
    Port addInput(Node node);
    Port addInitializer(Node node, const TensorMessage& message);
    Port addOperator(Node node, const NodeMessage& message);
    /// Adds one that is not run.
    Port add(Node node, std::shared_ptr<const Op> op = {});

    /// Also finds a value of a graph around this one, and then captures it.
    std::optional<Port> find(const QString& value);
    Body& body() { return m_body; }

private:
    struct Value {
        Port port;
        std::optional<DType> narrowType;
    };

    std::optional<Value> findValue(const QString& name);
    Port addDefining(Node node, std::optional<DType> narrowType, std::shared_ptr<const Op> op = {});
    Port addSequenceOf(std::vector<Port> ports);

    Op translated(const NodeMessage& message, Node& node);
    inference::Arguments attributesOf(const NodeMessage& message);
    Translator nested() const;
    void addSubgraph(Op& op, Node& node, const GraphMessage& graph);
    void addFunction(Op& op, Node& node, const Function& function);
    void addBody(Op& op, Node& node, Translator& inner,
                 const google::protobuf::RepeatedPtrField<NodeMessage>& nodes, const QStringList& outputs);

    ModelContext& m_context;
    Body m_body;
    QHash<QString, Value> m_values;
    std::int64_t m_opset = 0;
    int m_depth = 0;

    /// For a subgraph: the graph around it, and the values that it takes from there.
    Translator* m_outer = nullptr;
    std::vector<Port> m_capturedPorts;

    /// Inside a function: the attributes of its call, and the inputs that the call leaves out.
    std::optional<inference::Arguments> m_callAttributes;
    QSet<QString> m_absent;
};

} // namespace tensorscope::onnx
