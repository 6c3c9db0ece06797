#include "model/core/Parallel.h"
#include "model/nerf/march/MarchedField.h"
#include "model/nerf/mlp/MlpKernel.h"

#include <numeric>

namespace tensorscope::nerf {
namespace {

/// Cuts a grid into compact blocks, each one batch for the kernel.
class Blocks {
public:
    Blocks(const Grid& grid, const Encoding& encoding)
        : m_grid(grid)
        , m_encoding(encoding)
    {
        // Doubling the shortest side each time keeps a block compact, and puts its points in Z order.
        while (m_order.size() < Batch::mostPoints) {
            const std::optional<int> side = shortestSide();
            if (!side)
                break;
            for (Counts at : std::vector(m_order)) {
                at[*side] += m_sides[*side];
                m_order.push_back(at);
            }
            m_sides[*side] *= 2;
        }
        for (int side = 0; side < 3; ++side)
            m_blockCounts[side] = (grid.counts[side] + m_sides[side] - 1) / m_sides[side];

        for (int axis = 0; axis < 3; ++axis) {
            int movers = 0;
            for (int side = 0; side < 3; ++side) {
                if (grid.steps[side][axis] != 0) {
                    m_sideOfAxis[axis] = side;
                    ++movers;
                }
            }
            m_isSeparable = m_isSeparable && movers <= 1;
        }
    }

    std::int64_t count() const { return m_blockCounts[0] * m_blockCounts[1] * m_blockCounts[2]; }

    /// `places` gets each point's index in the grid.
    Batch batchOf(std::int64_t block, std::vector<std::int64_t>& places) const
    {
        Counts corner;
        for (int side = 2; side >= 0; --side) {
            corner[side] = block % m_blockCounts[side] * m_sides[side];
            block /= m_blockCounts[side];
        }

        Batch batch;
        batch.points.reserve(m_order.size());
        places.reserve(m_order.size());
        const std::array<int, 3> firstTerms =
            m_isSeparable ? addAxisTerms(corner, batch) : std::array<int, 3>{};
        const int zeros = m_isSeparable ? 0 : addTerm({}, {}, batch);
        for (const Counts& offset : m_order) {
            const Counts at{corner[0] + offset[0], corner[1] + offset[1], corner[2] + offset[2]};
            if (at[0] >= m_grid.counts[0] || at[1] >= m_grid.counts[1] || at[2] >= m_grid.counts[2])
                continue;
            places.push_back(m_grid.indexOf(at));
            if (m_isSeparable) {
                const auto term = [&](int axis) {
                    return firstTerms[axis] + int(offset[m_sideOfAxis[axis]]);
                };
                batch.points.push_back({term(0), term(1), term(2)});
            } else {
                batch.points.push_back({addTerm(m_grid.pointAt(at), {0, 1, 2}, batch), zeros, zeros});
            }
        }
        return batch;
    }

private:
    std::optional<int> shortestSide() const
    {
        const auto reach = [this](int side) { return m_grid.steps[side].norm() * double(m_sides[side]); };
        std::optional<int> shortest;
        for (int side = 2; side >= 0; --side) {
            if (m_sides[side] < m_grid.counts[side] && (!shortest || reach(side) < reach(*shortest)))
                shortest = side;
        }
        return shortest;
    }

    /// Of the point's coordinates, only those on `axes` are encoded.
    int addTerm(const Vec3& point, std::initializer_list<int> axes, Batch& batch) const
    {
        const std::size_t first = batch.terms.size();
        batch.terms.resize(first + m_encoding.size());
        for (const int axis : axes)
            m_encoding.encodeAxis(axis, float(point[axis]), &batch.terms[first]);
        return int(first / m_encoding.size());
    }

    /// One term for each value that a coordinate takes in the block. Gives where each axis's terms begin.
    /// Every grid sums them as x, y, z, so a slice equals the same cut of a volume to the last bit.
    std::array<int, 3> addAxisTerms(const Counts& corner, Batch& batch) const
    {
        std::array<int, 3> firstTerms{};
        for (int axis = 0; axis < 3; ++axis) {
            firstTerms[axis] = addTerm(m_grid.pointAt(corner), {axis}, batch);
            const int side = m_sideOfAxis[axis];
            for (Counts at = corner; ++at[side] < corner[side] + m_sides[side];)
                addTerm(m_grid.pointAt(at), {axis}, batch);
        }
        return firstTerms;
    }

