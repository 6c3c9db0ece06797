#include "readers/formats/python/ObjectWalk.h"

#include "model/catalog/OptimizerSlots.h"
#include "model/core/Numbers.h"
#include "model/graph/Graph.h"
#include "model/tensor/Sources.h"
#include "readers/formats/python/PickledArray.h"
#include "readers/formats/python/PlainValues.h"
#include "readers/formats/python/TorchModule.h"
#include "readers/formats/python/TorchTensor.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <span>

namespace tensorscope {
namespace {

using Entries = std::span<const std::pair<pickle::Value*, pickle::Value*>>;

Entries entriesOf(const pickle::Value& value)
{
    return value.object() ? Entries(value.object()->entries) : Entries();
}

class ObjectWalk {
public:
    ObjectWalk(StorageLookup storages, ScriptClassLookup classes, std::int64_t& spent, Task task)
        : m_storages(std::move(storages))
        , m_classes(std::move(classes))
        , m_spent(spent)
        , m_task(std::move(task))
    {
    }

    Catalog run(const QString& name, const pickle::Value& root, bool listsAreTensors)
    {
        m_listsAreTensors = listsAreTensors;
        visit(name, root);
        assignRoles(m_catalog, m_modelPaths);
        // A copy that is not the model, such as its moving average, gets no rows.
        Graph graph;
        for (const ModuleRows& module : m_modules) {
            const auto tensors = std::span(m_catalog.tensors).subspan(module.firstTensor, module.tensorCount);
            if (std::ranges::any_of(tensors, &TensorEntry::isParameter))
                graph.layers.insert(graph.layers.end(), module.rows.begin(), module.rows.end());
        }
        m_catalog.model = GraphSource(std::move(graph));
        return std::move(m_catalog);
    }

private:
    struct ModuleRows {
        std::size_t firstTensor = 0;
        std::size_t tensorCount = 0;
        std::vector<Layer> rows;
    };

    /// Shared references can make a small file expand without end, so every visit is paid for.
    void spend(std::int64_t values, const QString& name)
    {
        m_task.throwIfStopped();
        m_spent += values + name.size() / 16;
        if (m_spent > limits::expandedValues) {
            const QString cause = Text::tr("the pickle expands past the limit of %1 values");
            throw Error(cause.arg(groupedText(limits::expandedValues)));
        }
    }

    /// A tensor of strings holds a shared one as often as it occurs.
    void spendOnCopies(std::span<pickle::Value* const> items)
    {
        for (const pickle::Value* item : items)
            spend(1, item->as<QString>() ? *item->as<QString>() : QString());
    }

    /// Runs `work` inside `value`, unless that is where it already is.
    template <class Work>
    void enter(const QString& name, const pickle::Value& value, Work work)
    {
        // In proportion to the time that each takes.
        constexpr int objectCost = 8;
        constexpr int otherCost = 3;
        spend(value.object() ? objectCost : otherCost, name);
        if (std::ranges::count(m_path, &value) > 0)
            return;
        if (std::ssize(m_path) >= limits::nesting)
            throw Error(Text::tr("the pickle is nested past the limit of %1 levels").arg(limits::nesting));
        m_path.push_back(&value);
        work();
        m_path.pop_back();
    }

    void visit(const QString& name, const pickle::Value& value)
    {
        enter(name, value, [&] {
            if (value.object())
                visitObject(name, value);
            else if (m_listsAreTensors && m_path.size() == 2 && addNest(name, value))
                return;
            else if (isPlain(value) || (!addHistory(name, value.items()) && !visitItems(name, value.items())))
                addMetadata(name, value);
        });
    }

    bool isWorthVisiting(const pickle::Value& value)
    {
        return !isPlain(value) || hasRoomForMetadata(m_catalog);
    }

