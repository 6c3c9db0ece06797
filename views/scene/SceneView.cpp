#include "views/scene/SceneView.h"

#include "views/plot/Titles.h"
#include "views/scene/SceneOverlay.h"

#include <QEvent>

namespace tensorscope::nerf {
namespace {

constexpr double handleRadius = 5;

} // namespace

SceneView::SceneView(Activity& activity, QWidget* parent)
    : OrbitPane(tr("3D scene"), parent)
    , m_driverJob(activity, tr("Starting OpenGL"))
    , m_frames(
          activity, tr("Drawing the scene"),
          [](const Request& request, const Task& task, const auto&) {
              return Frame{request, renderScene(request.scene, request.shot, task)};
          },
          [this](Result<Frame> frame) { showFrame(std::move(frame)); })
{
    connect(gestures(), &PlotGestures::hovered, this, &SceneView::hover);
    connect(gestures(), &PlotGestures::clicked, this, [this](QPointF pixel) {
        if (const std::optional<int> frame = frameAt(pixel))
            emit framePicked(*frame);
    });
    connect(gestures(), &PlotGestures::released, this, &SceneView::redraw);
    setLayout(vbox({m_problem}, {0, titleHeight + 4, 0, 0}));
    layout()->setSizeConstraint(QLayout::SetNoConstraint);
    m_problem->hide();
}

void SceneView::setScene(Scene scene, const Camera& camera)
{
    m_wanted.scene = std::move(scene);
    setCamera(camera);
    m_hasScene = true;
    redraw();
}

void SceneView::setNote(const QString& note)
{
    if (std::exchange(m_note, note) != note)
        update();
}

void SceneView::forget()
{
    m_canDraw = true;
    m_frames.forget();
}

void SceneView::redraw()
{
    if (!m_hasScene || !m_canDraw || !isVisible())
        return;
    if (!m_hasDriver)
        return loadDriver();
    prepareSceneRendering();
    m_wanted.shot = shotOf(camera(), size(), devicePixelRatio(), Theme::of(this));
    m_wanted.shot.isDraft = isDragged();
    m_frames.want(m_wanted);
}

void SceneView::loadDriver()
{
    if (m_driverJob.isRunning())
        return;
    const auto load = [](const Task&) {
        loadSceneDriver();
        return true;
    };
    m_driverJob.start(load, [this](const Result<bool>& isLoaded) {
        m_hasDriver = isLoaded.has_value();
        if (m_hasDriver)
            redraw();
    });
}

void SceneView::showFrame(Result<Frame> frame)
{
    if (!frame && frame.error().kind() == Error::Kind::Cancelled)
        return;
    m_canDraw = frame.has_value();
    m_problem->setVisible(!frame);
    if (!frame)
        m_problem->setText(tr("No 3D scene"), sentence(frame.error()));
    m_frame = std::move(frame).value_or(Frame());
    update();
}

bool SceneView::event(QEvent* event)
{
    const bool isHandled = Pane::event(event);
    if (event->type() == QEvent::Resize || event->type() == QEvent::Show
        || event->type() == QEvent::PaletteChange)
        redraw();
    else if (event->type() == QEvent::Hide)
        m_frames.pause();
    return isHandled;
}

Projection SceneView::projection() const
{
    const Request& shown = m_frame.request;
    return shown.scene.projection(shown.shot.camera, size());
}

Vec3 SceneView::handlePoint(const std::vector<Vec3>& section, std::size_t plane) const
{
    // The nearest corner is never hidden. Planes lean to different sides, to keep their handles apart.
    const Projection view = projection();
    const Vec3 preferred = view.forward() * -1 + view.up() * 0.3 + view.right() * (plane % 2 ? 0.01 : -0.01);
    return std::ranges::max(section, {}, [&](const Vec3& corner) { return corner.dot(preferred); });
}

std::optional<QPointF> SceneView::handleOf(std::size_t plane) const
{
    const Scene& shown = m_frame.request.scene;
    if (plane >= shown.planes.size())
        return std::nullopt;
    const std::vector<Vec3> section = shown.planes[plane].plane.sectionOf(shown.bounds);
    return section.empty() ? std::nullopt : std::optional(projection().pixelOf(handlePoint(section, plane)));
}

std::optional<SceneView::Grip> SceneView::gripAt(QPointF pixel) const
{
    const Scene& shown = m_frame.request.scene;
    const Projection view = projection();
    std::optional<Grip> nearest;
    double least = 5;
    const auto consider = [&](const Grip& grip, double slack) {
        const double distance = QLineF(view.pixelOf(grip.point), pixel).length() - slack;
        if (distance < least) {
            least = distance;
            nearest = grip;
        }
    };
    for (std::size_t plane = 0; plane < shown.planes.size(); ++plane) {
        const std::vector<Vec3> section = shown.planes[plane].plane.sectionOf(shown.bounds);
        for (std::size_t corner = 0; corner < section.size(); ++corner) {
            const Vec3 side = section[(corner + 1) % section.size()] - section[corner];
            const double share =
                std::clamp(view.distanceAlong(section[corner], side, pixel).value_or(0), 0.0, 1.0);
            // An edge behind the middle of the box is likely to be hidden, where a drag should turn the view.
            const Vec3 point = section[corner] + side * share;
            if ((point - shown.bounds.centre()).dot(view.forward()) < 0.1 * shown.bounds.extent().norm())
                consider({plane, point}, 0);
        }
        if (!section.empty())
            consider({plane, handlePoint(section, plane)}, handleRadius + 1);
    }
    return nearest;
}

QPointF SceneView::frustumPixel(int frame) const
{
    const Scene& shown = m_frame.request.scene;
    return projection().pixelOf(shown.frusta.middleOf(frame, shown.framed()));
}

std::optional<int> SceneView::frameAt(QPointF pixel) const
{
    std::optional<int> nearest;
    double least = 12;
    for (const int frame : m_frame.request.scene.frusta.shown()) {
        if (const double distance = QLineF(frustumPixel(frame), pixel).length(); distance < least) {
            least = distance;
            nearest = frame;
        }
    }
    return nearest;
}

void SceneView::hover(QPointF pixel)
{
    if (frameAt(pixel))
        setCursor(Qt::PointingHandCursor);
    else
        setCursor(gripAt(pixel) ? Qt::SizeAllCursor : Qt::OpenHandCursor);
}

double SceneView::pixelsPerRadius() const
{
    return projection().pixelsPerRadius();
}

bool SceneView::takeHold(QPointF pixel)
{
    m_grip = gripAt(pixel);
    return m_grip.has_value();
}

void SceneView::dragHeld(QPointF pixel)
{
    if (m_grip->plane >= scene().planes.size())
        return;
    const Vec3 normal = scene().planes[m_grip->plane].plane.normal;
    if (const auto distance = projection().distanceAlong(m_grip->point, normal, pixel)) {
        const Interval range = scene().bounds.rangeAlong(normal);
        const double offset = roundedTo((m_grip->point + normal * *distance).dot(normal), range.size() / 500);
        emit planeMoved(m_grip->plane, std::clamp(offset, range.low, range.high));
    }
}

void SceneView::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    QPainter painter(this);
    if (!m_frame.image.isNull()) {
        // While a resize is being answered, the last frame is scaled as the next one will be.
        const Request& shown = m_frame.request;
        const QSize pixels = m_frame.image.size();
        QRectF target({}, QSizeF(pixels) * std::min(width(), height())
                              / std::min(pixels.width(), pixels.height()));
        target.moveCenter(QRectF(rect()).center());
        painter.drawImage(target, m_frame.image);
        paintSceneLabels(painter, rect(), shown.scene, shown.shot.camera, theme);

        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme.canvas, 1.5));
        for (std::size_t plane = 0; plane < shown.scene.planes.size(); ++plane) {
            painter.setBrush(shown.scene.planes[plane].frame);
            if (const auto handle = handleOf(plane))
                painter.drawEllipse(*handle, handleRadius, handleRadius);
        }
    }
    paintTitle(painter, titleArea(), tr("3D"), m_canDraw ? m_note : QString(), theme);
}

} // namespace tensorscope::nerf
