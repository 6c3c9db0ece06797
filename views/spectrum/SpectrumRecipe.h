#pragma once

#include "model/spectrum/Spectra.h"
#include "model/spectrum/SpectrumSpec.h"
#include "views/export/FigureRecipe.h"

namespace tensorscope {

/// What the Tensor page shows of a tensor that is stored like `stored`.
SpectrumRequest spectrumRequestOf(const TensorStep& tensor, const Tensor& stored, const SpectrumSpec& spec);

FigureRecipe spectrumRecipe(const SpectrumRequest& request, bool isLinear);

} // namespace tensorscope
