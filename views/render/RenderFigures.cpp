#include "views/render/RenderFigures.h"

#include "views/plot/FigurePainter.h"
#include "views/render/RayChart.h"

namespace tensorscope::nerf {
namespace {

Rendered renderedIn(const FigureStyle& style, const RenderRequest& request, const Task& task)
{
    return style.isPreview ? renderQuickly(request, task) : renderExactly(request, task);
}

} // namespace

Rendered renderedFor(const ResolvedSpec& resolved, QSizeF area, double turn, const FigureStyle& style,
                     const Task& task)
{
    const QSize size = (area * style.scale).toSize().expandedTo({1, 1});
    return renderedIn(
        style, {resolved.loadedField.field, resolved.exposure(resolved.viewpoint(), size, turn)}, task);
}

Painting renderPainting(const ResolvedSpec& resolved, double turn, const FigureStyle& style, const Task& task)
{
    const Rendered rendered = renderedFor(resolved, style.size, turn, style, task);
    const Rgb background = resolved.exposure(resolved.viewpoint(), rendered.size).settings.background;
    return [rendered, background](const Canvas& canvas) {
        QRectF area({}, QSizeF(rendered.size).scaled(canvas.rect().size(), Qt::KeepAspectRatio));
        area.moveCenter(canvas.rect().center());
        QPainter painter;
        canvas.begin(painter);
        painter.fillRect(canvas.rect(), QColor::fromRgbF(background[0], background[1], background[2]));
        painter.drawImage(area, rendered.image);
    };
}

Painting photographPainting(const ResolvedSpec& resolved, const FigureStyle& style, const Task& task)
{
    const TrainingCamera* chosen = resolved.chosenCamera();
    if (!chosen)
        throw Error(Text::tr("only a training camera has a photograph: choose a frame"));
    if (chosen->photograph.isEmpty())
        throw Error(Text::tr("the photograph of the camera \"%1\" was not found").arg(chosen->name));
    const Exposure exposure = resolved.exposure(resolved.viewpoint(), chosen->camera.size);
    const Rendered rendered = renderedIn(
        style, {resolved.loadedField.field, exposure, chosen->photograph, resolved.dataSets}, task);
    if (rendered.photographProblem)
        throw Error(*rendered.photographProblem);
    const QString note = style.usesOwnTitle() ? chosen->name + ", " + rendered.psnrText() : QString();
    return paintingOf(renderedFigure(titledFigure(style, resolved.loadedField.title, note), rendered));
}

Painting rayPainting(const ResolvedSpec& resolved, const FigureStyle& style)
{
    const Figure titled = titledFigure(style, resolved.loadedField.title,
                                       style.usesOwnTitle() ? raySummary(*resolved.ray) : QString());
    return paintingOf(rayFigure(titled, resolved.ray, resolved.densityColors.scale(), Theme::light()));
}

} // namespace tensorscope::nerf
