#pragma once

#include "model/catalog/Catalog.h"

// Gives an optimizer's slots labels with their parameters' names, where order and shapes leave one answer.
namespace tensorscope {

/// Whether PyTorch's `state/17/exp_avg` and its like are there, with no label.
bool hasNumberedSlots(const Catalog& catalog);

/// Each group is taken to hold its parameters in the model's `order`. Without one, only a shape that occurs
/// once tells anything. The two catalogs may be the same.
void nameNumberedSlots(Catalog& state, const Catalog& model,
                       const std::optional<std::vector<std::size_t>>& order);

/// Keras's `optimizer/vars/17`: after its counters, one list with as many slots for each trainable weight.
void nameListedSlots(Catalog& catalog, const Task& task);

} // namespace tensorscope
