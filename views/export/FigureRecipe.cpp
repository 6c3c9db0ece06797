#include "views/export/FigureRecipe.h"

#include "views/common/Theme.h"

#include <QPainter>

namespace tensorscope {

QString FigureStyle::titleOr(const QString& own) const
{
    if (hidesTitle)
        return {};
    return title.isEmpty() ? own : title;
}

Canvas::Canvas(QPaintDevice& device, FigureStyle style, std::vector<SlowPaint>* deferred)
    : m_device(device)
    , m_style(std::move(style))
    , m_deferred(deferred)
{
}

void Canvas::begin(QPainter& painter) const
{
    if (!painter.isActive() && !painter.begin(&m_device))
        throw Error(Text::tr("the figure cannot be drawn at this size"));
    if (!isVector())
        painter.scale(m_style.scale, m_style.scale);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.fillRect(rect(), Theme::light().canvas);
    painter.setFont(figureFont());
}

void Canvas::paintSlowly(QPainter& painter, const SlowPaint& paint) const
{
    if (isVector())
        return paint(painter, {});
    m_deferred->emplace_back([paint, transform = painter.transform()](QPainter& later, const Task& task) {
        later.setTransform(transform);
        paint(later, task);
    });
}

} // namespace tensorscope
