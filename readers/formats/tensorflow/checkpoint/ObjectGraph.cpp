#include "readers/formats/tensorflow/checkpoint/ObjectGraph.h"

#include "readers/formats/tensorflow/graph/Roles.h"
#include "readers/formats/tensorflow/proto/checkpoint.pb.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"

#include <QSet>

namespace tensorscope::tf {
namespace {

/// The attributes that lead from the root to a variable: `model/layer_with_weights-0/kernel`.
QString attributePath(const QString& key)
{
    return key.section("/.ATTRIBUTES/", 0, 0);
}

const ObjectGraph::Child* childNamed(const ObjectGraph::Object& object, const QString& name)
{
    const auto found = std::ranges::find(object.children, name, &ObjectGraph::Child::name);
    return found == object.children.end() ? nullptr : &*found;
}

bool looksLikeOptimizer(const ObjectGraph::Object& object)
{
    const auto hasChild = [&](const QStringList& names) {
        return std::ranges::any_of(names, [&](const QString& name) { return childNamed(object, name); });
    };
    return hasChild({"beta1_power"})
        || (hasChild({"iter", "iterations", "_iterations"})
            && hasChild({"learning_rate", "_learning_rate", "_current_learning_rate", "decay",
                         "_trainable_variables"}));
}

/// Objects are numbered as they were attached, so a kernel comes before its bias, and layers in their order.
void sortByObject(Catalog& catalog, const pb::TrackableObjectGraph& message)
{
    QHash<QString, int> objectByKey;
    for (int id = 0; id < message.nodes_size(); ++id) {
        for (const auto& attribute : message.nodes(id).attributes())
            objectByKey.insert(toText(attribute.checkpoint_key()), id);
    }
    std::ranges::stable_sort(catalog.tensors, {}, [&](const TensorEntry& entry) {
        return objectByKey.value(entry.name, message.nodes_size());
    });
}

ObjectGraph linkObjects(const pb::TrackableObjectGraph& message, Catalog& catalog)
{
    QHash<QString, std::size_t> tensorByKey;
    for (std::size_t index = 0; index < catalog.tensors.size(); ++index)
        tensorByKey.insert(catalog.tensors[index].name, index);

    ObjectGraph graph;
    graph.objects.resize(message.nodes_size());
    for (int id = 0; id < message.nodes_size(); ++id) {
        ObjectGraph::Object& object = graph.objects[id];
        for (const auto& child : message.nodes(id).children()) {
            if (child.node_id() <= 0 || child.node_id() >= message.nodes_size())
                continue;
            object.children.push_back({toText(child.local_name()), std::size_t(child.node_id())});
            graph.objects[child.node_id()].isOptimizer |= object.children.back().name.endsWith("optimizer");
        }
        object.isOptimizer |= looksLikeOptimizer(object);
        for (const auto& attribute : message.nodes(id).attributes()) {
            const auto tensor = tensorByKey.constFind(toText(attribute.checkpoint_key()));
            if (tensor == tensorByKey.cend())
                continue;
            object.tensors.push_back(*tensor);
            catalog.tensors[*tensor].label = toText(attribute.full_name());
        }
    }
    // What holds a kernel is a layer, whatever its owner calls it.
    for (ObjectGraph::Object& object : graph.objects)
        object.isOptimizer =
            object.isOptimizer && !childNamed(object, "kernel") && !childNamed(object, "_kernel");
    return graph;
}

/// Of a variable that belongs to no optimizer.
Role roleInModel(const TensorEntry& entry, const pb::SavedObjectGraph::Object* saved)
{
    static const QStringList stateHolders{"metrics", "_metrics", "compiled_metrics", "compiled_loss",
                                          "states"};
    const QString path = attributePath(entry.name);
    if (std::ranges::any_of(path.split('/'), [](const QString& part) { return stateHolders.contains(part); }))
        return Role::Other;
    // The key may be as bare as `variables/13`, and the label as bare as `Variable`.
    const Role role = std::max(roleByName(path, entry.tensor), roleByName(entry.label, entry.tensor));
    if (role <= Role::NonTrainable && saved && saved->has_variable())
        return saved->variable().trainable() ? Role::Trainable : Role::NonTrainable;
    return role;
}

/// The tensors in one of the root's lists of variables.
QList<std::size_t> tensorsListedAs(const ObjectGraph& graph, const QString& name)
{
    QList<std::size_t> tensors;
    if (const ObjectGraph::Child* const list = childNamed(graph.objects.front(), name)) {
        for (const ObjectGraph::Child& item : graph.objects[list->object].children)
            std::ranges::copy(graph.objects[item.object].tensors, std::back_inserter(tensors));
    }
    return tensors;
}

/// Keras lists a SavedModel's variables on its root. A frozen layer's keep their own flags set, so only the
/// lists tell. Keras 3 also stores a copy of each in `_all_variables`.
void applyKerasLists(Catalog& catalog, const ObjectGraph& graph)
{
    if (!childNamed(graph.objects.front(), "trainable_variables"))
        return;
    const QList<std::size_t> trainableList = tensorsListedAs(graph, "trainable_variables");
    const QSet<std::size_t> trainable(trainableList.begin(), trainableList.end());
    const auto likenessOf = [](const TensorEntry& entry) {
        return entry.label + shapeText(entry.tensor.shape());
    };
    QSet<std::size_t> originals;
    QHash<QString, int> copiesLeft;
    for (const std::size_t index : tensorsListedAs(graph, "variables")) {
        TensorEntry& entry = catalog.tensors[index];
        if (entry.isParameter())
            entry.role = trainable.contains(index) ? Role::Trainable : Role::NonTrainable;
        originals.insert(index);
        ++copiesLeft[likenessOf(entry)];
    }
    for (const std::size_t index : tensorsListedAs(graph, "_all_variables")) {
        if (!originals.contains(index) && copiesLeft[likenessOf(catalog.tensors[index])]-- > 0)
            catalog.tensors[index].role = Role::Other;
    }
}

/// A variable's row is the scope of its label, unless that is ambiguous, as with two models' `dense/kernel`.
void assignLayers(Catalog& catalog)
{
    QHash<QString, int> labelUses;
    for (const TensorEntry& entry : catalog.tensors)
        labelUses[entry.label] += entry.isParameter() ? 1 : 0;
    for (TensorEntry& entry : catalog.tensors) {
        const bool isTelling = entry.label.contains('/') && labelUses.value(entry.label) <= 1;
        const QString name = isTelling ? entry.label : attributePath(entry.name);
        entry.layer = name.contains('/') ? name.section('/', 0, -2) : name;
    }
}

} // namespace

std::vector<std::size_t> ObjectGraph::descendants(std::size_t start,
                                                  const std::function<bool(std::size_t)>& isEnd) const
{
    std::vector<std::size_t> found{start};
    QSet<std::size_t> seen{start};
    for (std::size_t next = 0; next < found.size(); ++next) {
        if (next > 0 && isEnd && isEnd(found[next]))
            continue;
        for (const Child& child : objects[found[next]].children) {
            if (!objects[child.object].isOptimizer && !seen.contains(child.object)) {
                seen.insert(child.object);
                found.push_back(child.object);
            }
        }
    }
    found.erase(found.begin());
    return found;
}

ObjectGraph applyObjectGraph(Catalog& catalog, const pb::SavedObjectGraph& saved, const Task& task)
{
    const TensorEntry* stored = catalog.find("_CHECKPOINTABLE_OBJECT_GRAPH");
    if (!stored || stored->tensor.isNumeric())
        return {};
    pb::TrackableObjectGraph message;
    parseOutline(ByteRange(stored->tensor.readStrings().value(0)), message, Text::tr("the object graph"),
                 task);
    if (message.nodes().empty())
        return {};
    sortByObject(catalog, message);
    ObjectGraph graph = linkObjects(message, catalog);

    // What can be reached only through an optimizer, or as one of its slots, is the optimizer's.
    for (TensorEntry& entry : catalog.tensors)
        entry.role = entry.tensor.isNumeric() ? Role::Optimizer : Role::Other;
    if (!graph.objects.front().isOptimizer) {
        std::vector<std::size_t> model = graph.descendants(0);
        model.push_back(0);
        for (const std::size_t id : model) {
            const auto* savedObject = int(id) < saved.nodes_size() ? &saved.nodes(int(id)) : nullptr;
            for (const std::size_t tensor : graph.objects[id].tensors)
                catalog.tensors[tensor].role = roleInModel(catalog.tensors[tensor], savedObject);
        }
    }
    if (saved.nodes_size() > 0)
        applyKerasLists(catalog, graph);
    assignLayers(catalog);
    return graph;
}

} // namespace tensorscope::tf
