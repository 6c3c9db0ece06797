#include "views/pages/density/DensityFigures.h"

#include "model/core/Numbers.h"
#include "views/scene/SceneContent.h"
#include "views/scene/SceneOverlay.h"
#include "views/slice/SlicePlot.h"

namespace tensorscope::nerf {
namespace {

constexpr double pageMargin = 10;

QRectF bodyOf(const FigureStyle& style)
{
    return QRectF({}, style.size) - QMarginsF(pageMargin, pageMargin + titleHeight, pageMargin, pageMargin);
}

void paintHeading(QPainter& painter, const Canvas& canvas, const ResolvedSpec& resolved, QStringList notes)
{
    if (resolved.spec.channel.layer)
        notes << Text::tr("layer %1").arg(*resolved.spec.channel.layer);
    const QRectF area(pageMargin, pageMargin / 2, canvas.rect().width() - 2 * pageMargin, titleHeight);
    const FigureStyle& style = canvas.style();
    paintTitle(painter, area, style.titleOr(resolved.loadedField.title),
               style.usesOwnTitle() ? notes.join(", ") : QString(), Theme::light());
}

/// The rooms of `count` plots, in as many columns as make them largest. Axes go around the whole.
std::vector<QRectF> roomsFor(int count, const QRectF& area, double aspect, int& columns)
{
    const QSizeF gap = count > 1 ? QSizeF(16, 22) : QSizeF(0, 0);
    const auto plotSize = [&](int across) {
        const int down = (count + across - 1) / across;
        const QSizeF room((area.width() + gap.width()) / across - gap.width(),
                          area.height() / down - gap.height());
        return QSizeF(std::clamp(aspect, 1 / 6.0, 6.0), 1)
            .scaled(room.expandedTo({1, 1}), Qt::KeepAspectRatio);
    };
    columns = 1;
    for (int across = 2; across <= count; ++across) {
        if (plotSize(across).width() > plotSize(columns).width())
            columns = across;
    }
    const QSizeF pitch = plotSize(columns) + gap;
    const int rows = (count + columns - 1) / columns;
    const QPointF corner =
        area.center() - QPointF(pitch.width() * columns - gap.width(), pitch.height() * rows) / 2;
    std::vector<QRectF> rooms;
    rooms.reserve(count);
    for (int index = 0; index < count; ++index) {
        const auto [row, column] = std::div(index, columns);
        rooms.emplace_back(corner + QPointF(column * pitch.width(), row * pitch.height() + gap.height()),
                           plotSize(columns));
    }
    return rooms;
}

void paintSlices(const Canvas& canvas, const ResolvedSpec& resolved, const std::vector<Plane>& planes,
                 const std::vector<SlicePointer>& pictures)
{
    const Theme& theme = Theme::light();
    const Box& bounds = resolved.loadedField.bounds;
    const SliceZoom zoom = resolved.spec.zoom.value_or(SliceZoom());
    const SliceWindow window = zoom.windowOn(planes.front(), bounds);
    const int count = int(planes.size());
    int columns = 1;
    const QRectF area = bodyOf(canvas.style()) - QMarginsF(leftAxisWidth, 0, colorBarWidth, bottomAxisHeight);
    const std::vector<QRectF> rooms = roomsFor(count, area, window.u.size() / window.v.size(), columns);

    QPainter painter;
    canvas.begin(painter);
    QRectF all;
    for (int index = 0; index < count; ++index) {
        const SlicePlot plot(planes[index], bounds, zoom, rooms[index]);
        plot.paintPicture(painter, *pictures[index]);
        if (index % columns == 0)
            paintLeftAxis(painter, plot.rect(), {window.v, plot.upName()}, theme);
        if (index + columns >= count)
            paintBottomAxis(painter, plot.rect(), {window.u, plot.acrossName()}, theme);
        if (count > 1) {
            painter.setFont(figureFont(11));
            painter.setPen(theme.text);
            painter.drawText(QRectF(plot.rect().topLeft() - QPointF(0, 17), QSizeF(plot.rect().width(), 16)),
                             Qt::AlignCenter | Qt::TextDontClip, planes[index].label());
        }
        all |= plot.rect();
    }
    paintColorBar(painter, {all.right() + 4, all.top(), colorBarWidth, all.height()}, resolved.colors, theme,
                  resolved.valueName(), specialValuesIn(pictures));

    QStringList notes;
    if (count == 1)
        notes << planes.front().label();
    if (const auto level = resolved.sliceLook().contourLevel)
        notes << Text::tr("contour at %1").arg(roundedText(*level));
    paintHeading(painter, canvas, resolved, notes);
}

} // namespace

Painting slicesPainting(const ResolvedSpec& resolved, const std::vector<Plane>& planes, int usualResolution,
                        Cache& cache, const Task& task)
{
    const DensitySpec& spec = resolved.spec;
    std::vector<SlicePointer> pictures;
    for (const Plane& plane : planes) {
        const Grid grid = sliceGrid(resolved.loadedField, plane, spec.zoom.value_or(SliceZoom()),
                                    spec.resolution, usualResolution);
        requireRoom(grid.counts, std::ssize(planes));
        pictures.push_back(paintSlice(plane,
                                      cache.sample(*resolved.loadedField.field, grid, spec.channel, task),
                                      resolved.sliceLook()));
    }
    return [=](const Canvas& canvas) { paintSlices(canvas, resolved, planes, pictures); };
}

Painting scenePainting(const ResolvedSpec& resolved, const FigureStyle& style, Cache& cache, const Task& task)
{
    requireSceneRendering();
    const DensitySpec& spec = resolved.spec;
    const DensityField& field = *resolved.loadedField.field;
    SceneContent content;
    if (!spec.hidesSurface || spec.showsCloud)
        content = sceneContentOf(
            {cache.sample(field, volumeGrid(resolved.loadedField, spec.resolution), {}, task), resolved},
            task);
    std::vector<SlicePointer> pictures;
    for (const Plane& plane : spec.hidesPlanes ? std::vector<Plane>() : resolved.planes()) {
        const SliceRequest request = scenePlaneRequest(resolved, plane);
        pictures.push_back(
            paintSlice(plane, cache.sample(field, request.grid, request.channel, task), request.look));
    }

    const Theme& theme = Theme::light();
    const bool hasColors = !spec.hidesPlanes || spec.showsCloud;
    const QRectF area = (bodyOf(style) - QMarginsF(0, 0, hasColors ? colorBarWidth : 0, 0)).toRect();
    const Scene scene = sceneOf(resolved, content, pictures, theme);
    const Camera camera = spec.camera.value_or(Camera());
    const QImage image = renderScene(scene, shotOf(camera, area.size(), style.scale, theme), task);
    return [=, &theme](const Canvas& canvas) {
        QPainter painter;
        canvas.begin(painter);
        painter.drawImage(area, image);
        paintSceneLabels(painter, area, scene, camera, theme);
        if (hasColors) {
            const QRectF bar(area.right(), area.top() + area.height() / 5, colorBarWidth,
                             area.height() * 3 / 5);
            const bool isCloudOnly = resolved.spec.hidesPlanes && resolved.spec.channel.layer;
            paintColorBar(painter, bar, isCloudOnly ? resolved.densityColors : resolved.colors, theme,
                          isCloudOnly ? QStringLiteral("σ") : resolved.valueName(),
                          specialValuesIn(pictures));
        }
        const QString surface = Text::tr("surface at %1").arg(roundedText(resolved.threshold));
        paintHeading(painter, canvas, resolved,
                     resolved.spec.hidesSurface ? QStringList() : QStringList{surface});
    };
}

} // namespace tensorscope::nerf