    const Grid& m_grid;
    const Encoding& m_encoding;
    Counts m_sides{1, 1, 1};
    Counts m_blockCounts{};
    std::vector<Counts> m_order{Counts{}};
    /// Whether each coordinate changes along one side of the grid at most, and which side that is. One that
    /// never changes goes with a plane's third side, which has one point.
    bool m_isSeparable = true;
    std::array<int, 3> m_sideOfAxis{2, 2, 2};
};

/// For points that share no coordinates. Each has its whole encoding as one term, beside two of zeros.
Batch looseBatch(std::span<const Vec3> points, const Encoding& encoding)
{
    const int count = int(points.size());
    Batch batch{std::vector<float>(std::size_t(count + 1) * encoding.size())};
    Eigen::MatrixXf::Map(batch.terms.data(), encoding.size(), count) =
        encoded(vectorsOf(points), encoding.includesPosition, encoding.frequencies).leftCols(count);
    batch.points.reserve(count);
    for (int point = 0; point < count; ++point)
        batch.points.push_back({point, count, count});
    return batch;
}

class NetworkField : public MarchedField {
public:
    NetworkField(Mlp network, int trunkDepth)
        : MarchedField(network.isForwardFacing)
        , m_kernel(compileKernel(network))
        , m_head(int(network.layers.size()) - 1)
    {
        for (int layer = 0; layer < trunkDepth; ++layer)
            m_widths.push_back(network.layers[layer].units);
        for (const Mlp::Layer& layer : network.layers)
            m_cost += std::ssize(layer.fromHidden) + std::ssize(layer.fromEncoding);
        if (network.colour) {
            m_features = network.colour->head.units - 1;
            network.layers.back() = std::move(network.colour->head);
            m_colourKernel = compileKernel(network);
            m_colourLayers = SmallMlp(std::exchange(network.colour->layers, {}));
        }
        network.layers = std::vector<Mlp::Layer>();
        m_ends = std::move(network);
    }

    void measure(std::span<const Vec3> points, float* densities) const override
    {
        const MlpKernel::Outputs outputs = m_kernel->run(looseBatch(points, m_ends.encoding), m_head);
        for (std::size_t point = 0; point < points.size(); ++point)
            densities[point] = m_ends.densityFrom(outputs.values[point * outputs.stride]);
    }

    void shade(std::span<const RaySample> samples, float faintest, Shade* shades) const override
    {
        const MlpKernel::Outputs outputs =
            m_colourKernel->run(looseBatch(pointsOf(samples), m_ends.encoding), m_head);
        for (std::size_t index = 0; index < samples.size(); ++index) {
            const float density = m_ends.densityFrom(outputs.values[index * outputs.stride]);
            shades[index] = {density, alphaOf(density, samples[index].step)};
        }

        const std::vector<int> visible = visibleAmong({shades, samples.size()}, faintest);
        Units features = unitsFor(m_features, visible.size());
        for (int column = 0; column < std::ssize(visible); ++column)
            features.col(column) =
                Eigen::VectorXf::Map(outputs.values + visible[column] * outputs.stride + 1, m_features);
        if (!m_ends.colour->areFeaturesLinear)
            features = (features.array() < 0).select(0, features);
        const Encoding& encoding = m_ends.colour->direction;
        const Units views = encoded(vectorsOf(samples, visible, &RaySample::view), encoding.includesPosition,
                                    encoding.frequencies);
        const Units colours = m_colourLayers.apply(stacked({features, views}));
        for (int column = 0; column < std::ssize(visible); ++column)
            shades[visible[column]].colour = sigmoidColour(colours, column);
    }

    std::optional<Error> colourProblem() const override
    {
        if (m_ends.colour)
            return std::nullopt;
        return Error(
            Text::tr("this NeRF's colour cannot be computed: %1").arg(m_ends.colour.error().cause()));
    }

    std::vector<float> sample(const Grid& grid, const Channel& channel, const Task& task) const override
    {
        require(channel);
        if (!channel.layer)
            return evaluate(grid, m_head, 1, task,
                            [&](const float* units, float* out) { *out = m_ends.densityFrom(*units); });
        const int width = m_widths[*channel.layer];
        return evaluate(grid, *channel.layer, 1, task, [&](const float* units, float* out) {
            *out = channel.unit ? units[*channel.unit] : std::reduce(units, units + width) / float(width);
        });
    }

    std::vector<float> sampleUnits(const Grid& grid, int layer, const Task& task) const override
    {
        require({layer});
        const int width = m_widths[layer];
        return evaluate(grid, layer, width, task,
                        [&](const float* units, float* out) { std::copy_n(units, width, out); });
    }

    std::vector<int> layerWidths() const override { return m_widths; }
    std::int64_t cost() const override { return m_cost; }

private:
    /// `keep(units, out)` turns a point's units in `layer` into its `valuesPerPoint` results.
    template <class Keep>
    std::vector<float> evaluate(const Grid& grid, int layer, int valuesPerPoint, const Task& task,
                                Keep keep) const
    {
        requireRoom(grid.counts, valuesPerPoint);
        std::vector<float> values(grid.size() * valuesPerPoint);
        const Blocks blocks(grid, m_ends.encoding);
        parallelFor(blocks.count(), task, [&](std::int64_t block) {
            std::vector<std::int64_t> places;
            const MlpKernel::Outputs outputs = m_kernel->run(blocks.batchOf(block, places), layer);
            for (std::size_t point = 0; point < places.size(); ++point)
                keep(outputs.values + point * outputs.stride, &values[places[point] * valuesPerPoint]);
        });
        return values;
    }

    /// The network without its layers, which the kernel holds in its own form.
    Mlp m_ends;
    std::unique_ptr<const MlpKernel> m_kernel;
    int m_head;
    /// The same trunk, with a head that also gives the colour's features.
    std::unique_ptr<const MlpKernel> m_colourKernel;
    int m_features = 0;
    SmallMlp m_colourLayers;
    std::vector<int> m_widths;
    std::int64_t m_cost = 0;
};

} // namespace

FieldPointer networkField(const Mlp& network, int trunkDepth)
{
    return std::make_shared<NetworkField>(network, trunkDepth);
}

} // namespace tensorscope::nerf
