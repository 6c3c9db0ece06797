#pragma once

#include "model/core/Task.h"
#include "model/inference/Arguments.h"

#include <QHash>

// What `torch.export` saves of a model: a list of calls of ATen operators on named values.
namespace tensorscope::exported {

/// What the export saw of a tensor.
struct ValueMeta {
    /// None for one that we have no name for.
    std::optional<DType> dtype;
    /// A symbol's size is unknown.
    Shape shape;
    /// For each axis, the symbol that its size is, if any: `s23`.
    QStringList symbols;

    // How it lay in memory for the example input.
    Shape exampleShape;
    Shape strides;
    std::int64_t offset = 0;
    bool isStrided = true;
    QString device;

    /// Its axes from the outermost in memory to the innermost, if it fills its storage from the start.
    std::optional<inference::Integers> storageOrder() const;
    bool isContiguous() const;
};

/// A value that a call takes: a tensor, or a size or other number that is computed.
struct Operand {
    QString name;
    bool isTensor = true;
};

struct ModuleCall {
    /// Empty for the model itself.
    QString path;
    /// Its class, without the package.
    QString type;
};

struct Body;

struct Statement {
    /// Without `torch.ops.`: `aten.add_.Tensor`, `_operator.mul`.
    QString target;
    /// Those that are operands are OperandSlots.
    inference::Arguments arguments;
    std::vector<Operand> operands;
    /// One that is None has no name.
    QStringList outputs;
    /// The modules that it lies in, outermost first.
    std::vector<ModuleCall> modules;
    /// The graphs among its arguments.
    std::vector<Body> bodies;
};

struct Body {
    /// Empty for the main graph.
    QString name;
    /// One that is a constant has no name.
    QStringList inputs;
    QStringList outputs;
    std::vector<Statement> statements;
    QHash<QString, ValueMeta> tensors;
};

struct SizeRange {
    std::int64_t lowest = 0;
    std::optional<std::int64_t> highest;
};

struct Program {
    Body main;
    /// The names that weights and constants are stored under, by the inputs that take them.
    QHash<QString, QString> storedNames;
    /// By symbol.
    QHash<QString, SizeRange> ranges;
};

Program readProgram(const QByteArray& json, const Task& task);

} // namespace tensorscope::exported
