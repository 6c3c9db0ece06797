#include "views/common/Widgets.h"

#include "model/core/Numbers.h"
#include "views/common/Theme.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QListView>
#include <QMenu>
#include <QPainter>
#include <QStringListModel>

namespace tensorscope {
namespace {

template <class Layout>
Layout* tightLayout(QWidget* parent)
{
    auto* layout = new Layout(parent);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    return layout;
}

} // namespace

QLabel* plainLabel(const QString& text)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* mutedLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel* headingLabel(const QString& text, int pixelSize)
{
    QLabel* label = plainLabel(text);
    label->setFont(figureFont(pixelSize, QFont::DemiBold));
    return label;
}

QLineEdit* filterBox(const QString& placeholder)
{
    auto* box = new QLineEdit;
    box->setPlaceholderText(placeholder);
    box->setAccessibleName(placeholder);
    box->setClearButtonEnabled(true);
    box->setTextMargins(4, 0, 0, 0);
    return box;
}

QComboBox* choiceBox()
{
    auto* box = new QComboBox;
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(4);
    return box;
}

void setChoices(QComboBox& box, const QStringList& items)
{
    // Qt's own model makes an object for each item, and its list measures every one before it opens.
    auto* model = qobject_cast<QStringListModel*>(box.model());
    if (!model) {
        model = new QStringListModel(&box);
        box.setModel(model);
        static_cast<QListView*>(box.view())->setUniformItemSizes(true);
    }
    if (model->stringList() != items)
        model->setStringList(items);
}

QMenu* popupMenu(QWidget* parent)
{
    auto* menu = new QMenu(parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    return menu;
}

void hideSelectionFrom(QHeaderView& header)
{
    header.setSelectionModel(new QItemSelectionModel(header.model(), &header));
}

QWidget* divider(Qt::Orientation direction)
{
    auto* line = new QWidget;
    line->setBackgroundRole(QPalette::Mid);
    line->setAutoFillBackground(true);
    if (direction == Qt::Vertical)
        line->setFixedHeight(1);
    else
        line->setFixedWidth(1);
    return line;
}

QVBoxLayout* tightColumn(QWidget* parent)
{
    return tightLayout<QVBoxLayout>(parent);
}

QHBoxLayout* tightRow(QWidget* parent)
{
    return tightLayout<QHBoxLayout>(parent);
}

QString plainTip(const QString& text)
{
    return text.isEmpty() ? text
                          : "<p style='white-space:pre-wrap'>" + text.left(2000).toHtmlEscaped() + "</p>";
}

QString plainMenuText(const QString& text)
{
    return QString(text).replace('&', "&&").replace('\t', ' ');
}

QString sentence(const Error& error)
{
    const QString message = error.message();
    return error.path().isEmpty() ? message.left(1).toUpper() + message.mid(1) : message;
}

QString sentence(const std::vector<Error>& errors)
{
    if (errors.size() < 2)
        return errors.empty() ? QString() : sentence(errors.front());
    return Text::tr("%1 (and %2 more)").arg(sentence(errors.front()), groupedText(std::ssize(errors) - 1));
}

ElidedLabel::ElidedLabel(QWidget* parent)
    : QLabel(parent)
{
    setTextFormat(Qt::PlainText);
}

QSize ElidedLabel::minimumSizeHint() const
{
    return {0, fontMetrics().height()};
}

void ElidedLabel::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(palette().color(foregroundRole()));
    const QRect area = contentsRect();
    painter.drawText(area, int(alignment()) | Qt::TextSingleLine,
                     fontMetrics().elidedText(text(), Qt::ElideMiddle, area.width() + 1));
}

EmptyState::EmptyState(QWidget* parent)
    : QWidget(parent)
    , m_heading(headingLabel({}, 16))
    , m_hint(mutedLabel())
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(40, 12, 40, 12);
    layout->addStretch(4);
    for (QLabel* label : {m_heading, m_hint}) {
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        layout->addWidget(label);
    }
    layout->addStretch(5);
}

void EmptyState::setText(const QString& heading, const QString& hint)
{
    m_heading->setText(heading);
    m_hint->setText(hint);
}

QString EmptyState::text() const
{
    return m_heading->text() + '\n' + m_hint->text();
}

} // namespace tensorscope
