#include "model/projection/Umap.h"

#include "model/core/Parallel.h"

#include <numeric>

namespace tensorscope {
namespace {

/// Two points at a distance d are as near as 1 / (1 + a d^2b). These fit a `min_dist` of 0.1.
constexpr float curveA = 1.576943F;
constexpr float curveB = 0.895061F;
constexpr int repulsionsPerEdge = 5;

/// The fourth is always 0, and makes it one vector of the processor's.
using Place = Eigen::Array4f;

/// SplitMix64, which is cheap enough to begin anew for each point in each epoch.
class Dice {
public:
    Dice(std::uint64_t seed, std::uint64_t stream)
        : m_state(seed)
    {
        m_state = next() ^ stream;
        m_state = next();
    }

    std::uint64_t below(std::uint64_t count) { return (next() >> 32) * count >> 32; }
    float centred() { return float(next() >> 40) * 0x1p-24F - 0.5F; }

private:
    std::uint64_t next()
    {
        std::uint64_t bits = m_state += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }

    std::uint64_t m_state;
};

/// They fall off from the nearest, which has 1, at the rate that makes their sum log₂ of their number.
std::vector<float> membershipsOf(std::span<const Neighbour> neighbours)
{
    const auto apart =
        std::ranges::find_if(neighbours, [](const Neighbour& one) { return one.distance > 0; });
    const double nearest = apart == neighbours.end() ? 0 : apart->distance;
    const double furthest = neighbours.back().distance;
    std::vector<float> weights(neighbours.size(), 1);
    double low = furthest * 1e-6;
    double high = furthest * 1e3;
    for (int round = 0; round < 20 && furthest > nearest; ++round) {
        const double reach = std::sqrt(low * high);
        std::ranges::transform(neighbours, weights.begin(), [&](const Neighbour& one) {
            return std::exp(float(-std::max(one.distance - nearest, 0.0) / reach));
        });
        const bool isTooWide = std::reduce(weights.begin(), weights.end()) > std::log2(weights.size() + 1);
        (isTooWide ? high : low) = reach;
    }
    return weights;
}

/// Within a box of about 10, and a little apart even if they were equal.
std::vector<Place> startingPlaces(const Points& start, int dimensions, std::uint64_t seed)
{
    const double extent = (start.colwise().maxCoeff() - start.colwise().minCoeff()).maxCoeff();
    std::vector<Place> places(start.rows(), Place::Zero());
    Dice dice(seed, ~std::uint64_t(0));
    for (Eigen::Index row = 0; row < start.rows(); ++row) {
        for (int axis = 0; axis < dimensions; ++axis)
            places[row][axis] =
                float(extent > 0 ? start(row, axis) * 10 / extent : 0) + dice.centred() / 1000;
    }
    return places;
}

Points centredPoints(const std::vector<Place>& places)
{
    Points points(std::ssize(places), 3);
    for (Eigen::Index row = 0; row < points.rows(); ++row)
        points.row(row) = places[row].head<3>().cast<double>();
    const Eigen::RowVector3d mean = points.colwise().mean();
    return points.rowwise() - mean;
}

/// One point's moves in one epoch. It sees the others where the last epoch left them, so that no thread reads
/// what another writes.
Place moved(std::int64_t row, const NeighbourGraph& graph, const std::vector<Place>& places, int epoch,
            float rate, Dice dice)
{
    Place place = places[row];
    for (const auto& [other, weight] : graph.edges[row]) {
        // An edge has its turn in as large a share of the epochs as its weight.
        if (int(float(epoch + 1) * weight) == int(float(epoch) * weight))
            continue;
        // Twice: for the edge, and for its twin from the other end.
        for (int pull = 0; pull < 2; ++pull) {
            const Place away = place - places[other];
            const float square = away.square().sum();
            if (square < 1e-20F)
                break;
            const float power = curveA * std::pow(square, curveB);
            place -= rate * (away * (2 * curveB * power / (square * (1 + power)))).min(4).max(-4);
        }
        // All from one place, so that the processor can work on them side by side.
        Place push = Place::Zero();
        for (int sample = 0; sample < repulsionsPerEdge; ++sample) {
            const auto stranger = std::int64_t(dice.below(places.size()));
            const Place away = place - places[stranger];
            const float square = away.square().sum();
            const float force = 2 * curveB / ((0.001F + square) * (1 + curveA * std::pow(square, curveB)));
            if (stranger != row)
                push += (away * force).min(4).max(-4);
        }
        place += rate * push;
    }
    return place;
}

using Island = std::vector<std::int32_t>;

std::vector<Island> islandsOf(const NeighbourGraph& graph)
{
    std::vector<Island> islands;
    std::vector<bool> isReached(graph.edges.size());
    for (std::int32_t first = 0; first < std::ssize(isReached); ++first) {
        if (isReached[first])
            continue;
        isReached[first] = true;
        Island& island = islands.emplace_back(1, first);
        for (std::size_t index = 0; index < island.size(); ++index) {
            for (const NeighbourGraph::Edge& edge : graph.edges[island[index]]) {
                if (!isReached[edge.row])
                    island.push_back(edge.row);
                isReached[edge.row] = true;
            }
        }
    }
    return islands;
}

/// Moves each island, as a whole, that share of the way back.
void drawBack(const std::vector<Island>& islands, const std::vector<Place>& home, float share,
              std::vector<Place>& places)
{
    for (const Island& island : islands) {
        Place shift = Place::Zero();
        for (const std::int32_t row : island)
            shift += home[row] - places[row];
        for (const std::int32_t row : island)
            places[row] += shift * (share / float(island.size()));
    }
}

} // namespace

NeighbourGraph::NeighbourGraph(const std::vector<Neighbour>& neighbours, int count)
    : edges(neighbours.size() / count)
{
    for (std::size_t row = 0; row < edges.size(); ++row) {
        const std::span own(&neighbours[row * count], count);
        const std::vector<float> weights = membershipsOf(own);
        for (int index = 0; index < count; ++index) {
            edges[row].push_back({own[index].row, weights[index]});
            edges[own[index].row].push_back({std::int32_t(row), weights[index]});
        }
    }
    // Rows that are each other's neighbours are joined as if by either.
    for (std::vector<Edge>& own : edges) {
        std::ranges::stable_sort(own, {}, &Edge::row);
        std::vector<Edge> joined;
        for (const Edge& edge : own) {
            if (!joined.empty() && joined.back().row == edge.row)
                joined.back().weight = 1 - (1 - joined.back().weight) * (1 - edge.weight);
            else
                joined.push_back(edge);
        }
        own = std::move(joined);
    }
}

Points umapLayout(const NeighbourGraph& graph, const Points& start, bool holdsIslands, int dimensions,
                  std::uint64_t seed, const Task& task, const std::function<void(const Points&)>& progressed)
{
    constexpr std::int64_t blockRows = 256;
    const std::int64_t rows = start.rows();
    const int epochs = rows <= 10'000 ? 500 : 200;
    std::vector<Place> places = startingPlaces(start, dimensions, seed);
    const std::vector<Place> home = places;
    const std::vector<Island> islands = holdsIslands ? islandsOf(graph) : std::vector<Island>();
    std::vector<Place> next(places.size());
    for (int epoch = 0; epoch < epochs; ++epoch) {
        const float rate = 1 - float(epoch) / float(epochs);
        parallelFor((rows + blockRows - 1) / blockRows, task.quiet(), [&](std::int64_t block) {
            for (std::int64_t row = block * blockRows; row < std::min(rows, (block + 1) * blockRows); ++row)
                next[row] = moved(row, graph, places, epoch, rate, Dice(seed, epoch * rows + row));
        });
        places.swap(next);
        drawBack(islands, home, 0.02F * rate, places);
        task.report(epoch + 1, epochs);
        if (progressed && epoch % 10 == 9)
            progressed(centredPoints(places));
    }
    return centredPoints(places);
}

} // namespace tensorscope
