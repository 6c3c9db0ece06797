#pragma once

#include "model/catalog/Catalog.h"

// The layout of a PyTorch optimizer's state dict.
namespace tensorscope {

/// `optimizer/state/17/exp_avg`, in its pieces.
struct SlotName {
    /// With its `/`; empty at the top of a file.
    QString optimizer;
    /// Its number or its name.
    QString parameter;
    QString slot;

    QString nameFor(const QString& other) const { return optimizer + "state/" + other + '/' + slot; }
};

std::optional<SlotName> slotNameOf(const QString& name);

struct ParameterGroup {
    /// What the keys of its settings begin with: `optimizer/param_groups/0/`.
    QString prefix;
    /// The numbers of its parameters. It has none where the slots are stored by name.
    std::int64_t first = 0;
    std::int64_t count = 0;

    bool holds(std::int64_t number) const { return first <= number && number - first < count; }
};

std::vector<ParameterGroup> parameterGroupsOf(const Catalog& catalog, const QString& optimizer);

} // namespace tensorscope
