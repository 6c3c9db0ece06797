#include "model/nerf/mlp/MlpArchitecture.h"

#include "model/nerf/mlp/Families.h"

#include <QRegularExpression>

namespace tensorscope::nerf {
namespace {

// Far above any published network, and low enough that a made-up shape cannot exhaust memory.
constexpr std::int64_t mostUnits = 8192;
constexpr std::int64_t mostWeights = 1 << 27;
constexpr int mostFrequencies = 32;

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
        candidates = tracedCandidates(catalog.layers, layers);
    if (candidates.empty())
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
    const auto isPlain = [](const MlpArchitecture& architecture) {
        const bool hasUsualEnds = architecture.encodesPosition() && architecture.frequencyCount() >= 4
                               && architecture.head.outputs() == 4;
        return !architecture.family.isEmpty() || architecture.hasViewBranch || !architecture.skips().empty()
            || (hasUsualEnds && architecture.trunk.size() >= 4);
    };
    const auto layouts = attempt([&] { return recognise(catalog); });
    return layouts && std::ranges::any_of(*layouts, isPlain);
}

} // namespace tensorscope::nerf
