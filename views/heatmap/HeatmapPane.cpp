#include "views/heatmap/HeatmapPane.h"

namespace tensorscope {

HeatmapPane::HeatmapPane(Activity& activity, QWidget* parent)
    : QWidget(parent)
    , m_frameFeed(activity, tr("Drawing the heatmap"), FeedPace::AfterDelivery)
    , m_valueJob(activity, tr("Reading a value"))
{
    setAccessibleName(tr("Heatmap"));
    setMinimumSize(180, 130);
    setFocusPolicy(Qt::StrongFocus);

    auto* gestures = new PlotGestures(this);
    connect(gestures, &PlotGestures::zoomed, this, &HeatmapPane::zoom);
    connect(gestures, &PlotGestures::hovered, this, [this](QPointF position) { hover(cellAt(position)); });
    connect(gestures, &PlotGestures::left, this, [this] { hover(std::nullopt); });
    connect(gestures, &PlotGestures::clicked, this, [this](QPointF position) {
        if (const auto cell = cellAt(position))
            emit cellClicked(*cell);
    });
}

void HeatmapPane::zoom(const ZoomGesture& gesture)
{
    if (!m_scene)
        return;
    const HeatmapGeometry now = geometry();
    if (gesture.factor < 1 && now.cellSize().width() >= now.room.width() / 3)
        return;
    // The wheel may also fill the room that the cells leave empty.
    const QRectF pixels = gesture.target(gesture.kind == ZoomGesture::Kind::Wheel ? now.room : now.plot);
    const QRectF box(now.toMosaic(pixels.topLeft()), now.toMosaic(pixels.bottomRight()));
    const QRectF bounds = m_scene->mosaic.bounds();
    if ((box.width() >= bounds.width() && box.height() >= bounds.height())
        || (gesture.kind == ZoomGesture::Kind::Pan && !m_zoom))
        return emit zoomAsked(std::nullopt);

    // In hundredths of a cell, so that it reads well in a command.
    const auto rounded = [](double value) { return std::round(value * 100) / 100; };
    const QSizeF size = box.size().expandedTo({2, 2}).boundedTo(bounds.size());
    const double left = std::clamp(box.center().x() - size.width() / 2, 0.0, bounds.width() - size.width());
    const double top = std::clamp(box.center().y() - size.height() / 2, 0.0, bounds.height() - size.height());
    emit zoomAsked(QRectF(rounded(left), rounded(top), rounded(size.width()), rounded(size.height())));
}

void HeatmapPane::setScene(HeatmapScenePointer scene)
{
    if (scene == m_scene)
        return;
    m_scene = std::move(scene);
    m_frameFeed.forget();
    if (!m_scene) {
        m_picture = {};
        m_figure.reset();
        m_figureKey = {};
    }
    hover(std::nullopt);
    prepare();
}

void HeatmapPane::setZoom(const std::optional<QRectF>& zoom)
{
    if (std::exchange(m_zoom, zoom) != zoom)
        prepare();
}

void HeatmapPane::setMark(const std::optional<Cell>& cell)
{
    if (std::exchange(m_mark, cell) != cell)
        update();
}

const HeatmapFigure& HeatmapPane::figureOf(const HeatmapScenePointer& scene,
                                           const std::optional<QRectF>& zoom) const
{
    if (const std::tuple key(scene, zoom, size()); std::exchange(m_figureKey, key) != key)
        m_figure.emplace(scene, size(), zoom);
    return *m_figure;
}

QRectF HeatmapPane::zoomAround(const Cell& cell) const
{
    const double aspect = m_scene->mosaic.cellAspect();
    QRectF box(0, 0, std::clamp(12 / aspect, 2.0, 12.0), std::clamp(12 * aspect, 2.0, 12.0));
    box.moveCenter(m_scene->mosaic.cellRect(cell).center());
    return box;
}

QPointF HeatmapPane::positionOf(const Cell& cell) const
{
    return geometry().toPixels(m_scene->mosaic.cellRect(cell)).center();
}

void HeatmapPane::prepare()
{
    update();
    if (!m_scene || !isVisible())
        return;

    Picture wanted{m_scene, m_zoom, size(), nullptr,
                   m_picture.scene == m_scene ? m_picture.backdrop : nullptr};
    const auto work = [wanted, ratio = devicePixelRatioF()](const Task& task) {
        const auto frameFor = [&](const std::optional<QRectF>& zoom) {
            const HeatmapGeometry place = HeatmapFigure(wanted.scene, wanted.size, zoom).geometry();
            return std::make_shared<HeatmapFrame>(prepareHeatmapFrame(*wanted.scene, place, ratio, task));
        };
        Picture picture = wanted;
        picture.frame = frameFor(wanted.zoom);
        if (!wanted.zoom || !picture.backdrop)
            picture.backdrop = wanted.zoom ? frameFor(std::nullopt) : picture.frame;
        return picture;
    };
    m_frameFeed.want({m_scene, m_zoom, size()}, work, [this](Result<Picture> picture) {
        if (!picture)
            return emit failed(picture.error());
        m_picture = std::move(*picture);
        update();
    });
}

std::optional<Cell> HeatmapPane::cellAt(QPointF position) const
{
    if (!m_scene)
        return std::nullopt;
    const HeatmapGeometry now = geometry();
    if (now.line.contains(position))
        position.setY(now.plot.center().y());
    return now.plot.contains(position) ? m_scene->mosaic.cellAt(now.toMosaic(position)) : std::nullopt;
}

void HeatmapPane::hover(const std::optional<Cell>& cell)
{
    if (std::exchange(m_hovered, cell) == cell)
        return;
    emit cellHovered(cell);
    if (!cell) {
        m_valueJob.cancel();
        return emit readout({});
    }
    const auto read = [heatmap = m_scene->heatmap, cell = *cell](const Task& task) {
        return heatmap->arranged().indexText(cell) + " = " + heatmap->arranged().valueText(cell, task);
    };
    m_valueJob.start(
        read, [this](const Result<QString>& text) { emit readout(text ? *text : text.error().message()); });
}

void HeatmapPane::paintEvent(QPaintEvent*)
{
    if (!m_picture.scene)
        return;
    HeatmapFigure placed = figureOf(m_picture.scene, m_picture.scene == m_scene ? m_zoom : m_picture.zoom);
    const bool isBehind = m_picture.zoom != m_zoom || m_picture.size != size();
    const bool hasMark = m_mark && m_mark->tile < m_picture.scene->heatmap->arranged().tiles();
    placed.setFrame(0, m_picture.frame, hasMark ? m_mark : std::nullopt,
                    isBehind && m_picture.backdrop != m_picture.frame ? m_picture.backdrop : nullptr);
    placed.noteReduction(*m_picture.frame);
    m_painter.paint(*this, placed.figure(), placed.layout(), Theme::of(this));
}

void HeatmapPane::resizeEvent(QResizeEvent*)
{
    prepare();
}

void HeatmapPane::showEvent(QShowEvent*)
{
    prepare();
}

} // namespace tensorscope
