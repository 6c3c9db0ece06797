#include "model/nerf/mlp/Families.h"

#include "model/core/Limits.h"

#include <QHash>
#include <QRegularExpression>

namespace tensorscope::nerf {
namespace {

struct Family {
    QString name;
    /// The names of the trunk's layers, with `%1` for a number that counts from `firstNumber`.
    QString trunk;
    int firstNumber = 0;
    /// In order of preference.
    QStringList heads;
    /// The bottleneck, unless there is a neck; then the other colour layers. `|` parts two names for one.
    QStringList colour;
    SkipSide skipSide = SkipSide::PositionFirst;
    /// A layer before the numbered ones, which has no ReLU.
    QString linearInput;
    QString neck;
};

const std::vector<Family>& families()
{
    static const std::vector<Family> known{
        {"nerf-pytorch",
         "pts_linears.%1",
         0,
         {"alpha_linear", "output_linear"},
         {"feature_linear", "views_linears.0", "rgb_linear"}},
        {"nerf_pl",
         "xyz_encoding_%1.0",
         1,
         {"sigma", "static_sigma.0"},
         {"xyz_encoding_final", "dir_encoding.0", "rgb.0|static_rgb.0"}},
        {"FlexibleNeRFModel",
         "layers_xyz.%1",
         0,
         {"fc_alpha", "fc_out"},
         {"fc_feat", "layers_dir.0", "fc_rgb"},
         SkipSide::PositionLast,
         "layer1"},
        // It stores a fourth view layer, and never uses it.
        {"PaperNeRFModel",
         "layers_xyz.%1",
         0,
         {"fc_alpha"},
         {"layers_dir.0", "layers_dir.1", "layers_dir.2", "fc_rgb"},
         SkipSide::PositionFirst,
         {},
         "fc_feat"},
    };
    return known;
}

using LayersByName = QHash<QString, const DenseLayer*>;

std::optional<ColourBranch> colourIn(const Family& family, const QString& prefix, const LayersByName& layers)
{
    // The one family whose first layer is linear has a ReLU after its bottleneck.
    ColourBranch branch{.isBottleneckLinear = family.linearInput.isEmpty()};
    for (const QString& names : family.colour) {
        const DenseLayer* layer =
            layers.value(prefix + names.section('|', 0, 0), layers.value(prefix + names.section('|', -1)));
        if (!layer)
            return std::nullopt;
        if (family.neck.isEmpty() && !branch.bottleneck)
            branch.bottleneck = *layer;
        else
            branch.layers.push_back(*layer);
    }
    return branch;
}

std::optional<MlpArchitecture> layoutIn(const Family& family, const QString& prefix,
                                        const LayersByName& layers)
{
    const auto find = [&](const QString& name) { return layers.value(prefix + name); };
    const auto head = std::ranges::find_if(family.heads, find);
    if (head == family.heads.end())
        return std::nullopt;

    MlpArchitecture architecture{
        .family = family.name, .prefix = prefix, .head = *find(*head), .skipSide = family.skipSide};
    architecture.usesSoftplus = head->startsWith("static_");
    architecture.isFirstLayerLinear = !family.linearInput.isEmpty();
    if (architecture.isFirstLayerLinear)
        architecture.trunk.push_back(*find(family.linearInput));
    for (int number = family.firstNumber; const DenseLayer* layer = find(family.trunk.arg(number)); ++number)
        architecture.trunk.push_back(*layer);
    if (!family.neck.isEmpty()) {
        if (!find(family.neck) || find("layer1"))
            return std::nullopt;
        architecture.neck = *find(family.neck);
    }
    architecture.colour = colourIn(family, prefix, layers);
    return architecture;
}

/// Walks a model's layers against the flow of the data.
class Tracer {
public:
    Tracer(const std::vector<Layer>& graph, const QHash<std::size_t, const DenseLayer*>& dense)
    {
        for (const Layer& layer : graph) {
            m_layers.insert(layer.name, &layer);
            if (layer.inner.empty() && !layer.weights.empty() && dense.contains(layer.weights.front()))
                m_dense.insert(&layer, dense.value(layer.weights.front()));
        }
    }

