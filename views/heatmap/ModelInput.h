#pragma once

#include "views/common/ViewContext.h"

class QPushButton;

namespace tensorscope {

class OptionsPanel;

/// If the file is an array or a picture, opens it as the selected model's input, and shows the activations.
bool takeModelInput(ViewContext& context, const QString& path);

/// A button that does the same for a file chosen in a dialog.
QPushButton* addInputButton(ViewContext& context, OptionsPanel& panel);

/// Turns to the Tensor page, on that layer's output for the input already chosen.
void showActivations(Workspace& workspace, const TensorAddress& part, const QString& layer);

} // namespace tensorscope
