#pragma once

#include "app/commands/SheetPanels.h"
#include "views/export/WebPage.h"

namespace tensorscope {

/// The sheet, and every figure of every page. It may read files.
std::vector<ListedFigure> workspaceFigures(const Snapshot& snapshot, const Workspace& workspace,
                                           const CommandRunner& run);

} // namespace tensorscope