    const DenseLayer* denseOf(const Layer& layer) const { return m_dense.value(&layer); }

    /// It goes back no further than `mostLayers`.
    MlpArchitecture layoutEndingAt(const Layer& head, std::size_t mostLayers = SIZE_MAX) const
    {
        MlpArchitecture architecture{.head = *denseOf(head)};
        const Layer* layer = &head;
        // A file may describe a cycle.
        for (qsizetype steps = 0; layer && steps < m_layers.size() && architecture.trunk.size() < mostLayers;
             ++steps) {
            const Layer* feeder = nullptr;
            for (const QString& name : layer->inputs) {
                const Layer* input = m_layers.value(name);
                if (!followsDenseLayer(input))
                    continue;
                feeder = input;
                if (layer->inputs.size() == 2)
                    architecture.skipSide =
                        name == layer->inputs[0] ? SkipSide::PositionLast : SkipSide::PositionFirst;
            }
            if (feeder && denseOf(*feeder))
                architecture.trunk.push_back(*denseOf(*feeder));
            layer = feeder;
        }
        std::ranges::reverse(architecture.trunk);
        return architecture;
    }

    /// None unless it leaves the trunk at its end, directly or through a bottleneck and a view layer.
    std::optional<ColourBranch> colourEndingAt(const Layer& colour, const DenseLayers& trunk) const
    {
        const DenseLayers before = layoutEndingAt(colour).trunk;
        if (before.size() < trunk.size() || before[trunk.size() - 1].entry != trunk.back().entry)
            return std::nullopt;
        if (before.size() == trunk.size())
            return ColourBranch{.bottleneck = *denseOf(colour)};
        const std::optional<SkipSide> side = layoutEndingAt(colour, 2).skipSide;
        if (before.size() != trunk.size() + 2 || !side)
            return std::nullopt;
        return ColourBranch{.bottleneck = before[trunk.size()],
                            .layers = {before.back(), *denseOf(colour)},
                            .isDirectionFirst = side == SkipSide::PositionFirst};
    }

private:
    bool followsDenseLayer(const Layer* layer) const
    {
        std::vector<const Layer*> waiting{layer};
        for (int steps = 0; !waiting.empty() && steps < limits::nesting; ++steps) {
            const Layer* next = waiting.back();
            waiting.pop_back();
            if (!next)
                continue;
            if (denseOf(*next))
                return true;
            for (const QString& name : next->inputs)
                waiting.push_back(m_layers.value(name));
        }
        return false;
    }

