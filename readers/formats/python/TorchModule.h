#pragma once

#include "model/catalog/Catalog.h"
#include "readers/containers/pickle/Pickle.h"
#include "readers/formats/python/ScriptClasses.h"

// Where a pickled or scripted `nn.Module` keeps its tensors and its children.
namespace tensorscope {

struct ModuleMember {
    /// As in the module's own `state_dict()`.
    QString name;
    const pickle::Value* value = nullptr;
    Role role = Role::NonTrainable;
};

struct ModuleMembers {
    std::vector<ModuleMember> tensors;
    std::vector<ModuleMember> children;
    /// How many values were looked at to find them.
    std::int64_t cost = 0;
};

bool isModule(const pickle::Object& object);
ModuleMembers membersOf(const pickle::Object& module, const ScriptClassLookup& classes);

/// The weights in one of the C++ objects that quantized layers pack them in, which is called `name`. None if
/// `object` is no such thing.
std::vector<ModuleMember> packedWeights(const QString& name, const pickle::Object& object);

} // namespace tensorscope
