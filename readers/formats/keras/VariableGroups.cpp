#include "readers/formats/keras/VariableGroups.h"

#include "model/core/Limits.h"
#include "readers/formats/keras/layers/Rules.h"

#include <QRegularExpression>

#include <set>

namespace tensorscope::keras {
namespace {

/// A group that stands for a Python object, or for a list of them.
struct Group {
    /// The object's own name, which older versions do not write.
    QString name;
    bool isObject = false;
    std::vector<std::size_t> variables;
    std::map<QString, Group, NaturalOrder> members;

    const Group* member(const QString& key) const
    {
        return members.contains(key) ? &members.at(key) : nullptr;
    }
    const Group* layers() const
    {
        return member("layers") ? member("layers") : member("_layer_checkpoint_dependencies");
    }
};

/// Some versions join paths with backslashes on Windows.
QStringList pathParts(QString path)
{
    return path.replace('\\', '/').split('/');
}

Group groupTree(const Hdf5File& file)
{
    Group root;
    const auto objectAt = [&](const QStringList& parts) -> Group& {
        Group* group = &root;
        for (const QString& part : parts.first(std::min<qsizetype>(parts.size(), limits::nesting)))
            group = &group->members[part];
        group->isObject = true;
        return *group;
    };
    for (const QString& path : file.groups.keys()) {
        if (QStringList parts = pathParts(path); parts.takeLast() == "vars")
            objectAt(parts).name = file.text(path, "name");
    }
    for (std::size_t index = 0; index < file.catalog.tensors.size(); ++index) {
        const QStringList parts = pathParts(file.catalog.tensors[index].name);
        if (parts.size() >= 2 && parts[parts.size() - 2] == "vars")
            objectAt(parts.first(parts.size() - 2)).variables.push_back(index);
    }
    return root;
}

/// `LeakyReLU` is `leaky_re_lu`, and `Conv2DTranspose` is `conv2d_transpose`.
QString snakeCase(QString type)
{
    static const QRegularExpression wordStart("(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])");
    return type.replace(wordStart, "_").toLower();
}

/// Going by its key, or else by its own name.
QString typeOfGroup(const QString& key, const Group& group)
{
    static const QHash<QString, QString> types = [] {
        QHash<QString, QString> known;
        for (const QString& type : knownLayerTypes() + QStringList{"InputLayer", "Functional", "Sequential"})
            known.insert(snakeCase(type), type);
        return known;
    }();
    static const QRegularExpression number("_\\d+$");
    const auto typeNamed = [](QString name) { return types.value(name.remove(number)); };
    return typeNamed(key).isEmpty() ? typeNamed(group.name) : typeNamed(key);
}

/// Its own variables, and those of all that it holds.
std::vector<std::size_t> variablesUnder(const Group& group)
{
    std::vector<std::size_t> variables = group.variables;
    for (const auto& [key, member] : group.members)
        std::ranges::copy(variablesUnder(member), std::back_inserter(variables));
    return variables;
}

/// An optimizer's first variable counts its steps. A group that is no object is a list of them.
bool countsSteps(const Group& group, const std::vector<TensorEntry>& tensors)
{
    if (group.variables.empty()) {
        const auto counts = [&](const auto& member) { return countsSteps(member.second, tensors); };
        return !group.layers() && std::ranges::any_of(group.members, counts);
    }
    const Tensor& first = tensors[group.variables.front()].tensor;
    return first.rank() == 0 && isInteger(first.dtype());
}

/// A metric's variables are scalars and vectors, but for the confusion matrix of those that measure IoU.
bool holdsKernel(const Group& group, const std::vector<TensorEntry>& tensors)
{
    static const QRegularExpression overlap("(^|_)io_?u(_|$)");
    const auto isKernel = [&](std::size_t index) { return tensors[index].tensor.rank() >= 2; };
    const auto holds = [&](const auto& member) { return holdsKernel(member.second, tensors); };
    const bool isConfusionMatrix = group.variables.size() == 1 && group.name.contains(overlap);
    return (!isConfusionMatrix && std::ranges::any_of(group.variables, isKernel))
        || std::ranges::any_of(group.members, holds);
}

/// What lies beside a model's layers, and is no part of it. A key is the user's word, so it only hints.
std::optional<Role> roleApart(const QString& key, const Group& group, const std::vector<TensorEntry>& tensors)
{
    static const QRegularExpression ownKey("^_?(compiled?_)?metrics$");
    static const QRegularExpression stateKey("(^|_)metrics?(_|\\d|$)|_tracker$|seed_generator$");
    static const QRegularExpression optimizerName(
        "optimizer|^(ada(delta|factor|grad|m|max|m_?w)|ftrl|lamb|lion|muon|nadam|rmsprop|sgd)(_\\d+)?$",
        QRegularExpression::CaseInsensitiveOption);
    const bool isCalledOptimizer = key.contains("optimizer") || group.name.contains(optimizerName);
    if (key == "optimizer"
        || (isCalledOptimizer && (countsSteps(group, tensors) || variablesUnder(group).empty())))
        return Role::Optimizer;
    const bool isLayer = holdsKernel(group, tensors) || !typeOfGroup({}, group).isEmpty();
    const auto isScalar = [&](std::size_t index) { return tensors[index].tensor.rank() == 0; };
    const bool isCalledState =
        key.contains(stateKey)
        || (key.contains("metric") && std::ranges::all_of(variablesUnder(group), isScalar));
    if (key.contains(ownKey) || (isCalledState && !isLayer))
        return Role::Other;
    return std::nullopt;
}

/// What Keras calls the variables of a layer of this type; fewer names where they are not known.
QStringList variableNames(const QString& type, const Arguments& options, qsizetype count)
{
    const bool isBatchNorm = type == "BatchNormalization";
    if (type == "Normalization")
        return {"mean", "variance", "count"};
    if (type.endsWith("Normalization")) {
        QStringList names{"gamma", "beta"};
        QStringList statistics;
        if (isBatchNorm)
            statistics = {"moving_mean", "moving_variance"};
        if (isBatchNorm && count > 4)
            statistics += {"moving_stddev", "renorm_mean", "renorm_stddev"};
        const qsizetype learned = std::clamp<qsizetype>(count - statistics.size(), 0, 2);
        if (learned == 1)
            names = QStringList{!options.has("scale") ? "gamma_or_beta"
                                : options.value("scale") == true || options.value("rms_scaling") == true
                                    ? "gamma"
                                    : "beta"};
        names.resize(learned);
        return names + statistics;
    }
    if (type == "Embedding")
        return {"embeddings"};
    if (type.startsWith("Separable"))
        return {"depthwise_kernel", "pointwise_kernel", "bias"};
    if (type == "cell")
        return {"kernel", "recurrent_kernel", "bias"};
    if (type.endsWith("dense", Qt::CaseInsensitive) || type.contains("Conv"))
        return {"kernel", "bias"};
    return {};
}

class GroupReader {
public:
    explicit GroupReader(std::vector<TensorEntry>& tensors)
        : m_tensors(tensors)
    {
        for (TensorEntry& entry : m_tensors)
            entry.role = Role::Other;
    }

