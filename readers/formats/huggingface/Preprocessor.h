#pragma once

#include "model/graph/PicturePreparation.h"
#include "readers/formats/huggingface/Config.h"

namespace tensorscope::huggingface {

/// From a ViT's `preprocessor_config.json`. Throws for a setting that is not followed.
PicturePreparation preparationOf(const QVariantMap& settings);

} // namespace tensorscope::huggingface
