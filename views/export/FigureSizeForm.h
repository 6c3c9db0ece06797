#pragma once

#include "views/common/OptionsPanel.h"

namespace tensorscope {

/// Adds the controls for the page of the workspace's FigureOptions, and gives them so that they can be
/// hidden. The last is the font's size.
QWidgetList addFigureSizeControls(OptionsPanel& panel, Session& session);

} // namespace tensorscope
