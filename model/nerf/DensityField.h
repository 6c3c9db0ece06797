#pragma once

#include "model/core/Task.h"
#include "model/nerf/Rendering.h"

#include <memory>
#include <span>

namespace tensorscope {
class Tensor;
}

namespace tensorscope::nerf {

struct Mlp;

/// What to measure at each point: the density, unless a layer of the trunk is named.
struct Channel {
    std::optional<int> layer;
    /// None stands for the mean of the layer's units.
    std::optional<int> unit;
    /// The signed distance to the surface, of a field that has one.
    bool isDistance = false;

    bool isDensity() const { return !layer && !isDistance; }
    bool operator==(const Channel&) const = default;
};

/// Something that has a value at every point of space. Immutable; any thread may sample it.
class DensityField {
public:
    DensityField();
    virtual ~DensityField() = default;

    /// No other field has it, now or later, so it can stand for this one in a cache.
    std::uint64_t serial() const { return m_serial; }

    /// One value for each point, on all cores. Throws at once if they would not fit in memory.
    virtual std::vector<float> sample(const Grid& grid, const Channel& channel = {},
                                      const Task& task = {}) const = 0;
    /// The density at loose points, on all cores.
    virtual std::vector<float> sampleAt(std::span<const Vec3> points, const Task& task = {}) const = 0;
    /// `[points, units]`
    virtual std::vector<float> sampleUnits(const Grid& grid, int layer, const Task& task = {}) const;
    /// The units of each layer that a Channel may name.
    virtual std::vector<int> layerWidths() const { return {}; }
    /// About how many multiplications a point takes.
    virtual std::int64_t cost() const { return 1; }
    /// The size of a stored grid, beyond which there is no more detail.
    virtual std::optional<Counts> storedCounts() const { return std::nullopt; }
    virtual bool hasDistance() const { return false; }

    /// Why it has no colour; none if it has. Without colour, the three functions below throw this.
    virtual std::optional<Error> colourProblem() const;
    /// The colour at each point, seen by an eye that looks along its direction, which has length 1.
    virtual std::vector<Rgb> coloursAt(std::span<const Vec3> points, std::span<const Vec3> directions,
                                       const Task& task = {}) const;
    /// On all cores. The camera is in the field's own frame.
    virtual Picture render(const Pinhole& camera, const RenderSettings& settings,
                           const Task& task = {}) const;
    /// Always exact, and with every sample, also those that are hidden.
    virtual RayTrace traceRay(const Pinhole& camera, QPoint pixel, const RenderSettings& settings) const;

    bool hasColour() const { return !colourProblem(); }
    /// Throws if it has no such channel.
    void require(const Channel& channel) const;

private:
    std::uint64_t m_serial;
};

using FieldPointer = std::shared_ptr<const DensityField>;

/// The first `trunkDepth` layers can be sampled.
FieldPointer networkField(const Mlp& network, int trunkDepth);
/// Whether it is numbers on three axes.
bool isVolume(const Tensor& tensor);
/// A rank-3 tensor, indexed `[x, y, z]` and stretched over `box`. A point has its nearest element's value.
FieldPointer tensorField(const Tensor& tensor, const Box& box, const Task& task = {});

/// Throws, with the figures, unless that many floats fit in memory.
void requireRoom(const Counts& counts, std::int64_t valuesPerPoint = 1);

} // namespace tensorscope::nerf
