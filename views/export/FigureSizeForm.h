#pragma once

#include "views/common/OptionsPanel.h"

namespace tensorscope {

/// These add the controls for the workspace's FigureOptions, and give them so that they can be hidden.
QWidgetList addFigureSizeControls(OptionsPanel& panel, Session& session);
QWidgetList addFigureTitleControls(OptionsPanel& panel, Session& session);

} // namespace tensorscope
