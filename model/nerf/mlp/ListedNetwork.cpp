#include "model/nerf/mlp/ListedNetwork.h"

#include "model/graph/Graph.h"
#include "model/inference/Algebra.h"
#include "model/inference/Elementwise.h"
#include "model/inference/ShapeOperations.h"
#include "model/nerf/mlp/Mlp.h"

namespace tensorscope::nerf {
namespace {

using inference::Array;
using inference::Arrays;
using inference::Operands;
using inference::Unary;

/// Its layers have the names of their rows.
struct ListedLayers {
    DenseLayers trunk;
    DenseLayer head;
    /// The bottleneck, the view layer and the colour; or none.
    DenseLayers viewBranch;
};

bool isListOfKernelsAndBiases(const Catalog& catalog)
{
    for (std::size_t index = 0; index < catalog.tensors.size(); ++index) {
        const TensorEntry& entry = catalog.tensors[index];
        if (entry.tensor.rank() != (index % 2 == 0 ? 2 : 1) || entry.name != QString::number(index))
            return false;
    }
    return !catalog.tensors.empty() && catalog.tensors.size() % 2 == 0;
}

/// Nothing if a layer has no place in the network.
std::optional<ListedLayers> listedLayersOf(const Catalog& catalog)
{
    const MlpArchitecture architecture = recognise(catalog).front();
    ListedLayers layers{architecture.trunk, architecture.head, denseLayersOf(catalog)};
    for (const DenseLayer& placed : architecture.path())
        std::erase_if(layers.viewBranch,
                      [&](const DenseLayer& layer) { return layer.entry == placed.entry; });

    const QStringList viewNames =
        architecture.hasViewBranch ? QStringList{"bottleneck", "view", "rgb"} : QStringList();
    if (std::ssize(layers.viewBranch) != viewNames.size())
        return std::nullopt;
    for (qsizetype index = 0; index < viewNames.size(); ++index)
        layers.viewBranch[index].name = viewNames[index];
    for (std::size_t index = 0; index < layers.trunk.size(); ++index)
        layers.trunk[index].name = "trunk_" + QString::number(index);
    layers.head.name = layers.head.outputs() == 1 ? "alpha" : "output";
    return layers;
}

Array encodedRows(const Encoding& encoding, const Array& points)
{
    const Shape shape{points.sizeOf(0), encoding.size()};
    if (points.isOutline())
        return Array::outline(shape);
    const std::span<const float> coordinates = points.values<float>();
    std::vector<float> values = inference::valuesFor<float>(shape);
    for (std::size_t index = 0; index < coordinates.size(); ++index)
        encoding.encodeAxis(int(index % 3), coordinates[index], &values[index / 3 * encoding.size()]);
    return {shape, std::move(values)};
}

class ListedGraphBuilder {
public:
    Graph build(const ListedLayers& layers)
    {
        const Port position = encodedInput("points", layers.trunk.front().inputs());
        // A layer that takes more than the one before it gives follows a skip.
        const auto inputOf = [&](const DenseLayer& layer, Port hidden) {
            return layer.inputs() == widthOf(hidden) ? hidden
                                                     : joined(layer.name + "_input", position, hidden);
        };
        Port hidden = position;
        for (const DenseLayer& layer : layers.trunk)
            hidden = dense(layer, inputOf(layer, hidden), true);

        hidden = inputOf(layers.head, hidden);
        const Port head = dense(layers.head, hidden, false);
        const bool givesBoth = layers.head.outputs() > 1;
        activated("density", "ReLU", Unary::Relu, head, {givesBoth ? 3 : 0, 1});
        if (givesBoth)
            activated("colour", "Sigmoid", Unary::Sigmoid, head, {0, 3});
        if (!layers.viewBranch.empty())
            viewBranch(layers.viewBranch, hidden);
        return std::move(m_graph);
    }

private:
    std::int64_t widthOf(Port value) const { return m_graph.nodes[value.node].shape->back(); }