    void attach(const Group& group, LayerConfig& layer, const QString& label, bool isTrainable)
    {
        isTrainable = isTrainable && layer.isTrainable;
        if (layer.kind == LayerConfig::Kind::TimeDistributed && group.member("layer"))
            return attach(*group.member("layer"), layer.layers.front(), label, isTrainable);
        const Group* const inner = layer.kind == LayerConfig::Kind::Model ? group.layers() : nullptr;
        takeAll(group, layer, {layer.type, label, isTrainable}, inner);
        if (inner)
            attachLayers(*inner, layer, label, isTrainable);
    }

    /// Makes a layer of each object in a model's group, through any lists that hold them.
    void describe(const Group& group, LayerConfig& model, const QString& label, const QString& path = {})
    {
        for (const auto& [key, member] : group.members) {
            if (setApart(key, member))
                continue;
            if (!member.isObject) {
                describe(member, model, label, &member == group.layers() ? path : path + key + '/');
                continue;
            }
            LayerConfig layer{.name = member.name.isEmpty() ? path + key : member.name,
                              .type = typeOfGroup(key, member),
                              .kind = LayerConfig::Kind::Custom,
                              .isTrainable = model.isTrainable};
            if (member.layers())
                describe(member, layer, label + layer.name + '/');
            else
                takeAll(member, layer, {layer.type, label + layer.name + '/', model.isTrainable});
            model.layers.push_back(std::move(layer));
        }
        takeOwn(group, model, {{}, label, model.isTrainable});
    }

private:
    struct Owner {
        QString type;
        /// What its variables' labels begin with.
        QString label;
        bool isTrainable;
    };

