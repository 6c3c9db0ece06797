#pragma once

#include "model/compare/Pairing.h"

// A LoRA adapter against its base stands for that base with the adapter merged in.
namespace tensorscope {

/// Whether `side` is an adapter, and `other` neither an adapter nor a copy of one.
bool isAdapterFor(const SideContents& side, const SideContents& other);

/// All the tensors of `base` under their names, as the adapter changes them, and the adapter's new ones.
/// Nothing is read until a value is. Throws, with the reason, where the numbers could be wrong.
SideContents mergedSide(const SideContents& base, const SideContents& adapter, const QStringList& renames,
                        const Task& task = {});

} // namespace tensorscope
