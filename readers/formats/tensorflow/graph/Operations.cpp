#include "readers/formats/tensorflow/graph/Operations.h"

#include "readers/formats/tensorflow/proto/graph.pb.h"

namespace tensorscope::tf {

inference::Operation operationOf(const pb::NodeDef& node)
{
    static const Kernels kernels = [] {
        Kernels all = arithmeticKernels();
        all.merge(layoutKernels());
        all.merge(layerKernels());
        return all;
    }();
    const auto found = kernels.find(node.op());
    if (found == kernels.end())
        return {};
    return [&kernel = found->second, node](const inference::Operands& in) { return kernel(node, in); };
}

} // namespace tensorscope::tf
