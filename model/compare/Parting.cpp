#include "model/compare/Parting.h"

#include "model/architectures/Architectures.h"
#include "model/compare/LayerPairing.h"
#include "model/compare/Measuring.h"
#include "model/tensor/Sources.h"

#include <numeric>

namespace tensorscope {
namespace {

ModelRun runBeside(const RunRequest& request, const RunRequest& other, const Task& task)
{
    auto partner = graphToRun(other.checkpoint.catalog(task), other.input.architecture, task);
    return withErrorPath(request.checkpoint.path,
                         [&] { return ModelRun(request, task, std::move(partner)); });
}

/// An export may have merged the batch with the tokens, or dropped axes of size 1.
bool holdTheSameValues(Shape a, Shape b)
{
    std::erase(a, 1);
    std::erase(b, 1);
    const bool isMerged = a.size() != b.size() && !a.empty() && !b.empty() && a.back() == b.back();
    return a == b || (isMerged && elementCount(a) == elementCount(b));
}

QStringList namesOfValues(const std::vector<LayerValue>& values)
{
    QStringList names;
    for (const LayerValue& value : values)
        names << value.name;
    return names;
}

class PartingMeter {
public:
    PartingMeter(const RunPair& requests, const Task& task)
        : m_requests(requests)
        , m_task(task)
        , m_a(runBeside(requests.a, requests.b, task))
        , m_b(runBeside(requests.b, requests.a, task))
        , m_pairing(pairLayers(m_a.graph(), m_b.graph()))
    {
    }

    Parting measureAll(std::int64_t mostHeldBytes)
    {
        if (m_pairing.pairs.empty())
            throw Error(Text::tr("no layer of A has the name or the module path of one of B's"));
        m_parting = {.onlyA = namesOfValues(m_pairing.onlyA), .onlyB = namesOfValues(m_pairing.onlyB)};
        for (const LayerPair& pair : m_pairing.pairs) {
            m_parting.layers.push_back({{pair.a.name, m_a.graph().nodes[pair.a.port.node].type},
                                        {pair.b.name, m_b.graph().nodes[pair.b.port.node].type},
                                        pair.isFolded});
        }
        std::vector<std::size_t> pending(m_pairing.pairs.size());
        std::iota(pending.begin(), pending.end(), 0);
        while (!pending.empty())
            pending = measureSome(pending, mostHeldBytes);
        return std::move(m_parting);
    }

private:
    using PairVisit = std::function<void(std::size_t pair, const Result<Tensor>&)>;

    void runSide(LayerValue LayerPair::*side, const std::vector<std::size_t>& pairs,
                 const PairVisit& visit) const
    {
        std::vector<LayerValue> values;
        values.reserve(pairs.size());
        for (const std::size_t pair : pairs)
            values.push_back(m_pairing.pairs[pair].*side);
        const bool isA = side == &LayerPair::a;
        withErrorPath((isA ? m_requests.a : m_requests.b).checkpoint.path, [&] {
            (isA ? m_a : m_b)
                .forEachValue(values, m_task, [&](std::size_t index, const Result<Tensor>& value) {
                    visit(pairs[index], value);
                });
        });
    }

    /// Gives the pairs for which there was no room.
    std::vector<std::size_t> measureSome(const std::vector<std::size_t>& pairs, std::int64_t room)
    {
        std::map<std::size_t, Tensor> held;
        std::vector<std::size_t> taken;
        std::vector<std::size_t> left;
        runSide(&LayerPair::a, pairs, [&](std::size_t pair, const Result<Tensor>& value) {
            if (room <= 0)
                return left.push_back(pair);
            taken.push_back(pair);
            summarise(m_parting.layers[pair].a, value, m_task);
            if (value) {
                held[pair] = *value;
                room -= value->size() * elementSize(value->dtype());
            }
        });
        std::ranges::sort(taken);
        runSide(&LayerPair::b, taken, [&](std::size_t pair, const Result<Tensor>& value) {
            ComparedLayer& layer = m_parting.layers[pair];
            summarise(layer.b, value, m_task);
            if (value && held.contains(pair) && holdTheSameValues(layer.a.shape, layer.b.shape))
                layer.difference = measure(held[pair], reshaped(*value, layer.a.shape), {}, m_task.quiet());
            held.erase(pair);
        });
        std::ranges::sort(left);
        return left;
    }

    const RunPair& m_requests;
    const Task& m_task;
    ModelRun m_a;
    ModelRun m_b;
    LayerPairing m_pairing;
    Parting m_parting;
};

} // namespace

std::optional<double> ComparedLayer::change() const
{
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (!difference)
        return std::nullopt;
    if (difference->brokenAt)
        return infinity;
    return difference->relativeL2().value_or(difference->changed > 0 ? infinity : 0);
}

std::optional<std::size_t> Parting::firstParted() const
{
    const auto found = std::ranges::find_if(
        layers, [](const ComparedLayer& layer) { return layer.change() > partingThreshold; });
    return found == layers.end() ? std::nullopt : std::optional<std::size_t>(found - layers.begin());
}

RunPair runPairOf(const Snapshot& snapshot, const Sides& sides, const ModelInput& input)
{
    return {{snapshot, checkpointOfSide(snapshot, sides.a), input},
            {snapshot, checkpointOfSide(snapshot, sides.b), input}};
}

Parting partingOf(const RunPair& requests, const Task& task, std::int64_t mostHeldBytes)
{
    Parting parting = PartingMeter(requests, task).measureAll(mostHeldBytes);
    const auto hasRun = [](const ComparedLayer& layer) { return !layer.a.problem && !layer.b.problem; };
    if (std::ranges::any_of(parting.layers, hasRun))
        return parting;
    const ComparedLayer& first = parting.layers.front();
    throw first.a.problem ? first.a.problem->naming(requests.a.checkpoint.path)
                          : first.b.problem->naming(requests.b.checkpoint.path);
}

} // namespace tensorscope
