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
    m_button->setCursor(Qt::ArrowCursor);
    m_button->hide();
    connect(m_button, &QAbstractButton::clicked, this, &Pane::maximiseToggled);
}

void Pane::setMaximised(bool isMaximised)
{
    m_button->setChecked(isMaximised);
    m_button->setToolTip(isMaximised ? tr("Show all panes") : tr("Fill the page"));
    m_button->show();
}

QRectF Pane::titleArea() const
{
    return {10, 2, width() - 18.0 - (m_button->isHidden() ? 0 : m_button->width()), titleHeight};
}

bool Pane::event(QEvent* event)
{
    if (event->type() == QEvent::Resize) {
        m_button->move(width() - m_button->width() - 4, 4);
        emit resized();
    } else if (event->type() == QEvent::FocusIn) {
        emit touched();
    }
    return QWidget::event(event);
}

} // namespace tensorscope::nerf
