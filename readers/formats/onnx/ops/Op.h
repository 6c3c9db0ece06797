#pragma once

#include "model/graph/Graph.h"
#include "model/inference/Arguments.h"

#include <map>

// ONNX's operators, in terms of the evaluator's functions.
namespace tensorscope::onnx {

using inference::Array;
using inference::Arrays;
using inference::Integers;

/// A later one may give a known operator another meaning.
inline constexpr std::int64_t newestOpset = 26;

struct Body;
class Call;

using Kernel = std::function<Arrays(const Call&)>;
using Kernels = std::map<QString, Kernel>;

/// A node that is ready to run.
struct Op {
    QString type;
    const Kernel* kernel = nullptr;
    std::int64_t opset = 0;
    /// A tensor is held as a Tensor. A graph is held as its index in `bodies`.
    inference::Arguments attributes;
    /// For each input. The operands are those that are given, and then for each of `bodies` a sequence of the
    /// values that it captures.
    std::vector<bool> isGiven;
    /// For each input that is of a narrow type (see Types.h), which its array cannot tell.
    std::vector<std::optional<DType>> narrowTypes;
    std::size_t outputCount = 1;
    std::vector<std::shared_ptr<const Body>> bodies;
};

/// For each node of a graph; null for one that is no operator, or is refused.
using Ops = std::vector<std::shared_ptr<const Op>>;

/// A branch, a loop's body or a function.
struct Body {
    Graph graph;
    Ops ops;
    /// The placeholders of its inputs, and of the values that it takes from the graphs around it.
    std::vector<std::size_t> inputs;
    std::vector<std::size_t> captured;
    /// The sequence of its outputs.
    Port outputs;
};

/// What a kernel is given. It must consume every attribute.
class Call {
public:
    Call(const Op& called, const inference::Operands& operands, bool isForesight);

    /// Inputs count as in the file. This throws for one that is absent.
    const Array& operator[](std::size_t index) const;
    std::optional<Array> optional(std::size_t index) const;
    Arrays inputs() const;
    /// An input that was the attribute `name` before the opset `since`.
    std::optional<Array> setting(std::size_t index, const QString& name, std::int64_t since,
                                 DType dtype = DType::Int64) const;
    /// The same, and throws if it is absent.
    Array requiredSetting(std::size_t index, const QString& name, std::int64_t since,
                          DType dtype = DType::Int64) const;
    /// Of an input, as the model has it.
    DType typeOf(std::size_t index) const;
    /// Runs the op's body of that index on these inputs.
    Arrays runBody(std::size_t index, const Arrays& values) const;

    const Op& op;
    const inference::Arguments attributes;
    const Task& task;
    /// Whether it only serves to infer shapes, and so must cost next to nothing. See Foresight.h.
    const bool isAhead;

private:
    std::vector<const Array*> m_inputs;
    std::span<const Array> m_captured;
};

/// Null for an operator that is not supported. One of another domain is `<domain>.<type>`.
const Kernel* kernelOf(const QString& type);
/// That of a call to one of the model's functions, which is the op's only body.
const Kernel* functionKernel();
/// Throws if an attribute is not supported.
Arrays outputsOf(const Op& op, const inference::Operands& operands, bool isAhead = false);

/// What a supported operator with one output gives, for one that is defined by way of it.
Array resultOf(const QString& type, const inference::Arguments& attributes,
               const inference::Operands& operands);

/// The kernel of an operator that has one output.
Kernel single(std::function<Array(const Call&)> function);
/// Whether the words, between spaces, include this one.
bool isOneOf(const QString& word, const char* words);

Kernels arithmeticOps();
Kernels attentionOps();
Kernels controlOps();
Kernels indexOps();
Kernels layoutOps();
Kernels normalizationOps();
Kernels quantizedOps();
Kernels recurrentOps();
Kernels reductionOps();
Kernels resizeOps();
Kernels runtimeOps();
Kernels typeOps();
Kernels windowOps();

/// Conv, with the call's attributes, on other operands than its own.
Array convolved(const Call& call, const Array& x, const Array& kernel, const std::optional<Array>& bias);

} // namespace tensorscope::onnx
