#pragma once

#include "model/catalog/Catalog.h"

#include <QSet>

// What the names in a checkpoint mean by custom, where its format does not say.
namespace tensorscope {

/// `parent/child`, or the child alone at the top.
QString joinedName(const QString& parent, const QString& child);

/// A causal mask, rotary frequencies or positions, which older transformers saved among their weights.
bool isSavedConstant(const TensorEntry& entry);

/// Takes optimizer state, counters, moving averages, quantizers' scales and arrays beside the model out of
/// the parameters, and marks running statistics as not trainable. Nested names are joined with `/`.
/// `modelPaths` are those that the file itself marks as a model; the empty path is the whole file.
void assignRoles(Catalog& catalog, const QSet<QString>& modelPaths = {});

/// False once there are thousands of plain values. The metadata then says that the rest are not listed.
bool hasRoomForMetadata(Catalog& catalog);

/// Sets the stored step from a plain value or a scalar: `global_step` and its like, else `epoch`.
void findStoredStep(Catalog& catalog);

/// Orders the tensors by name, for a format that stores them in no useful order. There must be no layers.
void sortByName(Catalog& catalog);

} // namespace tensorscope
