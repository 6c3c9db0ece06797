#include "fuzz/Exercise.h"
#include "fuzz/Targets.h"
#include "model/graph/Graph.h"
#include "model/inference/ShapeOperations.h"
#include "readers/Registry.h"
#include "readers/formats/onnx/Onnx.h"

#include <algorithm>

namespace tensorscope::testing {
namespace {

using namespace inference;

bool isSmallToRun(Shape shape)
{
    std::ranges::replace_if(
        shape, [](std::int64_t size) { return size < 1; }, 1);
    return elementCount(shape) <= 1 << 14;
}

/// A few bytes can ask for gigabytes, which is no fault. Outlines tell beforehand.
bool staysSmall(const Node& node, Operands operands)
{
    if (node.type == u"ConstantOfShape" || node.type == u"Range") {
        return std::ranges::all_of(operands.arrays, [](const Array& sizes) {
            return isSmallToRun(sizes.integers())
                && std::ranges::all_of(sizes.integers(), [](std::int64_t size) { return size > -64; });
        });
    }
    if (operands.size() == 0 || operands.arrays.back().isSequence() || operands[0].isSequence())
        return true;
    operands.arrays[0] = Array::outline(operands[0].shape());
    return std::ranges::all_of(node.operation(operands), isSmallToRun, &Array::shape);
}

Arrays smallOutputsOf(const Node& node, const std::vector<Arrays>& values)
{
    if (node.kind == Node::Kind::Placeholder) {
        Shape shape = node.shape.value_or(Shape{2});
        std::ranges::replace(shape, unknownSize, 2);
        const Array one = Array::scalar(1, computedType(node.dtype.value_or(DType::Float32)));
        return isSmallToRun(shape) ? Arrays{broadcastTo(one, shape)} : Arrays();
    }
    Operands operands;
    for (const Port& input : node.inputs) {
        if (input.output >= values[input.node].size())
            return {};
        operands.arrays.push_back(values[input.node][input.output]);
    }
    if (!node.operation || !staysSmall(node, operands))
        return {};
    const Arrays outputs = node.operation(operands);
    return std::ranges::all_of(outputs, isSmallToRun, &Array::shape) ? outputs : Arrays();
}

/// Runs each node that it can on ones, in the file's order, which has producers first.
int runOnnxNodes(const Graph& graph)
{
    std::vector<Arrays> values(graph.nodes.size());
    int ran = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
        ran += tolerate([&] {
            values[index] = smallOutputsOf(graph.nodes[index], values);
            return int(!values[index].empty());
        });
    }
    return ran;
}

int runOnnx(const QByteArray& input, const Scratch& scratch)
{
    const Probe probe = probeOf(ByteRange(input, scratch.path("input.txt")));
    return tolerate([&] {
        if (!onnxFormat().recognises(probe))
            return 0;
        const Catalog catalog = onnxFormat().scan(probe, {});
        return exercise(catalog) + runOnnxNodes(*catalog.graph());
    });
}

} // namespace

FuzzTarget onnxTarget()
{
    return {"onnx", runOnnx, seedsLike({"*.onnx"})};
}

} // namespace tensorscope::testing
