#include "support/Driver.h"

#include "app/window/Documents.h"
#include "support/Fixtures.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QApplication>
#include <QBuffer>
#include <QComboBox>
#include <QJsonDocument>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QTabBar>

#include <cstdlib>

namespace tensorscope::testing {

QJsonObject CommandResult::json() const
{
    return QJsonDocument::fromJson(out.toUtf8()).object();
}

void checkItemModels()
{
    class Watcher : public QObject {
    public:
        using QObject::QObject;

        bool eventFilter(QObject* object, QEvent* event) override
        {
            const auto* view =
                event->type() == QEvent::Show ? qobject_cast<QAbstractItemView*>(object) : nullptr;
            QAbstractItemModel* model = view ? view->model() : nullptr;
            // Qt's own models fail it while they are destroyed.
            const bool isOurs = model && QByteArray(typeid(*model).name()).contains("tensorscope");
            if (isOurs && !model->findChild<QAbstractItemModelTester*>())
                (new QAbstractItemModelTester(model, model))->setUseFetchMore(false);
            return false;
        }
    };
    qApp->installEventFilter(new Watcher(qApp));
}

CommandResult command(const QStringList& words)
{
    QBuffer out;
    QBuffer err;
    out.open(QIODevice::WriteOnly);
    err.open(QIODevice::WriteOnly);
    Console console(out, err);
    const ExitCode status = runCommand(words, console);
    return {status, QString::fromUtf8(out.data()), QString::fromUtf8(err.data())};
}

CommandResult commandFromShellLine(const QString& line)
{
    // QProcess starts its child in a way that ThreadSanitizer cannot follow.
    const Scratch scratch;
    const QString script = R"(printf '%s\0' )" + line + " >'" + scratch.path("words") + "'";
    // NOLINTNEXTLINE(bugprone-command-processor): a real shell's splitting is what is tested.
    if (std::system(script.toUtf8().constData()) != 0)
        throw Error("the shell refused " + line);
    return command(QString::fromUtf8(contentsOf(scratch.path("words")).chopped(1)).split(QChar(0)).mid(1));
}

QPoint rowCentre(QAbstractItemView& view, const QString& text)
{
    const QAbstractItemModel& model = *view.model();
    const auto flags = Qt::MatchExactly | Qt::MatchRecursive;
    for (const QModelIndex& index : model.match(model.index(0, 0), Qt::DisplayRole, text, 1, flags)) {
        view.scrollTo(index);
        return view.visualRect(index).center();
    }
    throw Error("no row shows " + text);
}

void clickAction(QMenu& menu, QAction* action)
{
    // A menu ignores a click until the mouse has moved in it, lest the click that opened it count twice.
    const QPoint centre = menu.actionGeometry(action).center();
    for (int step = 8; step >= 0; --step) {
        const QPoint at = centre - QPoint(step, 0);
        QMouseEvent move(QEvent::MouseMove, at, menu.mapToGlobal(at), Qt::NoButton, {}, {});
        QApplication::sendEvent(&menu, &move);
    }
    QTest::mouseClick(&menu, Qt::LeftButton, {}, centre);
}

Driver::Driver(const QStringList& paths, const std::optional<QString>& page)
{
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowExposed(&window))
        throw Error("the window was never shown");
    window.documents().open(paths, page);
    settle();
}

void Driver::settle()
{
    int quietPasses = 0;
    const auto isQuiet = [&] {
        quietPasses = window.isSettled() ? quietPasses + 1 : 0;
        return quietPasses >= 4;
    };
    if (!QTest::qWaitFor(isQuiet, 300'000))
        throw Error("the window never finished its work");
}

QWidget* Driver::findVisible(const QString& name, const std::function<bool(QWidget*)>& fits) const
{
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        const auto* button = qobject_cast<QAbstractButton*>(widget);
        const bool isNamed =
            name.isEmpty() || widget->accessibleName() == name || (button && button->text() == name);
        if (isNamed && widget->isVisible() && fits(widget))
            return widget;
    }
    throw Error("no visible widget is called " + name);
}

void Driver::click(const QString& name)
{
    auto& button = find<QAbstractButton>(name);
    QTest::mouseClick(&button, Qt::LeftButton, {}, QPoint(8, button.height() / 2));
    settle();
}

void Driver::clickTab(const QString& title)
{
    for (QTabBar* tabs : window.findChildren<QTabBar*>()) {
        for (int index = 0; tabs->isVisible() && index < tabs->count(); ++index) {
            if (tabs->tabText(index) == title) {
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
                return settle();
            }
        }
    }
    throw Error("no tab is called " + title);
}

void Driver::clickRow(QAbstractItemView& view, const QString& text, bool twice)
{
    const QPoint centre = rowCentre(view, text);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, centre);
    if (twice)
        QTest::mouseDClick(view.viewport(), Qt::LeftButton, {}, centre);
    settle();
}

void Driver::type(const QString& name, const QString& text)
{
    auto& box = find<QLineEdit>(name);
    box.setFocus();
    box.selectAll();
    QTest::keyClick(&box, Qt::Key_Delete);
    QTest::keyClicks(&box, text);
    QTest::keyClick(&box, Qt::Key_Return);
    settle();
}

void Driver::choose(const QString& comboName, const QString& item)
{
    auto& box = find<QComboBox>(comboName);
    box.showPopup();
    QAbstractItemView& list = *box.view();
    list.setCurrentIndex(list.indexAt(rowCentre(list, item)));
    QTest::keyClick(&list, Qt::Key_Return);
    settle();
}

void Driver::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    QApplication::setActiveWindow(&window);
    QTest::keyClick(window.focusWidget() ? window.focusWidget() : &window, key, modifiers);
    settle();
}

void Driver::chooseFromMenu(QWidget& widget, QPoint position, const QString& entry)
{
    QContextMenuEvent request(QContextMenuEvent::Mouse, position, widget.mapToGlobal(position));
    QApplication::sendEvent(&widget, &request);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    for (QAction* action : menu ? menu->actions() : QList<QAction*>()) {
        if (action->text().startsWith(entry)) {
            clickAction(*menu, action);
            return settle();
        }
    }
    throw Error("no menu entry begins with " + entry);
}

void Driver::hover(QWidget& widget, QPoint position)
{
    QMouseEvent move(QEvent::MouseMove, position, widget.mapToGlobal(position), Qt::NoButton, {}, {});
    QApplication::sendEvent(&widget, &move);
    settle();
}

void Driver::drag(QWidget& widget, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers)
{
    QTest::mousePress(&widget, Qt::LeftButton, modifiers, from);
    QMouseEvent move(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, Qt::LeftButton, modifiers);
    QApplication::sendEvent(&widget, &move);
    QTest::mouseRelease(&widget, Qt::LeftButton, modifiers, to);
    settle();
}

void Driver::drop(const QString& path)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QDropEvent dropped(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &dropped);
    settle();
}

QString Driver::visibleText() const
{
    QStringList lines;
    for (const QLabel* label : window.findChildren<QLabel*>()) {
        if (label->isVisible())
            lines << label->text();
    }
    return lines.join('\n');
}

} // namespace tensorscope::testing