    Port add(Node node, std::int64_t width)
    {
        node.shape = Shape{unknownSize, width};
        node.dtype = DType::Float32;
        return m_graph.add(std::move(node));
    }

    Port encodedInput(const QString& name, std::int64_t width)
    {
        const Encoding encoding{width % 6 == 3, doublingFrequencies(int(width / 6))};
        const Port raw = add({.name = name, .type = "Input", .kind = Node::Kind::Placeholder}, 3);
        return add(
            {.name = "encoded_" + name,
             .type = "PositionalEncoding",
             .inputs = {raw},
             .operation = [encoding](const Operands& in) { return Arrays{encodedRows(encoding, in[0])}; },
             .attributes = {{"frequencies", width / 6}}},
            width);
    }

    /// One row on the right, such as a direction, goes with every row on the left.
    Port joined(const QString& name, Port left, Port right)
    {
        const auto join = [](const Operands& in) {
            const Array rows = inference::broadcastTo(in[1], {in[0].sizeOf(0), in[1].sizeOf(1)});
            return Arrays{inference::concatenate({in[0], rows}, 1)};
        };
        return add({.name = name, .type = "Concatenate", .inputs = {left, right}, .operation = join},
                   widthOf(left) + widthOf(right));
    }

    /// It also goes by the name that Keras gives it in the original, which numbers layers as they are made.
    Port dense(const DenseLayer& layer, Port input, bool hasRelu)
    {
        const auto compute = [layer, hasRelu](const Operands& in) {
            const auto weight = [&](const Tensor& tensor) {
                return inference::cast(Array::stored(tensor, in.task), DType::Float32);
            };
            const Array sum = inference::contract(in[0], weight(layer.matrix), in.task) + weight(*layer.bias);
            return Arrays{hasRelu ? inference::apply(Unary::Relu, sum) : sum};
        };
        const Port value = add({.name = layer.name,
                                .type = "Dense",
                                .inputs = {input},
                                .operation = compute,
                                .weights = {layer.entry, layer.entry + 1},
                                .attributes = {{"activation", QString(hasRelu ? "relu" : "linear")}}},
                               layer.outputs());
        const qsizetype number = m_graph.aliases.size();
        m_graph.aliases.insert(number == 0 ? QString("dense") : "dense_" + QString::number(number), value);
        return value;
    }

    void activated(const QString& name, const QString& type, Unary function, Port raw, AxisRange columns)
    {
        const auto compute = [function, columns](const Operands& in) {
            return Arrays{
                inference::apply(function, inference::slice(in[0], 1, columns.start, columns.count))};
        };
        add({.name = name, .type = type, .inputs = {raw}, .operation = compute}, columns.count);
    }

    void viewBranch(const DenseLayers& layers, Port hidden)
    {
        const Port bottleneck = dense(layers[0], hidden, false);
        const Port direction = encodedInput("directions", layers[1].inputs() - layers[0].outputs());
        const Port view = dense(layers[1], joined("view_input", bottleneck, direction), true);
        activated("colour", "Sigmoid", Unary::Sigmoid, dense(layers[2], view, false), {0, 3});
    }

    Graph m_graph;
};

} // namespace

void describeListedNetwork(Catalog& catalog)
{
    if (catalog.model || !isListOfKernelsAndBiases(catalog) || !holdsPlainNerf(catalog))
        return;
    const std::optional<ListedLayers> layers = listedLayersOf(catalog);
    if (!layers)
        return;

    // The rows are left to these names. Rows with connections would pass for a stored graph, which settles
    // the side of a skip, where here it is only assumed.
    for (const DenseLayers& part : {layers->trunk, DenseLayers{layers->head}, layers->viewBranch}) {
        for (const DenseLayer& layer : part)
            catalog.tensors[layer.entry].layer = catalog.tensors[layer.entry + 1].layer = layer.name;
    }
    catalog.model =
        GraphSource([layers](const Catalog&, const Task&) { return ListedGraphBuilder().build(*layers); });
}

} // namespace tensorscope::nerf
