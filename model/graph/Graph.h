#pragma once

#include "model/core/Properties.h"
#include "model/graph/Layer.h"
#include "model/inference/Operation.h"

#include <QHash>

#include <optional>

namespace tensorscope {

template <class T>
class Lazy;
struct PicturePreparation;
struct Tokenizer;
struct Transformer;

/// One output of one node.
struct Port {
    std::size_t node = 0;
    std::size_t output = 0;

    auto operator<=>(const Port&) const = default;
};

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

    /// What users call it. Empty for one that is not listed: a step inside a layer, or what the file has only
    /// as a value, such as an ONNX initializer.
    QString name;
    /// The framework's name for what it does: `Conv2D`.
    QString type;
    Kind kind = Kind::Computed;
    std::vector<Port> inputs;
    /// Nodes whose values it does not take, but with which it is dead: the pivot of its branch.
    std::vector<std::size_t> guards;
    inference::Operation operation;
    /// Why it has no operation, where there is more to say than its type.
    QString refusal;

    /// Of its first output, where known; a placeholder without one takes any.
    std::optional<Shape> shape;
    /// Of its first output, where known. A value that is fed to the node is cast to it.
    std::optional<DType> dtype;

    // The rest describes the node, and has no bearing on its value.

    /// The names that fetch its outputs, such as `conv0/Relu:0`, where they differ from its own.
    QStringList outputNames;
    /// As the file spells them: `node`, `node:1`, `^node`, or ONNX's value names.
    QStringList inputNames;
    /// Nodes that it comes after without being run on their values: control inputs, and the bodies of its
    /// loops.
    std::vector<std::size_t> controls;
    /// The parameters that it holds or reads, as indexes into `Catalog::tensors`.
    std::vector<std::size_t> weights;
    Properties attributes;
    /// The modules that it lies in, outermost first, with `/` between: `encoder/layer/0/attention`.
    QString scope;
    /// The function or subgraph that holds it; empty in the main graph.
    QString function;
    /// A constant, gradient, initializer, saver or the like: hidden unless asked for.
    bool isAuxiliary = false;

    /// Its name, else its value's.
    QString label() const { return name.isEmpty() ? outputNames.value(0) : name; }
    QString fetchName() const { return outputNames.value(0, name); }
    /// The nodes of its inputs, then its controls.
    std::vector<std::size_t> producers() const;
};

/// A model, described once for the layer table, the drawing and the evaluator.
struct Graph {
    /// In the file's order. None where it only lists its layers.
    std::vector<Node> nodes;
    /// Empty where the file describes none; the table's rows then come from the tensors' names.
    std::vector<Layer> layers;
    /// Further names for values: a module's path, or `<module>:attention_probs`. They come before all others.
    QHash<QString, Port> aliases;
    /// Whether the file lists its inputs, the main one first. Otherwise that is guessed from their shapes.
    bool ordersInputs = false;
    /// Why none of it can be run, and the way out. Empty if some can, or if there are no nodes.
    QString refusal;
    /// Python that loads the model and saves a node's value, with `{fetch}` where the quoted name goes.
    /// Empty where there is no such recipe.
    QString fetchScript;
    /// No other graph has it, now or later, so kept results are filed under it. A graph that has run must not
    /// be changed, except by adding nodes. With 0, nothing is kept.
    std::uint64_t serial = nextSerial();

    /// Present where the input is token ids. It is read when first asked for, and throws if there is none.
    std::shared_ptr<const Lazy<Tokenizer>> tokenizer;
    /// Present where the model says how a picture becomes its input.
    std::shared_ptr<const PicturePreparation> picture;
    /// Present where its blocks are known.
    std::shared_ptr<const Transformer> transformer;

    static std::uint64_t nextSerial();
    Port add(Node node);
    bool canRun() const { return !nodes.empty() && refusal.isEmpty(); }

    /// Every name of a value in the main graph.
    QHash<QString, Port> portsByName() const;
    /// The value called `name`, or `name:1` for a node's second. Throws, with the nearest names.
    Port find(const QString& name) const;
};

} // namespace tensorscope
