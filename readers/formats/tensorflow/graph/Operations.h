#pragma once

#include "model/inference/Network.h"

#include <map>
#include <string_view>

// TensorFlow's ops, in terms of the evaluator's functions.
namespace tensorscope::tf {

namespace pb {
class NodeDef;
}

/// Empty for an op that is not supported.
inference::Operation operationOf(const pb::NodeDef& node);

/// Computes an op's outputs from its attributes and its inputs.
using Kernel = std::function<inference::Arrays(const pb::NodeDef&, const inference::Operands&)>;
using Kernels = std::map<std::string_view, Kernel>;

/// The kernel of an op that has one output.
template <class Function>
Kernel single(Function function)
{
    return [function](const pb::NodeDef& node, const inference::Operands& in) {
        return inference::Arrays{function(node, in)};
    };
}

Kernels arithmeticKernels();
Kernels layoutKernels();
Kernels layerKernels();

} // namespace tensorscope::tf
