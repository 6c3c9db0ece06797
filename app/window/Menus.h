#pragma once

namespace tensorscope {

class MainWindow;

/// Fills the menu bar. Every shortcut of the window is one of its actions.
void addMenus(MainWindow& window);

} // namespace tensorscope
