#pragma once

#include <QObject>

class QKeyEvent;
class QWidget;

namespace tensorscope {

/// Decides what is the window's and what is a control's.
///
/// Space and the arrow keys move the step cursor wherever the mouse last clicked. A control that was reached
/// with Tab keeps them, so that the whole window can be worked by keyboard; a slider always does. A text box
/// keeps a menu's shortcut only where it has use for it. The wheel scrolls a panel, and not the control in
/// it.
class KeyRouter : public QObject {
public:
    explicit KeyRouter(QWidget* window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool isForMenu(const QWidget* focused, const QKeyEvent& key) const;

    QWidget* m_window;
    bool m_wasReachedByKeyboard = false;
};

} // namespace tensorscope
