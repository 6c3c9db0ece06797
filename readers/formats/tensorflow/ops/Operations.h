#pragma once

#include "model/inference/Arguments.h"
#include "model/inference/Operation.h"

#include <map>

// TensorFlow's ops, in terms of the evaluator's functions. They stand in graphs, and in early Keras models.
namespace tensorscope::tf {

struct Op {
    QString name;
    QString type;
    /// A type is given by its name. One that has its default value may be left out.
    inference::Arguments attributes;
};

bool hasKernel(const QString& type);
/// Consumes the attributes that it accounts for. The op must have a kernel.
inference::Arrays outputsOf(const Op& op, const inference::Operands& inputs);
/// Empty for an op that is not supported. The operation throws if an attribute is not.
inference::Operation operationOf(const Op& op);
/// Consumes the attributes that any op may have: the types and the number of its inputs, and annotations.
void ignoreDescriptiveAttributes(const inference::Arguments& attributes);

/// Computes an op's outputs from its attributes and its inputs.
using Kernel = std::function<inference::Arrays(const Op&, const inference::Operands&)>;
using Kernels = std::map<QString, Kernel>;

/// The kernel of an op that has one output. `ignored` names the attributes that cannot change its value.
Kernel single(std::function<inference::Array(const Op&, const inference::Operands&)> function,
              const char* ignored = "");

Kernels arithmeticKernels();
Kernels layoutKernels();
Kernels layerKernels();

} // namespace tensorscope::tf
