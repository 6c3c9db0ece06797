#pragma once

#include "model/core/Properties.h"
#include "model/tensor/Tensor.h"
#include "readers/containers/pickle/Pickle.h"

#include <span>

// The pickled values that are no arrays: epochs, learning rates, arguments and histories.
namespace tensorscope {

/// Whether it is neither a container nor an object.
bool isPlain(const pickle::Value& value);
/// A number, a truth value or a string as itself; anything else as a short description, much as Python
/// would print it.
Property propertyOf(const pickle::Value& value);
/// A dictionary's key, as part of a name.
QString keyText(const pickle::Value& key);
/// A one-element tensor's value.
Property propertyOf(const Tensor& scalar);
/// Nothing unless all of them are numbers, or all strings.
std::optional<Tensor> tensorOfPlainItems(std::span<pickle::Value* const> items);

} // namespace tensorscope
