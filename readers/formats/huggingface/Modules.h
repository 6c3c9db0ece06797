#pragma once

#include "model/inference/SelfAttention.h"
#include "readers/formats/huggingface/ModuleGraph.h"

// The modules that all families are made of. Each adds its nodes under `name`, and gives its value.
namespace tensorscope::huggingface {

struct LinearOptions {
    /// A bias that is stored is added in any case.
    bool needsBias = true;
    /// GPT-2's Conv1D keeps its weight as `[in, out]`.
    bool isConv1D = false;
    /// The tensors that stand in for a weight or a bias that is not stored.
    QString tiedWeight;
    QString tiedBias;
};

/// With unknown `outputs`, the weight tells. An adapter's product is added, here and in embedding().
Port linear(ModuleGraph& graph, const QString& name, Port x, std::int64_t outputs,
            const LinearOptions& options = {});
Port embedding(ModuleGraph& graph, const QString& name, Port ids, std::int64_t width,
               const QString& tiedWeight = {}, double factor = 1);
/// A learned embedding of each token's position, as a batch of one.
Port positionEmbedding(ModuleGraph& graph, const QString& name, Port ids, std::int64_t width);
Port tokenInput(ModuleGraph& graph);

Port layerNorm(ModuleGraph& graph, const QString& name, Port x, double epsilon);
/// `function` is transformers' name for it. An unknown one refuses this module alone.
Port activation(ModuleGraph& graph, const QString& name, Port x, const QString& function);
Port sum(ModuleGraph& graph, const QString& name, const std::vector<Port>& terms);
Port firstToken(ModuleGraph& graph, const QString& name, Port x);

struct Projection {
    Port value;
    inference::HeadLayout layout;
};

/// Adds `name:attention_probs`, and gives the values that those weigh, `name:context`. `dropout` is the
/// module inside it, if any, that returns the probabilities.
Port attention(ModuleGraph& graph, const QString& name, const Projection& queries, const Projection& keys,
               const Projection& values, const inference::AttentionRule& rule, const QString& dropout = {});

/// The heads that a decoder has stored. It gives `lm_head`, where there is one.
std::optional<Port> decoderHeads(ModuleGraph& graph, const Arguments& config, Port x,
                                 const QString& tiedWeight);

} // namespace tensorscope::huggingface
