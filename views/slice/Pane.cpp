#include "views/slice/Pane.h"

#include "views/common/GlyphButton.h"
#include "views/plot/Titles.h"

#include <QEvent>

namespace tensorscope::nerf {

Pane::Pane(const QString& name, QWidget* parent)
    : QWidget(parent)
    , m_button(new GlyphButton(GlyphButton::Glyph::Maximise, tr("Maximise %1").arg(name), this))
{
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(120, 100);
    addButton(m_button);
    m_button->hide();
    connect(m_button, &QAbstractButton::clicked, this, &Pane::maximiseToggled);
}

void Pane::setMaximised(bool isMaximised)
{
    m_button->setChecked(isMaximised);
    m_button->setToolTip(isMaximised ? tr("Show all panes") : tr("Fill the page"));
    m_button->show();
}

void Pane::addButton(QAbstractButton* button)
{
    button->setCursor(Qt::ArrowCursor);
    m_buttons << button;
}

QRectF Pane::titleArea() const
{
    const QAbstractButton* leftmost = m_buttons.back();
    return {10, 2, (leftmost->isHidden() ? width() - 4 : leftmost->x()) - 14.0, titleHeight};
}

bool Pane::event(QEvent* event)
{
    if (event->type() == QEvent::Resize) {
        int left = width() - 4;
        for (QAbstractButton* button : std::as_const(m_buttons)) {
            left -= button->width();
            button->move(left, 4);
        }
        emit resized();
    } else if (event->type() == QEvent::FocusIn) {
        emit touched();
    }
    return QWidget::event(event);
}

} // namespace tensorscope::nerf