    /// False if they are all plain, and so are better shown as one value.
    bool visitItems(const QString& name, std::span<pickle::Value* const> items)
    {
        spend(std::ssize(items), {});
        if (std::ranges::all_of(items, [](const pickle::Value* item) { return isPlain(*item); }))
            return false;
        for (std::size_t index = 0; index < items.size(); ++index) {
            if (isWorthVisiting(*items[index]))
                visit(joinedName(name, QString::number(index)), *items[index]);
        }
        return true;
    }

    /// What `tolist()` makes of an array: lists of one length in each other, with numbers in the innermost.
    bool addNest(const QString& name, const pickle::Value& value)
    {
        Shape shape;
        pickle::Items level(value.items().begin(), value.items().end());
        shape.push_back(std::ssize(level));
        while (!level.empty() && !level.front()->number()) {
            const std::size_t length = level.front()->items().size();
            if (std::ssize(shape) == limits::rank)
                return false;
            pickle::Items inner;
            for (const pickle::Value* list : level) {
                if (list->items().size() != length)
                    return false;
                spend(std::int64_t(length), {});
                inner.insert(inner.end(), list->items().begin(), list->items().end());
            }
            shape.push_back(std::int64_t(length));
            level = std::move(inner);
        }
        spend(limits::valuesPerTensor + shape.front(), {});
        const std::optional<Tensor> tensor = level.empty() ? std::nullopt : tensorOfPlainItems(level);
        if (tensor)
            m_catalog.tensors.push_back({name, reshaped(*tensor, shape)});
        return tensor.has_value();
    }

    /// A long list of floats, such as each epoch's loss, is worth plotting.
    bool addHistory(const QString& name, std::span<pickle::Value* const> items)
    {
        constexpr std::size_t longestSetting = 16;
        const bool isWholeFile = m_path.size() == 1 && !items.empty();
        if (!isWholeFile && (items.size() <= longestSetting || !items.back()->as<double>()))
            return false;
        spendOnCopies(items);
        const std::optional<Tensor> tensor = tensorOfPlainItems(items);
        if (tensor)
            m_catalog.tensors.push_back({name, *tensor, Role::Other});
        return tensor.has_value();
    }

    void visitObject(const QString& name, const pickle::Value& value)
    {
        const pickle::Object& object = *value.object();
        spend(std::ssize(object.entries) + std::ssize(entriesOf(object.stateOrNone())) / 4, {});
        if (addTensor(name, object) || addArray(name, object) || addPacked(name, object))
            return;
        if (isModule(object))
            return addModel(name, object);
        // Instances of unknown classes tend to refer to each other, so each is entered once.
        if (object.type != pickle::dictType && m_seenInstances.contains(&object))
            return;
        m_seenInstances.insert(&object);

        const std::size_t first = m_catalog.tensors.size();
        const pickle::Value& state = object.stateOrNone();
        const bool isStateDict = !state.entry(u"_metadata").isNone() && !object.entries.empty();
        if (isStateDict)
            m_modelPaths.insert(name);
        for (const auto& [key, item] : object.entries) {
            if (isWorthVisiting(*item))
                visit(joinedName(name, keyText(*key)), *item);
        }
        // A class that derives from dict or list only repeats its items in its state.
        const bool hasItems = !object.entries.empty() || visitItems(name, object.items);
        const bool isInstance = object.type != pickle::dictType;
        if (!hasItems && !state.isNone())
            visit(name, state);
        if (isInstance && !hasItems && state.isNone() && !visitItems(name, object.arguments))
            addMetadata(name, value);
        else if (isInstance && hasRoomForMetadata(m_catalog))
            m_catalog.metadata[joinedName(name, "__class__")] = object.type;

        if (const pickle::Value& groups = object.entry(u"param_groups"); !groups.isNone())
            markOptimizer(std::span(m_catalog.tensors).subspan(first), groups);
    }

