#pragma once

#include "views/common/OptionsPanel.h"

namespace tensorscope {

/// Adds the controls for the workspace's FigureOptions, and gives them so that they can be hidden.
QWidgetList addFigureSizeControls(OptionsPanel& panel, Session& session);

} // namespace tensorscope
