#pragma once

#include "model/graph/Graph.h"
#include "model/graph/Transformer.h"
#include "readers/formats/huggingface/Weights.h"

namespace tensorscope::huggingface {

/// One node, as a family describes it.
struct Step {
    /// A module's path, in the family's own spelling. `path:word` is a value inside that module.
    QString name;
    QString type;
    std::vector<Port> inputs;
    std::vector<Weight> weights;
    /// The first input's, unless it is given.
    std::optional<Shape> shape;
    DType dtype = DType::Float32;
    Properties attributes;
    QString refusal;
};

/// Builds the graph of a model whose values are called after its modules.
class ModuleGraph {
public:
    /// It is given the inputs, then the weights, which are float32 and not yet read.
    using Compute = std::function<inference::Array(const inference::Operands&)>;

    /// `adapter` may be null. All must outlive this.
    ModuleGraph(const Family& family, Weights& weights, const Adapter* adapter);

    Weights& weights() const { return m_weights; }
    const Adapter* adapter() const { return m_adapter; }
    Shape shapeOf(Port value) const { return *m_graph.nodes[value.node].shape; }

    /// The first is the model's main input.
    Port addInput(const QString& name, Shape shape, DType dtype, std::optional<Port> otherwise = {});
    Port add(Step step, Compute compute);
    /// For modules that return the value of another: containers, and dropout.
    Port alias(Port value, const QStringList& names);
    void markBlock(const QString& module, const QString& attentionModule);
    void markLogits(Port logits, bool isCausal);

    /// For a setting that may bear on any of the arithmetic.
    void refuseAllButEmbeddings(const QString& reason);

    /// Spells the names as the file does, and refuses the modules that hold a weight which was not used.
    Graph finish();

private:
    void nameValues();
    void refuseUnusedWeights();

    const Family& m_family;
    Weights& m_weights;
    const Adapter* m_adapter;
    Graph m_graph;
    std::vector<std::pair<QString, Port>> m_aliases;
    Transformer m_transformer;
};

} // namespace tensorscope::huggingface
