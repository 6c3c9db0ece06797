#include "readers/formats/python/TorchModule.h"

#include "readers/formats/python/PlainValues.h"
#include "readers/formats/python/TorchTensor.h"
#include "readers/formats/weights/Conventions.h"

namespace tensorscope {
namespace {

using pickle::Object;
using pickle::Value;

bool holdsTensor(const Value& value)
{
    return value.object() && isTorchTensor(*value.object());
}

bool isScripted(const Object& object)
{
    return object.type.startsWith(u"__torch__.") && object.stateOrNone().object();
}

/// Its state is a tuple of its settings, in which the weight and the bias are items 10 and 11.
bool isQuantizedConvolution(const Object& object)
{
    return object.type.contains(u".quantized.") && holdsTensor(object.stateOrNone().item(10));
}

struct PackedState {
    QString type;
    const Value& state;
};

/// Python wraps the object's state and its class in a `ScriptObject`; TorchScript saves it directly.
PackedState packedStateOf(const Object& object)
{
    const Value& state = object.stateOrNone();
    if (object.type.startsWith(u"torch.") && object.type.endsWith(u".ScriptObject"))
        return {state.item(1).text(), state.item(0)};
    return {object.type, state};
}

class MemberFinder {
public:
    ModuleMembers ofPickled(const Value& state)
    {
        forEachEntry(state.entry(u"_parameters"),
                     [&](const QString& name, const Value& value) { addParameter(name, value); });
        const QSet<QString> unsaved = namesIn(state.entry(u"_non_persistent_buffers_set"));
        forEachEntry(state.entry(u"_buffers"), [&](const QString& name, const Value& value) {
            if (!unsaved.contains(name))
                addTensor(name, value, Role::NonTrainable);
        });
        forEachEntry(state, [&](const QString& name, const Value& value) { addAttribute(name, value); });
        forEachEntry(state.entry(u"_modules"),
                     [&](const QString& name, const Value& value) { addChild(name, value); });
        return std::move(m_members);
    }

    ModuleMembers ofScripted(const Value& state, const std::optional<ScriptClass>& declared)
    {
        forEachEntry(state, [&](const QString& name, const Value& value) {
            if (!holdsTensor(value)) {
                addAttribute(name, value);
                addChild(name, value);
            } else if (!declared || declared->parameters.contains(name)) {
                addParameter(name, value);
            } else if (!declared->buffers || declared->buffers->contains(name)) {
                addTensor(name, value, Role::NonTrainable);
            } else {
                addAttribute(name, value);
            }
        });
        return std::move(m_members);
    }

    ModuleMembers ofConvolution(const Value& state)
    {
        addTensor("weight", state.item(10), Role::NonTrainable);
        addTensor("bias", state.item(11), Role::NonTrainable);
        return std::move(m_members);
    }

private:
    template <class Visit>
    void forEachEntry(const Value& dictionary, Visit visit)
    {
        if (!dictionary.object())
            return;
        for (const auto& [key, value] : dictionary.object()->entries) {
            ++m_members.cost;
            visit(keyText(*key), *value);
        }
    }

    /// Protocol 2 writes a set as a call with a list.
    QSet<QString> namesIn(const Value& set)
    {
        QSet<QString> names;
        for (const Value* name : (set.object() ? set.object()->argument(0) : set).items()) {
            ++m_members.cost;
            names.insert(name->text());
        }
        return names;
    }

    void addTensor(const QString& name, const Value& value, Role role)
    {
        if (holdsTensor(value))
            m_members.tensors.push_back({name, &value, role});
    }

    void addParameter(const QString& name, const Value& value)
    {
        addTensor(name, value,
                  value.object() && requiresGrad(*value.object()) ? Role::Trainable : Role::NonTrainable);
    }

    /// A quantized layer keeps its weights as plain attributes. Any other tensor there is no parameter.
    void addAttribute(const QString& name, const Value& value)
    {
        if (const Object* object = value.object()) {
            addTensor(name, value, isQuantizedTensor(*object) ? Role::NonTrainable : Role::Other);
            std::ranges::move(packedWeights(name, *object), std::back_inserter(m_members.tensors));
        }
        // A recurrent layer repeats its parameters there.
        if (name == u"_flat_weights" || !holdsTensor(value.item(0)))
            return;
        for (std::size_t index = 0; index < value.items().size() && m_members.cost <= limits::expandedValues;
             ++index) {
            m_members.cost += limits::valuesPerTensor + name.size() / 16;
            addTensor(joinedName(name, QString::number(index)), value.item(index), Role::Other);
        }
    }

    void addChild(const QString& name, const Value& value)
    {
        if (value.object() && isModule(*value.object()))
            m_members.children.push_back({name, &value});
    }

    ModuleMembers m_members;
};

} // namespace

bool isModule(const Object& object)
{
    return isScripted(object) || isQuantizedConvolution(object)
        || object.stateOrNone().entry(u"_modules").object();
}

ModuleMembers membersOf(const Object& module, const ScriptClassLookup& classes)
{
    const Value& state = module.stateOrNone();
    if (isQuantizedConvolution(module))
        return MemberFinder().ofConvolution(state);
    if (isScripted(module))
        return MemberFinder().ofScripted(state, classes ? classes(module.type) : std::nullopt);
    return MemberFinder().ofPickled(state);
}

std::vector<ModuleMember> packedWeights(const QString& name, const Object& object)
{
    std::vector<ModuleMember> weights;
    const auto add = [&](const QString& fullName, const Value& value) {
        if (holdsTensor(value))
            weights.push_back({fullName, &value});
    };
    const PackedState packed = packedStateOf(object);
    const Value& state = packed.state;
    if (packed.type.endsWith(u".quantized.LinearPackedParamsBase")) {
        add(joinedName(name, "0"), state.item(0));
        add(joinedName(name, "1"), state.item(1));
    } else if (packed.type.endsWith(u".quantized.EmbeddingPackedParamsBase")) {
        add(name, state.item(1).item(0));
    } else if (packed.type.contains(u".quantized.Conv")) {
        // ("2", [settings, weight], [bias]), or (3, settings, [None, weight, bias]).
        const bool isThird = state.item(0).number() == 3;
        const QString prefix = name.endsWith(u"_packed_params") ? name.chopped(14) : name + '/';
        add(prefix + "weight", state.item(isThird ? 2 : 1).item(1));
        add(prefix + "bias", state.item(2).item(isThird ? 2 : 0));
    } else if (packed.type.endsWith(u".rnn.CellParamsBase")) {
        // Two packed Linears, whose biases item 1 repeats.
        for (const std::size_t index : {0, 1}) {
            const Object* linear = state.item(4).item(index).object();
            const Value& pair = linear ? packedStateOf(*linear).state : state;
            add(joinedName(name, index == 0 ? "weight_ih" : "weight_hh"), pair.item(0));
            add(joinedName(name, index == 0 ? "bias_ih" : "bias_hh"), pair.item(1));
        }
    }
    return weights;
}

} // namespace tensorscope
