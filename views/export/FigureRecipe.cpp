#include "views/export/FigureRecipe.h"

#include "views/common/Theme.h"

#include <QPainter>

namespace tensorscope {

Canvas::Canvas(QPaintDevice& device, FigureStyle style, bool isVector)
    : m_device(device)
    , m_style(std::move(style))
    , m_isVector(isVector)
{
}

void Canvas::begin(QPainter& painter) const
{
    if (!painter.isActive() && !painter.begin(&m_device))
        throw Error(Text::tr("the figure cannot be drawn at this size"));
    if (!m_isVector)
        painter.scale(m_style.scale, m_style.scale);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.fillRect(rect(), Theme::light().canvas);
    painter.setFont(figureFont());
}

} // namespace tensorscope
