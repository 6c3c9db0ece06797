#include "views/density/DensityFigures.h"

#include "model/core/Numbers.h"
#include "views/density/SceneOverlay.h"
#include "views/density/SlicePlot.h"
#include "views/density/Solids.h"

namespace tensorscope::nerf {
namespace {

constexpr double pageMargin = 10;

QRectF bodyOf(const FigureStyle& style)
{
    return QRectF({}, style.size) - QMarginsF(pageMargin, pageMargin + titleHeight, pageMargin, pageMargin);
}

void paintHeading(QPainter& painter, const Canvas& canvas, const Setting& setting, QStringList notes)
{
    if (setting.spec.channel.layer)
        notes << Text::tr("layer %1").arg(*setting.spec.channel.layer);
    const QRectF area(pageMargin, pageMargin / 2, canvas.rect().width() - 2 * pageMargin, titleHeight);
    const FigureStyle& style = canvas.style();
    paintTitle(painter, area, style.titleOr(setting.subject.title),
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

void paintSlices(const Canvas& canvas, const Setting& setting, const std::vector<Plane>& planes,
                 const std::vector<SlicePointer>& pictures)
{
    const Theme& theme = Theme::light();
    const Box& bounds = setting.subject.bounds;
    const Zoom zoom = setting.spec.zoom.value_or(Zoom());
    const Window window = zoom.windowOn(planes.front(), bounds);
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
    paintColorBar(painter, {all.right() + 4, all.top(), colorBarWidth, all.height()}, setting.colors, theme,
                  setting.valueName(), specialValuesIn(pictures));

    QStringList notes;
    if (count == 1)
        notes << planes.front().label();
    if (const auto level = setting.sliceLook().contourLevel)
        notes << Text::tr("contour at %1").arg(roundedText(*level));
    paintHeading(painter, canvas, setting, notes);
}

} // namespace

Painting slicesPainting(const Setting& setting, const std::vector<Plane>& planes, int usualResolution,
                        Cache& cache, const Task& task)
{
    const DensitySpec& spec = setting.spec;
    std::vector<SlicePointer> pictures;
    for (const Plane& plane : planes) {
        const Grid grid =
            sliceGrid(setting.subject, plane, spec.zoom.value_or(Zoom()), spec.resolution, usualResolution);
        requireRoom(grid.counts, std::ssize(planes));
        pictures.push_back(paintSlice(plane, cache.sample(*setting.subject.field, grid, spec.channel, task),
                                      setting.sliceLook()));
    }
    return [=](const Canvas& canvas) { paintSlices(canvas, setting, planes, pictures); };
}

Painting scenePainting(const Setting& setting, const FigureStyle& style, Cache& cache, const Task& task)
{
    requireSceneRendering();
    const DensitySpec& spec = setting.spec;
    const DensityField& field = *setting.subject.field;
    Solids solids;
    if (!spec.hidesSurface || spec.showsCloud)
        solids = solidsOf(
            {cache.sample(field, volumeGrid(setting.subject, spec.resolution), {}, task), setting}, task);
    std::vector<SlicePointer> pictures;
    for (const Plane& plane : spec.hidesPlanes ? std::vector<Plane>() : setting.planes()) {
        const SliceRequest request = scenePlaneRequest(setting, plane);
        pictures.push_back(
            paintSlice(plane, cache.sample(field, request.grid, request.channel, task), request.look));
    }

    const Theme& theme = Theme::light();
    const bool hasColors = !spec.hidesPlanes || spec.showsCloud;
    const QRectF area = (bodyOf(style) - QMarginsF(0, 0, hasColors ? colorBarWidth : 0, 0)).toRect();
    const Scene scene = sceneOf(setting, solids, pictures, theme);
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
            const bool isCloudOnly = setting.spec.hidesPlanes && setting.spec.channel.layer;
            paintColorBar(painter, bar, isCloudOnly ? setting.densityColors : setting.colors, theme,
                          isCloudOnly ? QStringLiteral("σ") : setting.valueName(), specialValuesIn(pictures));
        }
        const QString surface = Text::tr("surface at %1").arg(roundedText(setting.threshold));
        paintHeading(painter, canvas, setting,
                     setting.spec.hidesSurface ? QStringList() : QStringList{surface});
    };
}

} // namespace tensorscope::nerf
