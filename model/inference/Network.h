#pragma once

#include "model/inference/Array.h"

#include <QStringList>

#include <functional>
#include <optional>

// A model that can be run. Readers translate their framework's layers or ops into nodes, whose operations
// call the functions of Algebra.h, Elementwise.h, Layout.h, Reductions.h, Resize.h and Windows.h.
namespace tensorscope::inference {

/// One output of one node.
struct Port {
    std::size_t node = 0;
    std::size_t output = 0;
};

/// What an operation is given.
struct Operands {
    Arrays arrays;
    Task task;

    /// Throws if there is no such operand, as in a damaged graph.
    const Array& operator[](std::size_t index) const;
    std::size_t size() const { return arrays.size(); }
};

/// A node's outputs from its inputs. It throws an Error without the node's name, which the caller adds.
using Operation = std::function<Arrays(const Operands&)>;

struct Node {
    enum class Kind {
        /// Runs `operation`. A node without one is unsupported: only what needs it fails.
        Computed,
        /// Takes a value from the user. If it has an input, that is its default.
        Placeholder,
        /// Takes a value and a condition. The value leaves by output 1 if that holds, else by output 0.
        /// The other output is dead, and so is all that depends on it.
        Switch,
        /// Gives the first of its inputs that is not dead, then that input's index.
        Merge,
    };

    /// What users call it. Empty for a node that they cannot choose.
    QString name;
    /// The framework's name for what it does: `Conv2D`.
    QString type;
    Kind kind = Kind::Computed;
    std::vector<Port> inputs;
    /// Nodes whose values it does not take, but with which it is dead: the pivot of its branch.
    std::vector<std::size_t> guards;
    Operation operation;
    /// Why it has no operation, where there is more to say than its type.
    QString refusal;

    /// What a placeholder takes. No shape means any.
    std::optional<Shape> shape;
    /// What a value that is fed to the node is cast to. Nothing where its type is not known.
    std::optional<DType> dtype;
};

struct Network {
    /// In any order.
    std::vector<Node> nodes;

    Port add(Node node);
    /// The output called `name`, or `name:1` for a node's second. Throws, with the nearest names.
    Port find(const QString& name) const;
};

/// The operation of a weight or a constant, which is read when it is needed.
Operation constant(Tensor tensor);

} // namespace tensorscope::inference
