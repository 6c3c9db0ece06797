#include "readers/formats/keras/LegacyWeights.h"

#include "readers/formats/keras/layers/Rules.h"
#include "readers/formats/weights/Conventions.h"

#include <QRegularExpression>

namespace tensorscope::keras {
namespace {

/// A list that is too long for one attribute is cut into `name0`, `name1`, ….
QStringList listAttribute(const Hdf5File& file, const QString& group, const QString& name)
{
    QStringList items = file.texts(group, name);
    for (int piece = 0; file.groups.value(group).contains(name + QString::number(piece)); ++piece)
        items += file.texts(group, name + QString::number(piece));
    return items;
}

/// Whether a weight is a statistic, which no gradient changes.
bool isStatistic(const QString& weightName, const QString& layerType)
{
    static const QRegularExpression statistic(
        "(moving|running|renorm)_(mean|var|std)|(^|/)(count|mean|variance)(:0)?$");
    return layerType == "Normalization" || statistic.match(weightName).hasMatch();
}

struct NamedWeight {
    QString name;
    Weight weight;

    QString scope() const { return name.section('/', 0, -2); }
};

/// A layer that is no container, with the way to it.
struct Leaf {
    LayerConfig* layer;
    QStringList containers;
    bool isTrainable;
};

void collectLeaves(LayerConfig& layer, QStringList containers, bool isTrainable, std::vector<Leaf>& leaves)
{
    isTrainable = isTrainable && layer.isTrainable;
    if (layer.layers.empty())
        leaves.push_back({&layer, containers, isTrainable});
    containers << layer.name;
    for (LayerConfig& inner : layer.layers)
        collectLeaves(inner, containers, isTrainable, leaves);
}

/// For each weight, the layer that it belongs to; null where that cannot be told.
using Owners = std::vector<const Leaf*>;

/// A weight's name holds its layer's, which may itself hold slashes, and perhaps those of its containers.
Owners ownersByName(const std::vector<NamedWeight>& weights, const std::vector<Leaf>& leaves)
{
    QMultiHash<QString, const Leaf*> byName;
    for (const Leaf& leaf : leaves)
        byName.insert(leaf.layer->name, &leaf);
    // A wrapped layer's weights may go by the wrapper's name alone.
    for (const Leaf& leaf : leaves)
        byName.insert(leaf.containers.value(leaf.containers.size() - 1) + "/", &leaf);

    Owners owners;
    for (const NamedWeight& weight : weights) {
        const QStringList parts = weight.scope().split('/');
        QList<const Leaf*> candidates;
        for (qsizetype first = 0; first < parts.size() && candidates.isEmpty(); ++first) {
            for (qsizetype count = parts.size() - first; count > 0 && candidates.isEmpty(); --count)
                candidates = byName.values(parts.mid(first, count).join('/'));
        }
        if (candidates.isEmpty() && byName.count(parts.last() + '/') == 1)
            candidates = byName.values(parts.last() + '/');
        const auto namedContainers = [&](const Leaf* leaf) {
            return std::ranges::count_if(leaf->containers,
                                         [&](const QString& name) { return parts.contains(name); });
        };
        owners.push_back(candidates.isEmpty() ? nullptr : std::ranges::max(candidates, {}, namedContainers));
    }
    return owners;
}

/// Keras writes the trainable layers' weights first, then the frozen ones'. This needs no names, which is
/// as well: a model that was built twice in one session has scopes like `dense_1_1`.
std::optional<Owners> ownersByOrder(const std::vector<NamedWeight>& weights, const std::vector<Leaf>& leaves)
{
    Owners weighted;
    for (const Leaf& leaf : leaves) {
        if (hasWeights(*leaf.layer))
            weighted.push_back(&leaf);
    }
    std::ranges::stable_partition(weighted, &Leaf::isTrainable);

    QHash<QString, std::size_t> scopes;
    for (const NamedWeight& weight : weights) {
        if (!scopes.contains(weight.scope()))
            scopes.insert(weight.scope(), scopes.size());
    }
    if (std::size_t(scopes.size()) != weighted.size())
        return std::nullopt;
    Owners owners;
    for (const NamedWeight& weight : weights)
        owners.push_back(weighted[scopes.value(weight.scope())]);
    return owners;
}

Owners ownersOf(const std::vector<NamedWeight>& weights, const std::vector<Leaf>& leaves)
{
    if (leaves.size() == 1)
        return Owners(weights.size(), &leaves.front());
    Owners owners = ownersByName(weights, leaves);
    const auto isServed = [&](const Leaf& leaf) {
        return !hasWeights(*leaf.layer) || std::ranges::count(owners, &leaf) > 0;
    };
    if (std::ranges::count(owners, nullptr) == 0 && std::ranges::all_of(leaves, isServed))
        return owners;
    return ownersByOrder(weights, leaves).value_or(owners);
}

class LegacyReader {
public:
    explicit LegacyReader(Hdf5File& file)
        : m_file(file)
        , m_tensors(file.catalog.tensors)
    {
        for (std::size_t index = 0; index < m_tensors.size(); ++index) {
            const bool isOptimizer = m_tensors[index].name.startsWith("optimizer_weights/");
            m_tensors[index].role = isOptimizer ? Role::Optimizer : Role::Other;
            m_indexes.insert(m_tensors[index].name, index);
        }
    }

