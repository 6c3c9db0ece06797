#include "app/window/KeyRouter.h"

#include <QAbstractSlider>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QScrollArea>
#include <QSlider>
#include <QTableView>

namespace tensorscope {
namespace {

bool isSettingInScrollingPanel(const QObject* watched)
{
    if (!qobject_cast<const QComboBox*>(watched) && !qobject_cast<const QSlider*>(watched)
        && !qobject_cast<const QAbstractSpinBox*>(watched))
        return false;
    while (watched && !qobject_cast<const QScrollArea*>(watched))
        watched = watched->parent();
    return watched != nullptr;
}

} // namespace

KeyRouter::KeyRouter(QWidget* window)
    : QObject(window)
    , m_window(window)
{
    QApplication::instance()->installEventFilter(this);
}

bool KeyRouter::isForMenu(const QWidget* focused, const QKeyEvent& key) const
{
    if (!focused || focused->window() != m_window || !key.modifiers().testFlag(Qt::ControlModifier))
        return false;
    const auto* const box = qobject_cast<const QAbstractSpinBox*>(focused)
                              ? focused->findChild<QLineEdit*>()
                              : qobject_cast<const QLineEdit*>(focused);
    if (!box || key.matches(QKeySequence::Paste)
        || (key.matches(QKeySequence::Copy) && box->hasSelectedText())
        || (key.matches(QKeySequence::Undo) && box->isModified() && box->isUndoAvailable())
        || (key.matches(QKeySequence::Redo) && box->isRedoAvailable()))
        return false;
    return std::ranges::any_of(m_window->findChildren<QAction*>(), [&](const QAction* action) {
        return action->shortcuts().contains(QKeySequence(key.keyCombination()));
    });
}

bool KeyRouter::eventFilter(QObject* watched, QEvent* event)
{
    if ((event->type() == QEvent::Wheel && isSettingInScrollingPanel(watched))
        || (event->type() == QEvent::ShortcutOverride
            && isForMenu(qobject_cast<QWidget*>(watched), *static_cast<QKeyEvent*>(event)))) {
        event->ignore();
        return true;
    }
    if (event->type() == QEvent::WindowDeactivate && watched == m_window && !m_window->focusWidget()) {
        // Qt would otherwise choose the first text box, once a dialog has closed.
        m_window->setFocus();
    } else if (event->type() == QEvent::MouseButtonPress) {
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
