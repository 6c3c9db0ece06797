#include "support/Monkey.h"

#include "app/window/Documents.h"

#include <QDrag>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QWheelEvent>
#include <QWindow>

namespace tensorscope::testing {
namespace {

bool isHarmless(const QAction* action)
{
    return action->isEnabled() && !action->isSeparator() && !action->menu() && action->text() != "Quit";
}

/// The find dialog's list can reach Quit, and a dialog's buttons may write a file.
bool isHarmless(const QWidget* widget)
{
    const bool endsDialog =
        qobject_cast<const QPushButton*>(widget) && qobject_cast<QDialog*>(widget->window());
    return widget->isVisible() && widget->isEnabled() && !widget->size().isEmpty() && !endsDialog
        && widget->parentWidget()->accessibleName() != "Found";
}

} // namespace

Monkey::Monkey(Driver& driver, QString folder, unsigned seed)
    : m_driver(driver)
    , m_folder(std::move(folder))
    , m_random(seed)
{
    QObject::connect(&m_watchdog, &QTimer::timeout, [this] { dismissBlocker(); });
    m_watchdog.start(200);
}

int Monkey::below(qsizetype count)
{
    return int(m_random() % count);
}

QPoint Monkey::pointIn(const QWidget& widget, const QWidget& window)
{
    const int x = below(widget.width());
    return widget.mapTo(&window, QPoint(x, below(widget.height())));
}

/// Some dialogs and menus, and a drag of selected text, run a loop of their own. The click lasts until it
/// ends.
void Monkey::dismissBlocker()
{
    if (!m_isActing)
        return;
    QDrag::cancel();
    tidyUp();
}

void Monkey::tidyUp()
{
    for (QWidget* widget : QApplication::topLevelWidgets()) {
        if (widget != &m_driver.window && widget->isVisible())
            widget->close();
    }
}

void Monkey::act()
{
    const QScopedValueRollback acting(m_isActing, true);
    QWidget* const popup = QApplication::activePopupWidget();
    QWidget* const dialog = QApplication::activeModalWidget();
    if (auto* menu = qobject_cast<QMenu*>(popup))
        useMenu(*menu);
    else if (popup)
        useWidgetOf(*popup);
    else if (dialog && (qobject_cast<QFileDialog*>(dialog) || below(6) == 0))
        tidyUp();
    else if (dialog)
        useWidgetOf(*dialog);
    else if (m_driver.workspace().sources.empty())
        m_driver.window.documents().open({m_folder});
    else if (below(12) == 0)
        useMenuBar();
    else if (below(200) == 0)
        m_driver.window.resize(900 + below(600), 600 + below(300));
    else
        useWidgetOf(m_driver.window);
}

void Monkey::useMenu(QMenu& menu)
{
    QAction* action = menu.actions().value(below(menu.actions().size() + 1));
    if (action && isHarmless(action))
        clickAction(menu, action);
    else
        tidyUp();
}

void Monkey::useMenuBar()
{
    tidyUp();
    QList<QAction*> actions;
    for (const QMenu* menu : m_driver.window.menuBar()->findChildren<QMenu*>())
        actions << menu->actions();
    QAction* action = actions[below(actions.size())];
    if (isHarmless(action))
        action->trigger();
}

void Monkey::useWidgetOf(QWidget& window)
{
    QList<QWidget*> widgets = window.findChildren<QWidget*>();
    const auto isContainer = [](const QWidget* widget) { return widget->layout() != nullptr; };
    widgets.removeIf([&](const QWidget* widget) {
        return widget->window() != &window || !isHarmless(widget) || isContainer(widget);
    });
    if (widgets.isEmpty())
        return tidyUp();

    QWidget& widget = *widgets[below(widgets.size())];
    if (qobject_cast<QLineEdit*>(&widget) || below(8) == 0)
        useKeys(widget);
    else
        useMouse(widget, window);
}

/// Events go to the window, which finds the widget as it does for a real mouse. A click may delete either.
void Monkey::useMouse(const QWidget& widget, QWidget& window)
{
    const QPoint from = pointIn(widget, window);
    const QPoint to = pointIn(widget, window);
    const QWidget* const hit = window.childAt(from);
    if (!hit || !isHarmless(hit))
        return;

    const QPointer<QWindow> target = window.windowHandle();
    const std::array modifiers{Qt::NoModifier, Qt::NoModifier, Qt::ShiftModifier, Qt::ControlModifier};
    const Qt::KeyboardModifier modifier = modifiers[below(modifiers.size())];
    switch (qobject_cast<const QAbstractButton*>(hit) ? 0 : below(6)) {
    case 0:
        return QTest::mouseClick(target, Qt::LeftButton, {}, from);
    case 1:
        return QTest::mouseClick(target, Qt::RightButton, {}, from);
    case 2:
        return QTest::mouseDClick(target, Qt::LeftButton, {}, from);
    case 3:
        return QTest::mouseMove(target, from);
    case 4: {
        const QPoint turn(0, 120 * (below(7) - 3));
        QWheelEvent wheel(from, window.mapToGlobal(from), {}, turn, {}, modifier, Qt::NoScrollPhase, false);
        QApplication::sendEvent(target, &wheel);
        return;
    }
    default:
        QTest::mousePress(target, Qt::LeftButton, modifier, from);
        if (target)
            QTest::mouseMove(target, to);
        if (target)
            QTest::mouseRelease(target, Qt::LeftButton, modifier, to);
    }
}

void Monkey::useKeys(QWidget& widget)
{
    static const QStringList texts{"", "", "", "0", "1", "-1", "2,3", "0.5", "1e30", "nan", "*", "loss", ":"};
    static const std::array keys{Qt::Key_Up,   Qt::Key_Down, Qt::Key_Left, Qt::Key_Right, Qt::Key_Space,
                                 Qt::Key_Home, Qt::Key_End,  Qt::Key_Plus, Qt::Key_W,     Qt::Key_X};
    const bool isInDialog = widget.window() != &m_driver.window;
    widget.setFocus();
    if (auto* box = qobject_cast<QLineEdit*>(&widget)) {
        box->selectAll();
        QTest::keyClick(box, Qt::Key_Delete);
        QTest::keyClicks(box, texts[below(texts.size())]);
        if (!isInDialog)
            QTest::keyClick(box, Qt::Key_Return);
    } else if (!isInDialog) {
        QTest::keyClick(&widget, keys[below(keys.size())]);
    }
}

} // namespace tensorscope::testing
