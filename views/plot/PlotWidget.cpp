#include "views/plot/PlotWidget.h"

#include <QEvent>

namespace tensorscope {

void PlotWidget::setFigure(Figure figure, const QString& message)
{
    m_figure = std::move(figure);
    m_message = message;
    m_layout.reset();
    m_backdrop = {};
    update();
}

void PlotWidget::setOverlay(PlotPaint overlay)
{
    m_overlay = std::move(overlay);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

const FigureLayout& PlotWidget::figureLayout() const
{
    if (!m_layout || m_layout->bounds != rect())
        m_layout = layOut(m_figure, rect());
    return *m_layout;
}

QRectF PlotWidget::area(std::size_t panel) const
{
    return panel < m_figure.panels.size() ? figureLayout().panels[panel].area : QRectF();
}

QPointF PlotWidget::placeOf(double x, double y) const
{
    const Panel& panel = m_figure.panels.front();
    const QRectF inner = area();
    const double up = panel.y.scale.fractionOf(y);
    return {inner.left() + panel.x.scale.fractionOf(x) * inner.width(),
            inner.top() + (panel.y.isReversed ? up : 1 - up) * inner.height()};
}

double PlotWidget::xAt(QPointF position) const
{
    return m_figure.panels.front().x.scale.valueAt((position.x() - area().left()) / area().width());
}

void PlotWidget::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    if (!m_overlay) {
        m_painter.paint(*this, m_figure, figureLayout(), theme);
    } else if (const QSize pixels = size() * devicePixelRatioF(); m_backdrop.size() != pixels) {
        m_backdrop = QPixmap(pixels);
        m_backdrop.setDevicePixelRatio(devicePixelRatioF());
        m_backdrop.fill(theme.canvas);
        m_painter.paint(m_backdrop, m_figure, figureLayout(), theme);
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_backdrop);
    painter.setPen(theme.mutedText);
    painter.drawText(rect().adjusted(30, 0, -30, 0), Qt::AlignCenter | Qt::TextWordWrap, m_message);
    if (m_overlay && !m_figure.panels.empty())
        m_overlay(painter, area(), theme);
}

void PlotWidget::resizeEvent(QResizeEvent*)
{
    onOutdated();
}

void PlotWidget::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange) {
        m_backdrop = {};
        if (!m_figure.panels.empty())
            onOutdated();
    }
    QWidget::changeEvent(event);
}

} // namespace tensorscope
