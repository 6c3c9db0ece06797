#pragma once

#include "model/nerf/dense/SmallMlp.h"

namespace tensorscope::nerf {

/// NeuS's signed distance network: softplus layers on an encoded position, which a skip may join again.
class DistanceNetwork {
public:
    /// A batch of points, on its way through the network.
    struct Pass {
        Units encoding;
        /// The last layer's first unit is the distance times the scale; its others are the colour's features.
        std::vector<Units> layers;
    };

    /// Throws unless the layers chain.
    DistanceNetwork(std::vector<LayerWeights> layers, float scale);

    std::vector<int> widths() const;
    std::int64_t multiplications() const;

    /// The first `layerCount` layers, on three rows of coordinates.
    Pass run(const Units& points, std::size_t layerCount) const;
    /// The hidden layers.
    Pass runTrunk(const Units& points) const { return run(points, m_forwards.size() - 1); }
    /// These three take the trunk's pass. They give one row, all but one of the last layer's, and three.
    Units distances(const Pass& trunk) const;
    Units features(const Pass& trunk) const;
    Units gradients(const Pass& trunk) const;

private:
    /// `layer` stands for the next one after the pass's.
    static Units applyNext(const PackedWeights& layer, const Pass& pass);

    float m_scale;
    std::vector<float> m_frequencies;
    std::vector<PackedWeights> m_forwards;
    /// The last layer's first unit alone, which is all that a density needs.
    std::optional<PackedWeights> m_head;
    /// Transposed, with the head in place of the last.
    std::vector<PackedWeights> m_backwards;
};

} // namespace tensorscope::nerf
