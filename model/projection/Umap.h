#pragma once

#include "model/projection/Neighbours.h"
#include "model/projection/Points.h"

#include <functional>

// Uniform manifold approximation and projection (McInnes, Healy and Melville), with umap-learn's defaults.
namespace tensorscope {

/// Which rows draw each other near, and how strongly: from 0 to 1, and the same both ways.
struct NeighbourGraph {
    struct Edge {
        std::int32_t row;
        float weight;
    };

    /// `neighbours` are as nearestNeighbours() gives them.
    NeighbourGraph(const std::vector<Neighbour>& neighbours, int count);

    /// For each row.
    std::vector<std::vector<Edge>> edges;
};

/// Moves the points from `start` until they lie as the graph says. The result depends on the seed, and not on
/// the number of threads. `progressed` is given them now and then. With `holdsIslands`, each set of rows that
/// no edge joins to the others stays near where it began, as nothing in the graph says where it belongs.
Points umapLayout(const NeighbourGraph& graph, const Points& start, bool holdsIslands, int dimensions,
                  std::uint64_t seed, const Task& task,
                  const std::function<void(const Points&)>& progressed = {});

} // namespace tensorscope
