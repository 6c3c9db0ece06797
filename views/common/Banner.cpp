#include "views/common/Banner.h"

#include "views/common/Theme.h"
#include "views/common/Widgets.h"

#include <QPainter>

namespace tensorscope {

Banner::Banner()
    : m_label(plainLabel())

{
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setLayout(hbox({{m_label, 1}}, {14, 7, 10, 7}, 8));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();
}

void Banner::showText(Tone tone, const QString& text)
{
    constexpr qsizetype longest = 900;
    m_tone = tone;
    m_label->setText(text.size() > longest ? text.left(longest) + u'…' : text);
    m_actions.clear();
    for (QPushButton* button : m_buttons)
        button->hide();
    setHidden(text.isEmpty());
    update();
}

void Banner::showProblem(const Error& error)
{
    if (error.kind() == Error::Kind::Cancelled)
        showText(Tone::Notice, Text::tr("Cancelled. Press F5 to try again."));
    else
        showText(error.kind() == Error::Kind::Changed ? Tone::Notice : Tone::Error, sentence(error));
}

void Banner::offer(const QString& label, std::function<void()> action)
{
    const std::size_t slot = m_actions.size();
    m_actions.push_back(std::move(action));
    if (slot == m_buttons.size()) {
        m_buttons.push_back(pushButton(label, {}, [this, slot] {
            // A copy, as the action may replace itself.
            const std::function<void()> chosen = m_actions.at(slot);
            chosen();
        }));
        layout()->addWidget(m_buttons.back());
    }
    m_buttons[slot]->setText(label);
    m_buttons[slot]->show();
}

QString Banner::text() const
{
    return m_label->text();
}

void Banner::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    const std::array colors{theme.accent, theme.warning, theme.error};
    const QColor& color = colors[std::size_t(m_tone)];
    QPainter painter(this);
    painter.fillRect(rect(), blend(theme.canvas, color, 0.12));
    painter.fillRect(0, 0, 3, height(), color);
}

} // namespace tensorscope
