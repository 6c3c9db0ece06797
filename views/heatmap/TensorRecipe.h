#pragma once

#include "model/heatmap/ShownTensor.h"
#include "views/export/FigureRecipe.h"
#include "views/heatmap/HeatmapScene.h"

namespace tensorscope {

/// "at [0, :, :]", or nothing if all of the tensor is shown.
QString arrangementNote(const ArrangedTensor& arranged);
/// "step 600 · float32 [63, 256] · at [0, :, :]"
QString heatmapNote(const TensorChoice::Loaded& loaded, const ArrangedTensor& arranged,
                    const Framing& framing);

/// With its title and its note, and over the input picture if that was asked for.
HeatmapScenePointer loadedScene(const TensorChoice::Loaded& loaded, const HeatmapPointer& heatmap,
                                const HeatmapSpec& spec, const Framing& framing, const Task& task,
                                QSizeF pane = Mosaic::usualPane);

/// The heatmap of the choice at one position of its track. Neither of these has a command yet.
FigureRecipe heatmapRecipe(const TensorChoice& choice, std::size_t position, const TensorSpec& spec);
/// `spec.trace` over all of its steps.
FigureRecipe traceRecipe(const TensorChoice& choice, const TensorSpec& spec);

/// What is known of the choice once it has been loaded, and its command must spell out.
struct SettledChoice {
    QString name;
    QString layer;
    Shape shape;
    bool canOverlay = false;

    static SettledChoice of(const TensorChoice::Loaded& loaded);
};

/// The figures of the choice at the cursor. Their commands are there only if `settled` is.
std::vector<FigureRecipe> tensorFigures(const Snapshot& snapshot, const Workspace& workspace,
                                        const std::optional<TensorChoice>& choice, const TensorSpec& spec,
                                        const std::optional<SettledChoice>& settled);

} // namespace tensorscope
