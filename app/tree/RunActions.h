#pragma once

#include "app/tree/TreeItems.h"
#include "views/common/ViewContext.h"

namespace tensorscope {

/// The entries of the tree's menu that show and hide runs. `item` may be any row, or none.
void addVisibilityActions(QMenu& menu, ViewContext& context, const TreeItem& item, const QString& filter);
/// A submenu of colours for the run.
void addColorMenu(QMenu& menu, ViewContext& context, const RunAddress& run, QWidget& owner);

} // namespace tensorscope
