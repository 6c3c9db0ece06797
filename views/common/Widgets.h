#pragma once

#include "model/core/Error.h"
#include "views/common/Layouts.h"
#include "views/common/Theme.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTabBar>
#include <QToolButton>

#include <vector>

// Small makers of widgets, so that pages look alike and text from files is never taken for markup.
namespace tensorscope {

QLabel* plainLabel(const QString& text = {});
QLabel* mutedLabel(const QString& text = {});
QLabel* headingLabel(const QString& text = {}, int pixelSize = 13);
/// These give way in their middle; see ElidedLabel.
QLabel* elidedHeading(const QString& text = {});
QLabel* elidedNote();
QLineEdit* filterBox(const QString& placeholder);
/// The tips are plain text. Neither button takes Return in a dialog.
QPushButton* pushButton(const QString& text, const QString& tip, const std::function<void()>& action);
QToolButton* flatButton(const QString& text, const QString& tip, const std::function<void()>& action);
/// `name` is for screen readers and tests.
QTabBar* tabBar(const QString& name, const QStringList& titles, const std::function<void(int)>& choose);
/// Shows that tab and no others than those, as no choice of the user's.
void showTabs(
    QTabBar& bar, int current, const std::function<bool(int)>& isShown = [](int) { return true; });
/// A combo box that asks for little room, however long its items are.
QComboBox* choiceBox();
/// For items that come from the data, and may be very many. The same ones again change nothing.
void setChoices(QComboBox& box, const QStringList& items);
/// A menu for QMenu::popup(), which deletes itself when it closes.
QMenu* popupMenu(QWidget* parent);
/// `fill` is given the point that was clicked, in an item view's viewport. A menu left empty does not open.
void addContextMenu(QWidget* widget, const std::function<void(QMenu&, QPoint)>& fill);
/// Shrinks a window, if it must, to what its screen has room for.
void fitToScreen(QWidget& window);
/// A line one pixel thick, between the widgets of a layout that runs in `direction`.
QWidget* divider(Qt::Orientation direction = Qt::Vertical);

/// A tooltip that shows exactly this text.
QString plainTip(const QString& text);
/// A menu or button text that shows exactly this, with no mnemonic.
QString plainMenuText(const QString& text);
/// An error's message, with a capital letter unless it begins with a path.
QString sentence(const Error& error);
/// The first one's sentence, and how many more there are. Empty for none.
QString sentence(const std::vector<Error>& errors);

/// One line of plain text that gives way, in its middle, when there is too little room.
class ElidedLabel : public QLabel {
public:
    ElidedLabel() { setTextFormat(Qt::PlainText); }
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// What a pane shows in place of a picture: why there is none, and how to get one.
class EmptyState : public QWidget {
public:
    EmptyState();
    void setText(const QString& heading, const QString& hint);
    QString text() const;

private:
    QLabel* m_heading;
    QLabel* m_hint;
};

} // namespace tensorscope
