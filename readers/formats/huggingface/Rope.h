#pragma once

#include "readers/formats/huggingface/ModuleGraph.h"

namespace tensorscope::huggingface {

/// The cosines and sines of rotary positions, each `[1, tokens, turned values]`.
struct Rotation {
    Port cosines;
    Port sines;
};

/// Reads the config in the form of transformers 4 or 5. Settings that are not understood refuse only what
/// depends on the rotation.
Rotation rotaryEmbedding(ModuleGraph& graph, const QString& name, Port ids, std::int64_t headSize,
                         const Arguments& config, const DecoderTraits& traits, bool isSliding);

} // namespace tensorscope::huggingface
