#pragma once

#include "support/Driver.h"

#include <QTimer>

#include <random>

namespace tensorscope::testing {

/// Works a window with random, seeded clicks, drags and keys. It never quits, and never writes a file.
class Monkey {
public:
    /// Whenever it has closed all sources, it opens `folder` again.
    Monkey(Driver& driver, QString folder, unsigned seed);

    void act();
    /// Closes whatever menus and dialogs it has left open.
    void tidyUp();

private:
    int below(qsizetype count);
    QPoint pointIn(const QWidget& widget, const QWidget& window);
    void useMenu(QMenu& menu);
    void useMenuBar();
    void useWidgetOf(QWidget& window);
    void useMouse(const QWidget& widget, QWidget& window);
    void useKeys(QWidget& widget);
    void dismissBlocker();

    Driver& m_driver;
    QString m_folder;
    std::mt19937 m_random;
    QTimer m_watchdog;
    bool m_isActing = false;
};

} // namespace tensorscope::testing
