#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// The formats, with a graph for weights that lie beside a transformers `config.json`, and for a LoRA
/// adapter. Nothing more is read until the graph is asked for.
std::vector<Format> asTransformers(std::vector<Format> formats);

namespace huggingface {

/// The graph that the text of a `config.json` describes. With an adapter, `changes` holds its tensors. Throws
/// if none of it can be run.
Graph transformerGraph(QByteArrayView config, const Catalog& model, const Adapter* adapter = nullptr,
                       const Catalog* changes = nullptr);

} // namespace huggingface
} // namespace tensorscope
