#pragma once

#include "model/graph/Layer.h"
#include "model/nerf/mlp/MlpArchitecture.h"

// Three ways to pick the density path out of a file's dense layers, the surest first. Their shapes are
// yet to be checked.
namespace tensorscope::nerf {

/// By the names that well-known projects give their layers.
std::vector<MlpArchitecture> namedCandidates(const DenseLayers& layers);
/// By following a stored graph back from the head, which also shows the side of a skip.
std::vector<MlpArchitecture> tracedCandidates(const std::vector<Layer>& graph, const DenseLayers& layers);
/// By their order and shapes alone.
std::vector<MlpArchitecture> orderedCandidates(const DenseLayers& layers);

/// The name of the model that holds a layer, which is the prefix of an ordered candidate.
QString ownerOf(const QString& layerName);

bool canHoldDensity(const DenseLayer& head);

} // namespace tensorscope::nerf
