#pragma once

#include "model/catalog/Catalog.h"
#include "model/graph/Layer.h"

#include <span>

namespace tensorscope {

/// Tied weights count once.
struct ParameterCount {
    std::int64_t trainable = 0;
    std::int64_t nonTrainable = 0;
    /// Elements that are no parameters: optimizer state, counters and arrays beside the model.
    std::int64_t uncounted = 0;
    /// Of all three.
    std::int64_t bytes = 0;

    std::int64_t total() const { return trainable + nonTrainable; }
};

/// `weights` are indexes into the catalog's tensors, in any order and with any repeats.
ParameterCount countParameters(const Catalog& catalog, std::span<const std::size_t> weights);

/// The model in one catalog, layer by layer.
struct LayerTable {
    std::vector<Layer> rows;
    /// Tensors that are listed apart, as indexes into the catalog's tensors.
    std::vector<std::size_t> optimizerState;
    std::vector<std::size_t> others;
    /// Of the rows.
    ParameterCount count;
    /// Whether the file records what feeds what, so that `LayerFilter::upTo` can work.
    bool recordsConnections = false;
};

struct LayerFilter {
    /// Keeps only what this layer, or graph node, depends on.
    QString upTo;
    /// Keeps only the layers in this scope: a name, a leading part of names, or a glob.
    QString scope;
};

/// Throws if the filter names nothing in the catalog.
LayerTable layerTable(const Catalog& catalog, const LayerFilter& filter = {}, const Task& task = {});

/// Why the catalog is no model, if it has no parameters. A count of 0 would read as an answer.
std::optional<Error> whyNoModel(const Catalog& catalog);

} // namespace tensorscope
