#pragma once

#include "model/core/Error.h"

#include <QBoxLayout>
#include <QLabel>

#include <vector>

class QComboBox;
class QHeaderView;
class QLineEdit;
class QMenu;

// Small makers of widgets, so that pages look alike and text from files is never taken for markup.
namespace tensorscope {

QLabel* plainLabel(const QString& text = {});
QLabel* mutedLabel(const QString& text = {});
QLabel* headingLabel(const QString& text = {}, int pixelSize = 13);
QLineEdit* filterBox(const QString& placeholder);
/// A combo box that asks for little room, however long its items are.
QComboBox* choiceBox();
/// For items that come from the data, and may be very many. The same ones again change nothing.
void setChoices(QComboBox& box, const QStringList& items);
/// A menu for QMenu::popup(), which deletes itself when it closes.
QMenu* popupMenu(QWidget* parent);
/// Left to itself, a header looks at every selected row whenever it paints. Call this after setModel().
void hideSelectionFrom(QHeaderView& header);
/// A line one pixel thick, between the widgets of a layout that runs in `direction`.
QWidget* divider(Qt::Orientation direction = Qt::Vertical);

/// A layout with no margins or spacing.
QVBoxLayout* tightColumn(QWidget* parent = nullptr);
QHBoxLayout* tightRow(QWidget* parent = nullptr);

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
    explicit ElidedLabel(QWidget* parent = nullptr);
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// What a pane shows in place of a picture: why there is none, and how to get one.
class EmptyState : public QWidget {
public:
    explicit EmptyState(QWidget* parent = nullptr);
    void setText(const QString& heading, const QString& hint);
    QString text() const;

private:
    QLabel* m_heading;
    QLabel* m_hint;
};

} // namespace tensorscope