    /// An optimizer that was given `named_parameters()` stores their names.
    void markOptimizer(std::span<TensorEntry> tensors, const pickle::Value& groups)
    {
        QHash<QString, QString> names;
        for (const pickle::Value* group : groups.items()) {
            const pickle::Value& numbers = group->entry(u"params");
            const pickle::Value& given = group->entry(u"param_names");
            spend(1 + std::ssize(entriesOf(*group)), {});
            spendOnCopies(given.items());
            for (std::size_t index = 0; index < given.items().size(); ++index) {
                if (const auto* number = numbers.item(index).as<std::int64_t>())
                    names.insert(QString::number(*number), given.item(index).text());
            }
        }
        for (TensorEntry& entry : tensors) {
            entry.role = Role::Optimizer;
            const std::optional<SlotName> slot = names.isEmpty() ? std::nullopt : slotNameOf(entry.name);
            if (const QString name = slot ? names.value(slot->parameter) : QString(); !name.isEmpty()) {
                spend(1, name);
                entry.label = slot->nameFor(name);
            }
        }
    }

    bool addTensor(const QString& name, const pickle::Object& object)
    {
        if (!isTorchTensor(object))
            return false;
        spend(limits::valuesPerTensor, {});
        if (const auto added = attempt([&] { addTorchTensor(m_catalog, name, object, m_storages); }); !added)
            noteTensorProblem(m_catalog, name, added.error());
        return true;
    }

    bool addPacked(const QString& name, const pickle::Object& object)
    {
        const std::vector<ModuleMember> weights = packedWeights(name, object);
        for (const ModuleMember& weight : weights)
            addTensor(weight.name, *weight.value->object());
        return !weights.empty();
    }

    bool addArray(const QString& name, const pickle::Object& object)
    {
        const auto parsed = attempt([&] { return pickledArray(object); });
        if (parsed && !*parsed)
            return false;
        const auto before = std::ssize(m_catalog.tensors);
        if (!parsed) {
            noteTensorProblem(m_catalog, name, parsed.error());
        } else if (const PickledArray& array = **parsed; array.type.kind == 'O') {
            addObjects(name, array);
        } else if (const auto added = attempt([&] { addNumbers(name, array); }); !added) {
            noteTensorProblem(m_catalog, name, added.error());
        }
        spend(limits::valuesPerTensor * (std::ssize(m_catalog.tensors) - before), {});
        return true;
    }

    void addNumbers(const QString& name, const PickledArray& array)
    {
        addNumpyArray(m_catalog, name, array);
        if (!array.isScalar || !array.type.fields.empty() || name.isEmpty())
            return;
        m_catalog.tensors.back().role = Role::Other;
        if (hasRoomForMetadata(m_catalog))
            m_catalog.metadata[name] = propertyOf(m_catalog.tensors.back().tensor);
    }

    void addObjects(const QString& name, const PickledArray& array)
    {
        spendOnCopies(array.objects);
        if (array.shape.empty() && array.objects.size() == 1)
            visit(name, *array.objects.front());
        else if (const auto tensor = tensorOfPlainItems(array.objects))
            m_catalog.tensors.push_back({name, reshaped(*tensor, array.shape)});
        else
            visitItems(name, array.objects);
    }

    void addMetadata(const QString& name, const pickle::Value& value)
    {
        if (!hasRoomForMetadata(m_catalog))
            return;
        // Describing a value takes as long as visiting this many.
        constexpr int descriptionCost = 32;
        spend(descriptionCost, {});
        m_catalog.metadata[name.isEmpty() ? QString("value") : name] = propertyOf(value);
    }

    void addModel(const QString& name, const pickle::Object& module)
    {
        ModuleRows model{.firstTensor = m_catalog.tensors.size()};
        m_modelPaths.insert(name);
        visitModule(name, name.isEmpty() ? name : name + '/', module, model.rows);
        model.tensorCount = m_catalog.tensors.size() - model.firstTensor;
        m_modules.push_back(std::move(model));
    }

