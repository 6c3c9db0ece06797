#include "views/common/GlyphButton.h"

#include "views/common/Theme.h"
#include "views/common/Widgets.h"

#include <QPainter>

namespace tensorscope {

GlyphButton::GlyphButton(Glyph glyph, const QString& name, QWidget* parent)
    : QAbstractButton(parent)
    , m_glyph(glyph)
{
    setAccessibleName(name);
    setToolTip(plainTip(name));
    setCheckable(glyph == Glyph::Log || glyph == Glyph::Pin || glyph == Glyph::Maximise);
    setFixedSize(glyph == Glyph::Log ? 28 : 22, 22);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
}

void GlyphButton::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (isChecked() || hasFocus() || (underMouse() && isEnabled())) {
        painter.setPen(hasFocus() ? QPen(theme.accent) : QPen(Qt::NoPen));
        painter.setBrush(withAlpha(isChecked() ? theme.accent : theme.mutedText, 0.14));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }

    const QColor color = isChecked() ? theme.accent : isEnabled() ? theme.mutedText : theme.border;
    painter.setPen(QPen(color, 1.3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(Qt::NoBrush);
    painter.translate(QRectF(rect()).center());
    switch (m_glyph) {
    case Glyph::Log:
        painter.setFont(figureFont(11, QFont::Medium));
        return painter.drawText(QRectF(-14, -11, 28, 21), Qt::AlignCenter, "log");
    case Glyph::Pin:
        painter.rotate(35);
        painter.setBrush(isChecked() ? QBrush(color) : QBrush());
        painter.drawPolygon(QPolygonF{{-2.5, -6}, {2.5, -6}, {2, -1.5}, {4, 1.5}, {-4, 1.5}, {-2, -1.5}});
        return painter.drawLine(QPointF(0, 1.5), QPointF(0, 6.5));
    case Glyph::Maximise:
        for (int corner = 0; corner < 4; ++corner) {
            const double bend = isChecked() ? 2 : 5;
            painter.drawPolyline(QPolygonF{{2, 5}, {bend, bend}, {5, 2}});
            painter.rotate(90);
        }
        return;
    case Glyph::Menu:
        for (const double y : {-4.5, 0.0, 4.5})
            painter.drawEllipse(QPointF(0, y), 0.6, 0.6);
        return;
    case Glyph::Close:
        painter.drawLine(QPointF(-4, -4), QPointF(4, 4));
        return painter.drawLine(QPointF(-4, 4), QPointF(4, -4));
    case Glyph::Previous:
    case Glyph::Next:
        painter.rotate(m_glyph == Glyph::Next ? 0 : 180);
        return painter.drawPolyline(QPolygonF{{-2, -4}, {2, 0}, {-2, 4}});
    }
}

} // namespace tensorscope
