#pragma once

#include "model/catalog/Catalog.h"
#include "readers/formats/tflite/TfliteOutline.h"

namespace tensorscope::tflite {

struct TensorTable;

/// Whether its values are stored, rather than computed as the model runs.
bool isConstant(const TensorTable& table, const Outline& outline);

/// With `unknownSize` where a size may change. Throws past the limit on axes.
Shape declaredShape(const TensorTable& table);

/// Adds a constant, whose values stay in the file. Floats and quantized integers are parameters.
void addConstant(Catalog& catalog, const QString& name, const TensorTable& table, const Outline& outline);

} // namespace tensorscope::tflite
