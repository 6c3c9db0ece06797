#pragma once

#include "model/inference/Arguments.h"

namespace tensorscope::keras {

using inference::Arguments;
using inference::flattened;
using inference::isList;
using inference::isMap;
using inference::isText;
using inference::isWholeNumber;

/// Parses a model's JSON. Tuples and the like, which Keras wraps in objects, become plain values. So do
/// arrays, except among a call's arguments, where their dtype matters: there each is an inference::Array.
QVariant parseConfig(const QByteArray& json);

/// A list of sizes in which None is unknown. Nothing if it is anything else.
std::optional<Shape> shapeFrom(const QVariant& value);

} // namespace tensorscope::keras
