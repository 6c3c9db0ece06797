#pragma once

class QMainWindow;

namespace tensorscope {

/// The shortcuts are read from the window's menus, so the list cannot fall behind them.
void showKeys(QMainWindow& window);
void showAbout(QMainWindow& window);

} // namespace tensorscope
