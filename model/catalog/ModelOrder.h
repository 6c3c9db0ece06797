#pragma once

#include "model/catalog/Catalog.h"

// Where a tensor lies in its model, going by the graph or else by its name.
namespace tensorscope {

/// A name, cut at the number of its block: `model.layers.3` and `mlp.up_proj.weight`.
struct BlockName {
    /// Empty for a name with no such number.
    QString block;
    QString inner;
};

BlockName blockNameOf(const QString& name);

/// What an inner name is in a transformer's block.
struct BlockKind {
    /// `q`, `down`, `norm 1`; empty if the name does not tell.
    QString word;
    /// In the order in which a block runs; last if the name does not tell.
    int order = 0;
};

BlockKind blockKindOf(const QString& inner);

/// Indexes into the tensors, as the file's layers or its own order give them. Nothing if the file sorts its
/// tensors by name and describes no model. It may make the graph.
std::optional<std::vector<std::size_t>> storedOrder(const Catalog& catalog, const Task& task = {});
/// As PyTorch's `parameters()` lists them; nothing unless the file or a known family tells.
std::optional<std::vector<std::size_t>> parameterOrder(const Catalog& catalog, const Task& task);

/// The same, or else as the names suggest: embeddings, then the blocks, each as it runs, and then the rest.
std::vector<std::size_t> modelOrder(const Catalog& catalog, const Task& task = {});

} // namespace tensorscope