    void attach(const QString& group, LayerConfig& layer, bool isTrainable)
    {
        std::vector<Leaf> leaves;
        collectLeaves(layer, {}, isTrainable, leaves);
        const std::vector<NamedWeight> weights = weightsIn(group);
        const Owners owners = ownersOf(weights, leaves);
        const Leaf outermost{&layer, {}, isTrainable && layer.isTrainable};
        for (std::size_t index = 0; index < weights.size(); ++index) {
            const auto& [name, weight] = weights[index];
            const Leaf& owner = owners[index] ? *owners[index] : outermost;
            owner.layer->weights.push_back(weight);
            const bool isLearned = owner.isTrainable && !isStatistic(name, owner.layer->type);
            m_tensors[weight.index].role = isLearned ? Role::Trainable : Role::NonTrainable;
            m_tensors[weight.index].label = name.endsWith(":0") ? name.chopped(2) : name;
        }
    }

private:
    std::vector<NamedWeight> weightsIn(const QString& group)
    {
        std::vector<NamedWeight> weights;
        for (const QString& name : listAttribute(m_file, group, "weight_names")) {
            const auto found = m_indexes.constFind(joinedName(group, name));
            if (found != m_indexes.constEnd())
                weights.push_back({name, {*found, m_tensors[*found].tensor}});
            else if (m_file.catalog.problems.empty())
                m_file.catalog.problems.emplace_back(
                    Text::tr("the weight \"%1\" is missing").arg(joinedName(group, name)));
        }
        return weights;
    }

    Hdf5File& m_file;
    std::vector<TensorEntry>& m_tensors;
    QHash<QString, std::size_t> m_indexes;
};

} // namespace

std::optional<QString> legacyRoot(const Hdf5File& file)
{
    for (const QString& group : {QString("model_weights"), QString("")}) {
        const QVariantMap attributes = file.groups.value(group);
        if (attributes.contains("layer_names") || attributes.contains("layer_names0"))
            return group;
    }
    return std::nullopt;
}

void attachLegacyWeights(Hdf5File& file, LayerConfig& model)
{
    const QString root = legacyRoot(file).value_or("model_weights");
    QHash<QString, std::size_t> layers;
    for (std::size_t index = 0; index < model.layers.size(); ++index)
        layers.insert(model.layers[index].name, index);

    LegacyReader reader(file);
    QStringList names = listAttribute(file, root, "layer_names");
    const QString ownWeights = "top_level_model_weights";
    if (!listAttribute(file, joinedName(root, ownWeights), "weight_names").isEmpty())
        names << ownWeights;
    names.removeDuplicates();
    for (const QString& name : std::as_const(names)) {
        if (!layers.contains(name)) {
            layers.insert(name, model.layers.size());
            model.layers.push_back({.name = name, .kind = LayerConfig::Kind::Custom});
        }
        reader.attach(joinedName(root, name), model.layers[layers.value(name)], model.isTrainable);
    }
}

} // namespace tensorscope::keras
