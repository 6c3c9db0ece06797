#include "model/nerf/mlp/MlpArchitecture.h"

#include "model/graph/Graph.h"
#include "model/nerf/dense/StoredWeights.h"
#include "model/nerf/mlp/Families.h"

#include <QRegularExpression>
#include <QSet>

namespace tensorscope::nerf {
namespace {

void requireEncoding(const MlpArchitecture& architecture)
{
    const std::int64_t size = architecture.encodingSize();
    if (size == 0 || size % 3 != 0 || size / 6 > mostFrequencies) {
        throw Error(Text::tr("the first layer takes %1 inputs, but an encoded position has 3 + 6L or 6L, "
                             "for up to %2 frequencies L")
                        .arg(size)
                        .arg(mostFrequencies));
    }
}

void requireChain(const MlpArchitecture& architecture)
{
    std::int64_t given = 0;
    std::int64_t weights = 0;
    for (const DenseLayer& layer : architecture.path()) {
        weights += layer.matrix.size();
        if (layer.outputs() < 1 || layer.outputs() > mostUnits || weights > mostWeights) {
            throw Error(Text::tr("layer \"%1\" has %2 units; up to %3 are evaluated, and %4 weights in all")
                            .arg(layer.name, QString::number(layer.outputs()), QString::number(mostUnits),
                                 QString::number(mostWeights)));
        }
        if (layer.inputs() != given && layer.inputs() != given + architecture.encodingSize()) {
            throw Error(Text::tr("layer \"%1\" takes %2 inputs, but the one before it gives %3")
                            .arg(layer.name, QString::number(layer.inputs()), QString::number(given)));
        }
        if (layer.bias && layer.bias->shape() != Shape{layer.outputs()}) {
            throw Error(
                Text::tr("layer \"%1\" has %2 units, but a bias of shape %3")
                    .arg(layer.name, QString::number(layer.outputs()), shapeText(layer.bias->shape())));
        }
        given = layer.outputs();
    }
}

MlpArchitecture checked(MlpArchitecture architecture)
{
    if (architecture.trunk.empty())
        throw Error(Text::tr("no hidden layer comes before \"%1\"").arg(architecture.head.name));
    if (!canHoldDensity(architecture.head)) {
        throw Error(Text::tr("the last layer has %1 outputs, but a density head has 1, 4 or 5")
                        .arg(architecture.head.outputs()));
    }
    requireEncoding(architecture);
    requireChain(architecture);
    return architecture;
}

bool isPlainNerf(const MlpArchitecture& architecture)
{
    const bool hasUsualEnds = architecture.encodesPosition() && architecture.frequencyCount() >= 4
                           && architecture.head.outputs() == 4;
    return !architecture.family.isEmpty() || architecture.hasViewBranch || !architecture.skips().empty()
        || (hasUsualEnds && architecture.trunk.size() >= 4);
}

/// Layers that only happen to chain may be a small part of another kind of model, such as the decoder of a
/// feature grid. They count only if they are the whole model, or plainly a NeRF and most of it.
void requireWholeModel(const Catalog& catalog, const DenseLayers& layers,
                       const std::vector<MlpArchitecture>& found)
{
    QSet<std::size_t> entries;
    for (const DenseLayer& layer : layers) {
        if (std::ranges::count(found, ownerOf(layer.name), &MlpArchitecture::prefix) > 0)
            entries << layer.entry;
    }
    double own = 0;
    double others = 0;
    const TensorEntry* largest = nullptr;
    for (std::size_t index = 0; index < catalog.tensors.size(); ++index) {
        const TensorEntry& entry = catalog.tensors[index];
        if (entries.contains(index)) {
            own += double(entry.tensor.size());
        } else if (entry.isParameter() && (entry.tensor.rank() > 1 || entry.tensor.size() > mostUnits)) {
            others += double(entry.tensor.size());
            if (!largest || entry.tensor.size() > largest->tensor.size())
                largest = &entry;
        }
    }
    if (largest && (others > own || std::ranges::none_of(found, isPlainNerf))) {
        throw Error(
            Text::tr("this is no NeRF of a known kind: some dense layers chain as a NeRF's do, but they "
                     "leave out other weights, such as \"%1\"")
                .arg(largest->name));
    }
}

} // namespace

DenseLayers MlpArchitecture::path() const
{
    DenseLayers layers = trunk;
    if (neck)
        layers.push_back(*neck);
    layers.push_back(head);
    return layers;
}

std::vector<int> MlpArchitecture::skips() const
{
    const DenseLayers layers = path();
    std::vector<int> after;
    for (int index = 0; index + 1 < std::ssize(layers); ++index) {
        if (layers[index + 1].inputs() != layers[index].outputs())
            after.push_back(index);
    }
    return after;
}

std::vector<MlpArchitecture> recognise(const Catalog& catalog)
{
    const DenseLayers layers = denseLayersOf(catalog);
    std::vector<MlpArchitecture> candidates = namedCandidates(layers);
    if (candidates.empty())
        candidates = tracedCandidates(catalog.graph()->layers, layers);
    const bool goesByOrder = candidates.empty();
    if (goesByOrder)
        candidates = orderedCandidates(layers);

    std::vector<MlpArchitecture> layouts;
    QString reason;
    for (MlpArchitecture& candidate : candidates) {
        Result<MlpArchitecture> architecture = attempt([&] { return checked(std::move(candidate)); });
        if (architecture)
            layouts.push_back(std::move(*architecture));
        else if (reason.isEmpty())
            reason = architecture.error().cause();
    }
    if (goesByOrder && !layouts.empty())
        requireWholeModel(catalog, layers, layouts);
    if (!layouts.empty())
        return layouts;
    if (reason.isEmpty())
        reason = Text::tr("it holds no chain of dense layers, each a matrix and then its bias");
    throw Error(Text::tr("this is no NeRF: %1").arg(reason));
}

std::optional<Stage> stageNamedBy(const QString& name)
{
    static const QRegularExpression fine("(?<![a-z])fine(?![a-z])");
    static const QRegularExpression coarse(R"(coarse|network_fn|^model_\d+\.npy$)");
    const QString lower = name.toLower();
    if (lower.contains(fine))
        return Stage::Fine;
    return lower.contains(coarse) ? std::optional(Stage::Coarse) : std::nullopt;
}

bool holdsPlainNerf(const Catalog& catalog)
{
    const auto layouts = attempt([&] { return recognise(catalog); });
    return layouts && std::ranges::any_of(*layouts, isPlainNerf);
}

} // namespace tensorscope::nerf
