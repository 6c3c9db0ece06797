#include "views/common/Widgets.h"

#include "model/core/Numbers.h"

#include <QListView>
#include <QPainter>
#include <QScreen>
#include <QStringListModel>

namespace tensorscope {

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

QLabel* elidedHeading(const QString& text)
{
    auto* label = new ElidedLabel;
    label->setFont(figureFont(13, QFont::DemiBold));
    label->setText(text);
    return label;
}

QLabel* elidedNote()
{
    auto* label = new ElidedLabel;
    label->setForegroundRole(QPalette::PlaceholderText);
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

QPushButton* pushButton(const QString& text, const QString& tip, const std::function<void()>& action)
{
    auto* button = new QPushButton(text);
    button->setToolTip(plainTip(tip));
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, action);
    return button;
}

QToolButton* flatButton(const QString& text, const QString& tip, const std::function<void()>& action)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(plainTip(tip));
    button->setAutoRaise(true);
    QObject::connect(button, &QToolButton::clicked, button, action);
    return button;
}

QTabBar* tabBar(const QString& name, const QStringList& titles, const std::function<void(int)>& choose)
{
    auto* bar = new QTabBar;
    bar->setAccessibleName(name);
    bar->setExpanding(false);
    bar->setDrawBase(false);
    for (const QString& title : titles)
        bar->addTab(title);
    QObject::connect(bar, &QTabBar::currentChanged, bar, choose);
    return bar;
}

void showTabs(QTabBar& bar, int current, const std::function<bool(int)>& isShown)
{
    const QSignalBlocker quiet(bar);
    for (int tab = 0; tab < bar.count(); ++tab) {
        if (bar.isTabVisible(tab) != isShown(tab)) {
            bar.setTabVisible(tab, isShown(tab));
            bar.updateGeometry();
        }
    }
    bar.setCurrentIndex(current);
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

void addContextMenu(QWidget* widget, const std::function<void(QMenu&, QPoint)>& fill)
{
    widget->setContextMenuPolicy(Qt::CustomContextMenu);
    QObject::connect(widget, &QWidget::customContextMenuRequested, widget, [=](QPoint position) {
        QMenu* menu = popupMenu(widget);
        fill(*menu, position);
        const auto* view = qobject_cast<QAbstractScrollArea*>(widget);
        if (menu->isEmpty())
            delete menu;
        else
            menu->popup((view ? view->viewport() : widget)->mapToGlobal(position));
    });
}

void fitToScreen(QWidget& window)
{
    constexpr QSize titleBar(0, 32);
    // A picture that is taken without a display has no screen to fit.
    if (QGuiApplication::platformName() != u"offscreen")
        window.resize(window.size().boundedTo(window.screen()->availableSize() - titleBar));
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

QSize ElidedLabel::minimumSizeHint() const
{
    return {0, fontMetrics().height()};
}

void ElidedLabel::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(palette().color(foregroundRole()));
    const QRect area = contentsRect();
    const QString shown = fontMetrics().elidedText(text(), Qt::ElideMiddle, area.width() + 1);
    // A scrap of a note says nothing.
    if (shown == text() || shown.size() > 9 || foregroundRole() != QPalette::PlaceholderText)
        painter.drawText(area, int(alignment()) | Qt::TextSingleLine, shown);
}

EmptyState::EmptyState()
    : m_heading(headingLabel({}, 16))
    , m_hint(mutedLabel())
{
    for (QLabel* label : {m_heading, m_hint}) {
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    setLayout(vbox({Gap{.stretch = 4}, m_heading, m_hint, Gap{.stretch = 5}}, {40, 12, 40, 12}, -1));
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
