#pragma once

#include <QObject>

class QWidget;

namespace tensorscope {

/// Space and the arrow keys move the step cursor wherever the mouse last clicked. A control that was
/// reached with Tab keeps them, so that the whole window can be worked by keyboard; a slider always does.
class KeyRouter : public QObject {
public:
    explicit KeyRouter(QWidget* window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool m_wasReachedByKeyboard = false;
};

} // namespace tensorscope