    /// Names its tensors as `state_dict()` does.
    void visitModule(const QString& name, const QString& prefix, const pickle::Object& module,
                     std::vector<Layer>& rows)
    {
        const QString type = module.type.section('.', -1);
        Layer row{.name = name.isEmpty() ? type : name, .type = type};
        const std::vector<ModuleMember> children = addWeights(row, prefix, module);
        // A quantized layer leaves its weights to a child, which is no layer.
        const auto holdsWeights = [](const ModuleMember& child) { return child.name == u"_packed_params"; };
        for (const ModuleMember& child : children) {
            if (holdsWeights(child))
                addWeights(row, prefix + child.name + '.', *child.value->object());
        }
        if (!row.weights.empty())
            rows.push_back(std::move(row));

        for (const ModuleMember& child : children) {
            const QString childName = prefix + child.name;
            if (!holdsWeights(child))
                enter(childName, *child.value,
                      [&] { visitModule(childName, childName + '.', *child.value->object(), rows); });
        }
    }

    /// Gives the module's children.
    std::vector<ModuleMember> addWeights(Layer& row, const QString& prefix, const pickle::Object& module)
    {
        ModuleMembers members = membersOf(module, m_classes);
        spend(limits::valuesPerTensor + members.cost, prefix);
        for (const ModuleMember& weight : members.tensors) {
            const QString name = prefix + weight.name;
            spend(1, name);
            const std::size_t index = m_catalog.tensors.size();
            addTensor(name, *weight.value->object());
            if (index == m_catalog.tensors.size())
                continue;
            m_catalog.tensors.back().role = weight.role;
            if (weight.role != Role::Other)
                row.weights.push_back(index);
        }
        return std::move(members.children);
    }

    StorageLookup m_storages;
    ScriptClassLookup m_classes;
    std::int64_t& m_spent;
    Task m_task;
    bool m_listsAreTensors = false;
    Catalog m_catalog;
    QSet<QString> m_modelPaths;
    std::vector<ModuleRows> m_modules;
    std::vector<const pickle::Value*> m_path;
    QSet<const pickle::Object*> m_seenInstances;
};

bool holdsArray(const pickle::Pickle& pickle)
{
    return std::ranges::any_of(*pickle.values, [](const pickle::Value& value) {
        const pickle::Object* object = value.object();
        if (!object || object->type == pickle::dictType)
            return false;
        const auto array = attempt([&] { return pickledArray(*object); });
        return isTorchTensor(*object) || !array || (*array && !(*array)->isScalar);
    });
}

} // namespace

PickleWalker::PickleWalker(Catalog& catalog, Task task)
    : m_catalog(catalog)
    , m_task(std::move(task))
{
}

void PickleWalker::add(const QString& name, const pickle::Value& root, const StorageLookup& storages,
                       const ScriptClassLookup& classes)
{
    merge(ObjectWalk(storages, classes, m_spent, m_task).run(name, root, false));
}

void PickleWalker::addWhole(const QString& name, const pickle::Pickle& pickle)
{
    const bool listsAreTensors = !entriesOf(*pickle.root).empty() && !holdsArray(pickle);
    merge(ObjectWalk({}, {}, m_spent, m_task).run(name, *pickle.root, listsAreTensors));
}

void PickleWalker::merge(Catalog found)
{
    for (Layer layer : found.graph()->layers) {
        for (std::size_t& weight : layer.weights)
            weight += m_catalog.tensors.size();
        m_layers->push_back(std::move(layer));
    }
    if (!m_layers->empty())
        m_catalog.model = GraphSource(
            [layers = m_layers](const Catalog&, const Task&) { return Graph{.layers = *layers}; });
    std::ranges::move(found.tensors, std::back_inserter(m_catalog.tensors));
    m_catalog.metadata.merge(found.metadata);
    for (const Error& problem : found.problems)
        noteProblem(m_catalog, problem);
    if (found.axisOrder != AxisOrder::Unknown)
        m_catalog.axisOrder = found.axisOrder;
}

} // namespace tensorscope
