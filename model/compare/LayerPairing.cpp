#include "model/compare/LayerPairing.h"

#include <map>
#include <ranges>

namespace tensorscope {
namespace {

/// Indexes into a model's values, by what they may be paired by.
using Keys = std::map<QString, std::size_t>;

/// As `named_modules()` spells it. An ONNX scope repeats a list's name, as in `layer2/layer2.0/conv1`, and
/// calls a module's second use `relu_1`.
QString modulePath(const QString& name)
{
    const QStringList parts = name.split('/', Qt::SkipEmptyParts);
    QStringList kept;
    for (qsizetype index = 0; index < parts.size(); ++index) {
        if (!parts.value(index + 1).startsWith(parts[index] + '.'))
            kept << parts[index];
    }
    return kept.join('.').replace('@', '_');
}

bool isBatchNorm(const Node& node)
{
    return node.type.toLower().remove('_').contains(u"batchnorm");
}

class PairedModel {
public:
    explicit PairedModel(const Graph& described)
        : graph(described)
        , values(layerValuesOf(described))
        , partners(values.size())
    {
        for (std::size_t index = 0; index < values.size(); ++index)
            m_indexes[values[index].port] = index;
        for (std::size_t index = 0; index < values.size(); ++index) {
            if (isBatchNorm(nodeOf(index)) && m_indexes.contains(nodeOf(index).inputs.front()))
                normAfter[m_indexes[nodeOf(index).inputs.front()]] = index;
        }
    }

    const Node& nodeOf(std::size_t index) const { return graph.nodes[values[index].port.node]; }

    Keys operators() const
    {
        Keys keys;
        for (std::size_t index = 0; index < values.size(); ++index)
            keys[values[index].name + '\n' + nodeOf(index).type + '\n' + nodeOf(index).scope] = index;
        return keys;
    }

    Keys valueNames() const
    {
        Keys keys;
        for (std::size_t index = 0; index < values.size(); ++index)
            keys[nodeOf(index).fetchName()] = index;
        return keys;
    }

    Keys modules() const
    {
        const Keys scopes = scopeOutputs();
        Keys keys = scopes;
        for (std::size_t index = 0; index < values.size(); ++index) {
            if (isNamedByPath(nodeOf(index)))
                keys.try_emplace(modulePath(nodeOf(index).name), index);
        }
        for (auto alias = graph.aliases.begin(); alias != graph.aliases.end(); ++alias) {
            // An alias does not say which use of a module it means.
            const QString path = modulePath(alias.key());
            if (m_indexes.contains(alias.value()) && !scopes.contains(path + "_1"))
                keys[path] = m_indexes.at(alias.value());
        }
        return keys;
    }

    const Graph& graph;
    std::vector<LayerValue> values;
    std::vector<std::optional<std::size_t>> partners;
    /// The batch normalisation that takes each value, where one does.
    std::map<std::size_t, std::size_t> normAfter;

private:
    /// A module puts out what its last node does. One that is a single operator may be used several times.
    Keys scopeOutputs() const
    {
        struct Use {
            std::size_t last = 0;
            int nodes = 0;
            int number = 0;
        };
        std::map<QString, Use> uses;
        Keys keys;
        for (std::size_t index = 0; index < values.size(); ++index) {
            const Node& node = nodeOf(index);
            const QString own = modulePath(node.scope);
            if (!own.isEmpty() && node.type.contains(u"softmax", Qt::CaseInsensitive))
                keys[own + attentionSuffix.toString()] = index;
            for (QString path = own; !path.isEmpty(); path = path.section('.', 0, -2)) {
                Use& use = uses[path];
                const bool isAgain = path == own && use.nodes == 1 && use.last + 1 < index
                                  && nodeOf(use.last).type == node.type;
                use = {index, isAgain ? 1 : use.nodes + 1, use.number + int(isAgain)};
                keys[use.number == 0 ? path : path + '_' + QString::number(use.number)] = index;
            }
        }
        return keys;
    }

    std::map<Port, std::size_t> m_indexes;
};

/// Without the outermost module, which may be a wrapper that only one of the two models has.
Keys unwrapped(const Keys& keys)
{
    Keys inner;
    for (const auto& [path, index] : keys) {
        if (path.contains('.'))
            inner[path.section('.', 1)] = index;
    }
    return inner;
}

std::ptrdiff_t sharedCount(const Keys& a, const Keys& b)
{
    return std::ranges::count_if(a, [&](const auto& key) { return b.contains(key.first); });
}

std::pair<Keys, Keys> alignedModules(const Keys& a, const Keys& b)
{
    const std::array candidates{std::pair(a, b), std::pair(unwrapped(a), b), std::pair(a, unwrapped(b))};
    return std::ranges::max(candidates, {},
                            [](const auto& keys) { return sharedCount(keys.first, keys.second); });
}

void pairByKeys(PairedModel& a, PairedModel& b, const Keys& keysA, const Keys& keysB,
                const std::function<bool(const Node&, const Node&)>& mayPair = {})
{
    // Backwards, so that a module comes before those that it lies in.
    for (const auto& [key, own] : keysA | std::views::reverse) {
        const auto other = keysB.find(key);
        if (other == keysB.end() || a.partners[own] || b.partners[other->second])
            continue;
        if (!mayPair || mayPair(a.nodeOf(own), b.nodeOf(other->second))) {
            a.partners[own] = other->second;
            b.partners[other->second] = own;
        }
    }
}

/// An exported convolution has the name of the convolution, but the value of the normalisation after it.
void followFoldedNorms(PairedModel& whole, PairedModel& folded)
{
    for (const auto& [convolution, norm] : whole.normAfter) {
        const std::optional<std::size_t> partner = whole.partners[convolution];
        if (!partner || whole.partners[norm] || folded.normAfter.contains(*partner))
            continue;
        whole.partners[convolution].reset();
        whole.partners[norm] = partner;
        folded.partners[*partner] = norm;
    }
}

std::vector<LayerValue> unpairedOf(const PairedModel& model)
{
    std::vector<LayerValue> values;
    for (std::size_t index = 0; index < model.values.size(); ++index) {
        if (!model.partners[index])
            values.push_back(model.values[index]);
    }
    return values;
}

} // namespace

LayerPairing pairLayers(const Graph& graphA, const Graph& graphB)
{
    PairedModel a(graphA);
    PairedModel b(graphB);
    pairByKeys(a, b, a.operators(), b.operators());
    const auto [modulesA, modulesB] = alignedModules(a.modules(), b.modules());
    pairByKeys(a, b, modulesA, modulesB);
    // Two exporters may number their values differently, so `add_3` must at least lie in the same module.
    pairByKeys(a, b, a.valueNames(), b.valueNames(), [](const Node& one, const Node& other) {
        return one.scope.isEmpty() || other.scope.isEmpty()
            || modulePath(one.scope) == modulePath(other.scope);
    });
    followFoldedNorms(a, b);
    followFoldedNorms(b, a);

    LayerPairing pairing{.onlyA = unpairedOf(a), .onlyB = unpairedOf(b)};
    for (std::size_t index = 0; index < a.values.size(); ++index) {
        if (const std::optional<std::size_t> partner = a.partners[index]) {
            pairing.pairs.push_back({a.values[index], b.values[*partner],
                                     isBatchNorm(a.nodeOf(index)) != isBatchNorm(b.nodeOf(*partner))});
        }
    }
    return pairing;
}

} // namespace tensorscope
