#include "app/window/KeyRouter.h"

#include <QAbstractSlider>
#include <QApplication>
#include <QKeyEvent>
#include <QTableView>

namespace tensorscope {

KeyRouter::KeyRouter(QWidget* window)
    : QObject(window)
{
    QApplication::instance()->installEventFilter(this);
}

bool KeyRouter::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::MouseButtonPress) {
        m_wasReachedByKeyboard = false;
    } else if (event->type() == QEvent::FocusIn) {
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        m_wasReachedByKeyboard |= reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason;
    } else if (event->type() == QEvent::ShortcutOverride) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        const bool isArrow = key == Qt::Key_Left || key == Qt::Key_Right;
        const bool needsArrows =
            qobject_cast<QAbstractSlider*>(watched) || qobject_cast<QTableView*>(watched);
        if ((isArrow && needsArrows) || ((isArrow || key == Qt::Key_Space) && m_wasReachedByKeyboard))
            event->accept();
    }
    return false;
}

} // namespace tensorscope
