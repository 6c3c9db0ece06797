#include "views/render/RenderView.h"

#include "views/plot/Titles.h"

#include <QEvent>
#include <QMetaMethod>

namespace tensorscope::nerf {
namespace {

constexpr QMarginsF renderPadding(10, titleHeight, 10, 8);

} // namespace

RenderView::RenderView(const QString& name, Activity& activity, QWidget* parent)
    : OrbitPane(name, parent)
    , m_feed(activity, tr("Rendering"), renderRefinement(),
             [this](Result<Rendered> rendered) { take(std::move(rendered)); })
{
    connect(gestures(), &PlotGestures::clicked, this, &RenderView::pick);
    connect(gestures(), &PlotGestures::hovered, this, [this] {
        const bool canPick = isSignalConnected(QMetaMethod::fromSignal(&RenderView::pixelPicked));
        setCursor(canPick ? Qt::CrossCursor : Qt::OpenHandCursor);
    });
    setLayout(vbox({m_problem}, {0, titleHeight + 4, 0, 0}));
    layout()->setSizeConstraint(QLayout::SetNoConstraint);
    m_problem->hide();
}

void RenderView::display(const ResolvedSpec& resolved, const QString& title, const QString& note)
{
    // Another step's picture stays until its successor is ready, but another subject's would mislead.
    if (m_resolved && m_resolved->loadedField.address != resolved.loadedField.address)
        clear();
    m_resolved = resolved;
    m_title = title;
    m_note = note;
    // A drag from a training camera goes on from its side of the scene.
    const TrainingCamera* chosen = resolved.chosenCamera();
    setCamera(chosen ? orbitLike(resolved.loadedField, chosen->camera) : resolved.viewpoint().camera);
    redraw();
    update();
}

void RenderView::clear()
{
    m_feed.forget();
    m_resolved.reset();
    m_rendered = {};
    m_problem->hide();
}

QSize RenderView::wantedSize() const
{
    // A large network would take minutes to fill a large pane.
    const double mostPixels = std::max(400.0 * 400, 8e10 / double(m_resolved->loadedField.field->cost()));
    const Figure bare{.panels = {Panel::bare()}, .padding = renderPadding};
    const QSizeF room = layOut(bare, rect()).panels.front().area.size() * devicePixelRatio();
    const double share = std::min(1.0, std::sqrt(mostPixels / (room.width() * room.height())));
    return (room * share).toSize().expandedTo({2, 2});
}

void RenderView::redraw()
{
    if (!m_resolved || !isVisible())
        return;
    const TrainingCamera* chosen = m_resolved->chosenCamera();
    const QString photograph = chosen ? chosen->photograph : QString();
    // A photograph has its own size, so a resize of the pane need not start again.
    QSize size = photograph.isEmpty() ? wantedSize() : QSize(400, 400);
    if (chosen)
        size = chosen->camera.size.scaled(size, Qt::KeepAspectRatio).expandedTo({1, 1});
    m_feed.want({m_resolved->loadedField.field, m_resolved->exposure(m_resolved->viewpoint(), size),
                 photograph, m_resolved->dataSets});
}

void RenderView::take(Result<Rendered> rendered)
{
    if (!rendered && rendered.error().kind() == Error::Kind::Cancelled)
        return;
    m_problem->setVisible(!rendered);
    if (!rendered)
        m_problem->setText(tr("No render"), sentence(rendered.error()));
    m_rendered = std::move(rendered).value_or(Rendered());
    update();
    emit changed();
}

bool RenderView::event(QEvent* event)
{
    const bool isHandled = OrbitPane::event(event);
    if (event->type() == QEvent::Resize || event->type() == QEvent::Show)
        redraw();
    else if (event->type() == QEvent::Hide)
        m_feed.pause();
    return isHandled;
}

double RenderView::pixelsPerRadius() const
{
    return Projection(camera(), Box::cube(-1, 1), false, area().size()).pixelsPerRadius() * renderCloseness;
}

Figure RenderView::figure() const
{
    if (m_rendered.image.isNull())
        return {};
    return renderedFigure({.padding = renderPadding}, m_rendered);
}

QRectF RenderView::area(std::size_t panel) const
{
    const FigureLayout placed = layOut(figure(), rect());
    return panel < placed.panels.size() ? placed.panels[panel].area : QRectF(rect());
}

void RenderView::pick(QPointF position)
{
    const QSize size = m_rendered.size;
    for (const FigureLayout::PlacedPanel& panel : layOut(figure(), rect()).panels) {
        if (!m_resolved || !panel.area.contains(position))
            continue;
        const QPointF offset = position - panel.area.topLeft();
        const QPoint pixel(
            std::min(int(offset.x() / panel.area.width() * size.width()), size.width() - 1),
            std::min(int(offset.y() / panel.area.height() * size.height()), size.height() - 1));
        emit pixelPicked({pixel, size, m_resolved->viewpoint()});
    }
}

void RenderView::paintPickedPixel(QPainter& painter, const FigureLayout& placed) const
{
    if (!m_resolved || !m_resolved->ray || !m_resolved->spec.ray)
        return;
    const PickedPixel& picked = *m_resolved->spec.ray;
    const Exposure now = m_resolved->exposure(m_resolved->viewpoint(), m_rendered.size);
    for (const FigureLayout::PlacedPanel& panel : placed.panels) {
        const double magnification = panel.area.width() / now.camera.size.width();
        const auto placeOf = [&](const Vec3& point) {
            return panel.area.topLeft() + pixelIn(now.camera, point) * magnification;
        };
        painter.setClipRect(panel.area);
        if (picked.from == m_resolved->viewpoint()) {
            const Ray own = m_resolved->exposure(picked.from, picked.size).camera.rayThrough(picked.pixel);
            paintRayRing(painter, placeOf(own.pointAt(1)));
        } else if (!m_resolved->loadedField.isForwardFacing && !m_resolved->chosenCamera()) {
            // The scene's camera stands outside the bounds, so none of the ray is behind it.
            paintRay(painter, *m_resolved->ray, m_resolved->loadedField.bounds, placeOf);
        }
    }
}

void RenderView::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    const Figure shown = figure();
    const FigureLayout placed = layOut(shown, rect());
    m_painter.paint(*this, shown, placed, theme);

    QStringList notes{m_note, m_rendered.psnrText()};
    if (!m_rendered.isSharp && !isDragged())
        notes << (m_feed.isRunning() ? tr("sharpening…") : tr("rough"));
    notes.removeAll(QString());
    QPainter painter(this);
    paintTitle(painter, titleArea(), m_title, notes.join(", "), theme);
    if (!shown.panels.empty())
        paintPickedPixel(painter, placed);
}

} // namespace tensorscope::nerf
