#include "readers/formats/keras/Scope.h"

namespace tensorscope::keras {

Scope::Scope(const LayerConfig& model)
{
    for (const LayerConfig& layer : model.layers) {
        for (const CallConfig& call : layer.calls) {
            for (const TensorReference& tensor : call.tensors) {
                if (tensor.shape && tensor.output == 0)
                    m_recordedShapes[{tensor.layer, tensor.call}] = *tensor.shape;
            }
        }
    }
}

const Symbols& Scope::finish(const CallKey& call, Symbols outputs)
{
    if (!outputs.empty() && !outputs.front().shape && m_recordedShapes.contains(call))
        outputs.front().shape = m_recordedShapes.at(call);
    return m_outputs[call] = std::move(outputs);
}

std::optional<Symbols> Scope::find(const std::vector<TensorReference>& tensors) const
{
    Symbols symbols;
    for (const TensorReference& tensor : tensors) {
        const auto found = m_outputs.find({tensor.layer, tensor.call});
        if (found == m_outputs.end() || found->second.empty() || tensor.output < 0)
            return std::nullopt;
        const Symbols& outputs = found->second;
        const auto output = std::size_t(tensor.output);
        if (output < outputs.size()) {
            symbols.push_back(outputs[output]);
            continue;
        }
        // A layer whose shapes are not known is taken to have one output, but may have more.
        const Symbol& first = outputs.front();
        symbols.push_back({{first.port.node, output}, tensor.shape});
        if (first.mask && first.hasMaskForEachOutput)
            symbols.back().mask = {first.mask->node, output};
    }
    return symbols;
}

void Scope::dropMask(const TensorReference& tensor)
{
    Symbols& outputs = m_outputs[{tensor.layer, tensor.call}];
    if (tensor.output < std::ssize(outputs))
        outputs[tensor.output].mask.reset();
}

} // namespace tensorscope::keras
