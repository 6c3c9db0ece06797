#pragma once

#include "app/program/CommandLine.h"
#include "app/window/MainWindow.h"
#include "views/pages/Page.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QJsonArray>
#include <QJsonObject>
#include <QLabel>
#include <QTest>

// The real window and the real commands, as a test uses them.
namespace tensorscope::testing {

struct CommandResult {
    ExitCode status;
    QString out;
    QString err;

    QJsonObject json() const;
};

/// From now on, every model of ours that a view shows is held to its contract by QAbstractItemModelTester.
void checkItemModels();

/// `tensorscope WORDS...`, in this process.
CommandResult command(const QStringList& words);

/// A window, shown and with its work finished. What a helper cannot find, it throws an Error for.
class Driver {
public:
    explicit Driver(const QStringList& paths = {}, const std::optional<QString>& page = {});

    /// Waits until all work has finished.
    void settle();
    const Workspace& workspace() const { return bench.session.workspace(); }
    Page& page() const { return *window.currentPage(); }

    /// The visible widget with this accessible name, or the button with this text; with none, the first of
    /// its class.
    template <class Widget = QWidget>
    Widget& find(const QString& name = {}) const
    {
        return *dynamic_cast<Widget*>(
            findVisible(name, [](QWidget* widget) { return dynamic_cast<Widget*>(widget); }));
    }

    /// These use the real mouse and keys, and then settle.
    void click(const QString& name);
    void clickTab(const QString& title);
    /// The row whose first column shows `text`, among those that are expanded.
    void clickRow(QAbstractItemView& view, const QString& text, bool twice = false);
    void type(const QString& name, const QString& text);
    void choose(const QString& comboName, const QString& item);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// Opens the context menu at a point of the widget, and clicks the entry that begins with `entry`.
    void chooseFromMenu(QWidget& widget, QPoint position, const QString& entry);
    void hover(QWidget& widget, QPoint position);
    void drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {});
    /// Drops a file on the window, as a file manager would.
    void drop(const QString& path);

    /// The text of every visible label, a line each.
    QString visibleText() const;

    Workbench bench;
    MainWindow window{bench};

private:
    QWidget* findVisible(const QString& name, const std::function<bool(QWidget*)>& fits) const;
};

/// Runs a line that "Copy as command" gave, split into words by the real shell.
CommandResult commandFromShellLine(const QString& line);

/// Where the row that shows `text` is, in the view's viewport; it is scrolled into view.
QPoint rowCentre(QAbstractItemView& view, const QString& text);

void clickAction(QMenu& menu, QAction* action);

} // namespace tensorscope::testing
