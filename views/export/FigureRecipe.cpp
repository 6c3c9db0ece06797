#include "views/export/FigureRecipe.h"

#include "views/common/Theme.h"

#include <QPainter>

namespace tensorscope {

std::optional<QString> entryNamedBy(const QString& legendText, const QStringList& labels)
{
    std::optional<QString> named;
    for (const QString& label : labels) {
        if (legendText.startsWith(label + '=') && (!named || label.size() > named->size()))
            named = label;
    }
    return named;
}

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
    const double scale = m_device.devType() == QInternal::Image ? m_style.scale : m_style.magnification;
    painter.scale(scale, scale);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.fillRect(rect(), Theme::light().canvas);
    painter.setFont(figureFont());
}

void Canvas::paintSlowly(QPainter& painter, const SlowPaint& paint) const
{
    if (isVector() || (takeFigure && painter.device() == &m_device))
        return paint(painter, {});
    const QRectF clip = painter.hasClipping() ? painter.clipBoundingRect() : QRectF();
    m_deferred->emplace_back(
        [paint, clip, transform = painter.transform()](QPainter& later, const Task& task) {
            later.setTransform(transform);
            if (!clip.isNull())
                later.setClipRect(clip);
            paint(later, task);
        });
}

Canvas Canvas::forPanel(QImage& image, FigureStyle style) const
{
    return {image, std::move(style), m_deferred};
}

} // namespace tensorscope
