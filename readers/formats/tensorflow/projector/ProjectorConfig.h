#pragma once

#include "readers/Format.h"

namespace tensorscope::tf {

inline constexpr QStringView projectorConfigName = u"projector_config.pbtxt";

/// TensorBoard's list of embeddings, each of which becomes a tensor tag.
Format projectorFormat();

/// Whether PyTorch's `add_embedding` would call a step's folder so: `00005`.
bool isEmbeddingStepName(const QString& name);

} // namespace tensorscope::tf