    /// Gives a group that is no part of the model its role.
    bool setApart(const QString& key, const Group& group)
    {
        const std::optional<Role> role = roleApart(key, group, m_tensors);
        for (const std::size_t index : role ? variablesUnder(group) : std::vector<std::size_t>())
            m_tensors[index].role = *role;
        return role.has_value();
    }

    void attachLayers(const Group& groups, LayerConfig& model, const QString& label, bool isTrainable)
    {
        QHash<QString, const Group*> byName;
        for (const auto& [key, group] : groups.members)
            byName.insert(group.name, &group);
        QHash<QString, int> repeats;
        for (LayerConfig& layer : model.layers) {
            if (layer.kind == LayerConfig::Kind::Operation && layer.function.isEmpty())
                continue;
            const QString key = snakeCase(layer.type);
            const int repeat = repeats[key]++;
            const Group* const numbered =
                groups.member(repeat == 0 ? key : key + '_' + QString::number(repeat));
            // A shared layer is stored once. Keras 3 still gives it a number in each model; Keras 2 does not.
            if (!layer.sharedId.isEmpty() && !m_sharedLayers.insert(layer.sharedId).second) {
                repeats[key] -= numbered ? 1 : 0;
                continue;
            }
            if (const Group* const group = byName.value(layer.name, numbered))
                attach(*group, layer, label + layer.name + '/', isTrainable);
        }
    }

    void takeOwn(const Group& group, LayerConfig& layer, const Owner& owner)
    {
        const QStringList names = variableNames(owner.type, layer.options, std::ssize(group.variables));
        for (qsizetype position = 0; position < std::ssize(group.variables); ++position) {
            TensorEntry& entry = m_tensors[group.variables[position]];
            const QString name = names.value(position, pathParts(entry.name).last());
            const bool isStatistic =
                name.startsWith("moving_") || name.startsWith("renorm_") || owner.type == "Normalization";
            entry.role = owner.isTrainable && !isStatistic ? Role::Trainable : Role::NonTrainable;
            entry.label = owner.label + name;
            layer.weights.push_back({group.variables[position], entry.tensor});
        }
    }

    /// A layer's own variables, then those of the objects that it is made of.
    void takeAll(const Group& group, LayerConfig& layer, const Owner& owner, const Group* except = nullptr)
    {
        takeOwn(group, layer, owner);
        for (const auto& [key, member] : group.members) {
            if (&member == except || setApart(key, member))
                continue;
            const QString type = typeOfGroup(key, member);
            takeAll(member, layer, {type.isEmpty() ? key : type, owner.label + key + '/', owner.isTrainable});
        }
    }

    std::vector<TensorEntry>& m_tensors;
    std::set<QString> m_sharedLayers;
};

} // namespace

bool hasVariableGroups(const Hdf5File& file)
{
    const auto isVariables = [](const QString& path) {
        return path.endsWith("/vars") || path.endsWith("\\vars");
    };
    return file.groups.contains("vars") && std::ranges::any_of(file.groups.keys(), isVariables);
}

void attachVariableGroups(Hdf5File& file, LayerConfig& model)
{
    const Group root = groupTree(file);
    GroupReader reader(file.catalog.tensors);
    if (model.kind == LayerConfig::Kind::Model)
        reader.attach(root, model, {}, true);
    else
        reader.describe(root, model, {});
}

} // namespace tensorscope::keras
