#pragma once

#include "model/spectrum/Spectra.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// `8`, or `at least 64`.
QString rankText(const Spectrum& spectrum);

/// The values against their place from the largest, counted from 1. Of several steps, `step` is drawn
/// heavier.
Figure spectrumFigure(const Spectra& spectra, std::optional<Step> step, bool isLinear, const Theme& theme);

} // namespace tensorscope
