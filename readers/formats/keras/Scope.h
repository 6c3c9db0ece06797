#pragma once

#include "model/graph/Graph.h"
#include "readers/formats/keras/ModelConfig.h"

#include <map>

namespace tensorscope::keras {

/// A tensor of the model, with what is known about it before it is computed.
struct Symbol {
    Port port;
    std::optional<Shape> shape;
    /// Says which steps of a sequence are real, and which are padding. It may yet turn out to be noMask().
    std::optional<Port> mask;
    /// Whether the further outputs of the mask's node go with those of the tensor's.
    bool hasMaskForEachOutput = false;
};

using Symbols = std::vector<Symbol>;

/// The calls of a model that are done, and what they gave.
class Scope {
public:
    /// A layer's name, and the number of its call.
    using CallKey = std::pair<QString, std::int64_t>;

    explicit Scope(const LayerConfig& model);

    /// Where no shape could be inferred, as after a Lambda, the file may have recorded one.
    const Symbols& finish(const CallKey& call, Symbols outputs);
    /// Nothing unless all of them are done.
    std::optional<Symbols> find(const std::vector<TensorReference>& tensors) const;
    /// The calls that follow get the tensor without its mask.
    void dropMask(const TensorReference& tensor);

private:
    std::map<CallKey, Symbols> m_outputs;
    std::map<CallKey, Shape> m_recordedShapes;
};

} // namespace tensorscope::keras
