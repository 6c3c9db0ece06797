#pragma once

#include "model/catalog/Catalog.h"
#include "model/graph/Graph.h"
#include "readers/formats/exported/Program.h"

// A program's inputs. They are values, and no statements, so their nodes are not listed.
namespace tensorscope::exported {

/// A weight or a constant. `entry` is null if the file lacks it.
Node storedInput(const QString& name, const QString& storedName, const TensorEntry* entry);

/// Gives the value that statements take, which refuses sizes that the model was not exported for.
Port addUserInput(Graph& graph, const QString& name, const Program& program);

} // namespace tensorscope::exported