    QHash<QString, const Layer*> m_layers;
    QHash<const Layer*, const DenseLayer*> m_dense;
};

void traceModel(const std::vector<Layer>& graph, const QHash<std::size_t, const DenseLayer*>& dense,
                const QString& prefix, std::vector<MlpArchitecture>& found)
{
    constexpr std::size_t mostNetworks = 16;
    const Tracer tracer(graph, dense);
    const auto colourHead = std::ranges::find_if(graph.rbegin(), graph.rend(), [&](const Layer& layer) {
        return tracer.denseOf(layer) && tracer.denseOf(layer)->outputs() == 3;
    });
    // The last first: a hidden layer may happen to have as few units as a head.
    for (auto layer = graph.rbegin(); layer != graph.rend() && found.size() < mostNetworks; ++layer) {
        if (!layer->inner.empty())
            traceModel(layer->inner, dense, prefix + layer->name + '/', found);
        if (!tracer.denseOf(*layer) || !canHoldDensity(*tracer.denseOf(*layer)))
            continue;
        MlpArchitecture architecture = tracer.layoutEndingAt(*layer);
        architecture.prefix = prefix;
        architecture.hasViewBranch = colourHead != graph.rend() && architecture.head.outputs() == 1;
        if (architecture.trunk.empty())
            continue;
        if (architecture.hasViewBranch)
            architecture.colour = tracer.colourEndingAt(*colourHead, architecture.trunk);
        found.push_back(std::move(architecture));
    }
}

/// With directions the layers are the trunk, a bottleneck, the view layer and the colour, and the density
/// is anywhere after the trunk. Without, the last layer gives both.
MlpArchitecture layoutByOrder(const QString& prefix, DenseLayers layers)
{
    const auto take = [&layers](DenseLayers::iterator place) {
        DenseLayer layer = std::move(*place);
        layers.erase(place);
        return layer;
    };
    const auto withOutputs = [&layers](int count) {
        return std::ranges::find(layers, count, &DenseLayer::outputs);
    };

    MlpArchitecture architecture{.prefix = prefix};
    architecture.head = take(withOutputs(1) != layers.end() ? withOutputs(1) : std::prev(layers.end()));
    if (architecture.head.outputs() == 1 && withOutputs(3) != layers.end()) {
        const DenseLayer colour = take(withOutputs(3));
        if (layers.size() > 2) {
            const std::int64_t joined = layers.back().inputs() - layers[layers.size() - 2].outputs();
            const bool isSkip =
                joined == layers.front().inputs() && colour.inputs() == architecture.head.inputs();
            architecture.hasViewBranch = joined > 0 && joined % 3 == 0 && !isSkip;
        }
        architecture.colour = ColourBranch{.bottleneck = colour};
        if (architecture.hasViewBranch) {
            architecture.colour =
                ColourBranch{.bottleneck = layers[layers.size() - 2], .layers = {layers.back(), colour}};
            layers.resize(layers.size() - 2);
        }
    }
    architecture.trunk = std::move(layers);
    return architecture;
}

} // namespace

QString ownerOf(const QString& layerName)
{
    // HDF5 files say a layer's own name twice.
    static const QRegularExpression separator("[/.]");
    QStringList words = layerName.split(separator);
    const QString own = words.takeLast();
    words.removeAll(own);
    return words.join('/');
}

bool canHoldDensity(const DenseLayer& head)
{
    return head.outputs() == 1 || head.outputs() == 4 || head.outputs() == 5;
}

std::vector<MlpArchitecture> namedCandidates(const DenseLayers& layers)
{
    LayersByName byName;
    for (const DenseLayer& layer : layers)
        byName.insert(layer.name, &layer);

    std::vector<MlpArchitecture> found;
    for (const Family& family : families()) {
        const QString first =
            family.linearInput.isEmpty() ? family.trunk.arg(family.firstNumber) : family.linearInput;
        for (const DenseLayer& layer : layers) {
            if (!layer.name.endsWith(first))
                continue;
            if (auto architecture = layoutIn(family, layer.name.chopped(first.size()), byName))
                found.push_back(std::move(*architecture));
        }
    }
    return found;
}

std::vector<MlpArchitecture> tracedCandidates(const std::vector<Layer>& graph, const DenseLayers& layers)
{
    QHash<std::size_t, const DenseLayer*> byEntry;
    for (const DenseLayer& layer : layers)
        byEntry.insert(layer.entry, &layer);
    std::vector<MlpArchitecture> found;
    traceModel(graph, byEntry, {}, found);
    return found;
}

std::vector<MlpArchitecture> orderedCandidates(const DenseLayers& layers)
{
    std::map<QString, DenseLayers, NaturalOrder> models;
    for (const DenseLayer& layer : layers)
        models[ownerOf(layer.name)].push_back(layer);

    std::vector<MlpArchitecture> found;
    for (auto& [prefix, own] : models) {
        if (own.size() > 1)
            found.push_back(layoutByOrder(prefix, std::move(own)));
    }
    return found;
}

} // namespace tensorscope::nerf
