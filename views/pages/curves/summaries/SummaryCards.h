#pragma once

#include "views/pages/curves/summaries/RunPanelsCard.h"

namespace tensorscope {

// The cards for what is not drawn as lines.

/// A histogram tag as ridges over the steps, with all runs on one scale.
CardFrame* makeRidgeCard(PageState& state, const Card& card);
/// Logged images, with the runs side by side. Zooming one zooms all, down to single pixels.
CardFrame* makeImageCard(PageState& state, const Card& card);
/// Logged text. Markdown is laid out, but nothing that it refers to is loaded, and HTML stays text.
CardFrame* makeTextCard(PageState& state, const Card& card);
/// Logged sound as its waveform. It can be played and saved.
CardFrame* makeSoundCard(PageState& state, const Card& card);
/// Tensors, embeddings and meshes, which open on the Tensor page.
CardFrame* makeItemCard(PageState& state, const Card& card);

} // namespace tensorscope
