#include "views/density/Pane.h"

#include "views/common/FigureParts.h"

#include <QAbstractButton>
#include <QEvent>

namespace tensorscope::nerf {
namespace {

constexpr int buttonSide = 22;

/// Four corners that point outwards, or inwards while it is checked.
class MaximiseButton : public QAbstractButton {
public:
    using QAbstractButton::QAbstractButton;

protected:
    void paintEvent(QPaintEvent*) override
    {
        const Theme& theme = Theme::of(this);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        if (underMouse() || hasFocus()) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme.grid);
            painter.drawRoundedRect(rect(), 4, 4);
        }
        painter.setPen(QPen(underMouse() ? theme.text : theme.mutedText, 1.2));
        painter.translate(QRectF(rect()).center());
        const double bend = isChecked() ? 2 : 5;
        for (int corner = 0; corner < 4; ++corner, painter.rotate(90))
            painter.drawPolyline(QPolygonF{{2, 5}, {bend, bend}, {5, 2}});
    }

    void nextCheckState() override { }
};

} // namespace

Pane::Pane(const QString& name, QWidget* parent)
    : QWidget(parent)
    , m_button(new MaximiseButton(this))
{
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(120, 100);
    m_button->setAccessibleName(tr("Maximise %1").arg(name));
    m_button->setAttribute(Qt::WA_Hover);
    m_button->setCheckable(true);
    m_button->setCursor(Qt::ArrowCursor);
    m_button->setFocusPolicy(Qt::TabFocus);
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
    return {10, 2, width() - 18.0 - (m_button->isHidden() ? 0 : buttonSide), titleHeight};
}

bool Pane::event(QEvent* event)
{
    if (event->type() == QEvent::Resize) {
        m_button->setGeometry(width() - buttonSide - 4, 4, buttonSide, buttonSide);
        emit resized();
    } else if (event->type() == QEvent::FocusIn) {
        emit touched();
    }
    return QWidget::event(event);
}

} // namespace tensorscope::nerf
