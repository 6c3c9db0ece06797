#pragma once

#include "model/inference/Arguments.h"
#include "model/inference/Elementwise.h"
#include "model/inference/Operation.h"

#include <map>

namespace tensorscope::exported {

/// Stands among a statement's arguments for one of its operands.
struct OperandSlot {
    std::size_t index = 0;
    bool isTensor = true;
};

/// The 16-bit floats are computed as float32.
std::optional<DType> workingTypeOf(std::optional<DType> dtype);

/// A statement, with what the export recorded around it.
struct Operator {
    QString target;
    inference::Arguments arguments;
    /// Of its first output, if that is a tensor.
    std::optional<Shape> shape;
    std::optional<DType> dtype;
    /// Its result has the dtype of whatever it is given.
    bool movesOnly = false;
    /// Of its first operand: see ValueMeta.
    std::optional<inference::Integers> storageOrder;
};

/// An operator's arguments for one run, by their names in ATen. Sizes that were computed are plain numbers
/// here. The program leaves out arguments that have their default.
class Call : public inference::Arguments {
public:
    Call(const Operator& definition, const inference::Operands& operands);

    const Operator& definition() const { return m_definition; }
    const Task& task() const { return m_task; }

    /// A number may stand for a tensor.
    inference::Array tensor(const QString& name) const;
    std::optional<inference::Array> optionalTensor(const QString& name) const;
    inference::Arrays tensors(const QString& name) const;
    std::vector<std::optional<inference::Array>> optionalTensors(const QString& name) const;
    /// The first argument, which ATen calls `self` or `input`.
    inference::Array self() const { return tensor(has("self") ? "self" : "input"); }

    /// As the export recorded it, which accounts for a `dtype` argument.
    DType resultType() const;
    /// One end of a slice, which may be the largest integer.
    std::optional<std::int64_t> bound(const QString& name) const;
    /// The axes of a reduction: all, unless some are given.
    inference::Integers axes(const inference::Array& x) const;

private:
    inference::Array arrayFrom(const QVariant& value, const QString& name) const;

    const Operator& m_definition;
    Task m_task;
    DType m_numberType = DType::Float32;
};

/// It need not give the outputs that only training uses.
using Kernel = std::function<inference::Arrays(const Call&)>;
/// By the operator's name, without its overload or the `_` of a form that works in place.
using Kernels = std::map<QString, Kernel>;

/// The kernel of an operator that has one output. `ignored` names the arguments that cannot change it.
Kernel single(std::function<inference::Array(const Call&)> function, const char* ignored = "");
Kernel unary(inference::Unary function);

Kernels activationOperators();
Kernels arithmeticOperators();
Kernels creationOperators();
Kernels indexOperators();
Kernels layerOperators();
Kernels layoutOperators();
Kernels recurrentOperators();
Kernels reductionOperators();
Kernels sizeOperators();
Kernels spatialOperators();

} // namespace tensorscope::exported
