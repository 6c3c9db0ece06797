#pragma once

#include "readers/formats/keras/layers/Rules.h"

// Functions that stand in a model as layers: `keras.ops.*` in Keras 3, and `tf.*` in Keras 2.
namespace tensorscope::keras {

/// An empty rule for a function that is not known.
Rule operationRule(const LayerConfig& layer);

struct OperationEntry {
    /// With spaces between them: Keras 3's classes, and TensorFlow's names without `compat.v1.` and `math.`.
    const char* names;
    /// In the order of Keras 3. Keras 2 stores all arguments but the first by name.
    const char* parameters;
    Rule::Function function;
    Rule::Function masks;
};

using OperationEntries = std::vector<OperationEntry>;

OperationEntries arithmeticOperations();
OperationEntries layoutOperations();

bool isOfTensorFlow(const Invocation& call);

/// The arguments as arrays, where Python's numbers take the dtype of the tensors beside them. `widen` says
/// what that dtype becomes first.
Arrays operandsAlike(const Invocation& call, const QVariantList& arguments, DType (*widen)(DType) = nullptr);

/// Those named `axis`; all if it is not given.
Integers axesOrAll(const Invocation& call, const Array& x);

} // namespace tensorscope::keras
