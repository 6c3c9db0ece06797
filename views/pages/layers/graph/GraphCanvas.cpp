#include "views/pages/layers/graph/GraphCanvas.h"

#include "views/common/Layouts.h"
#include "views/pages/layers/graph/DrawingPainter.h"

#include <QKeyEvent>

namespace tensorscope {
namespace {

/// A first look is not made smaller than this to fit, and text is not drawn below the second.
constexpr double readableScale = 0.8;
constexpr double textScale = 0.25;
constexpr double largestScale = 4;

/// By its path, as another checkpoint of the same model has another outline.
std::optional<int> boxWithPath(const Drawing& drawing, const QString& path)
{
    for (int box = 0; box < std::ssize(drawing.boxes); ++box) {
        if (drawing.itemOf(box).path == path)
            return box;
    }
    return std::nullopt;
}

/// How far `inner` must move to lie in `outer`; if it is the longer, to begin with it.
double shiftInto(const Interval& inner, const Interval& outer)
{
    return std::max(outer.low - inner.low, std::min(outer.high - inner.high, 0.0));
}

} // namespace

GraphCanvas::GraphCanvas()
{
    setAccessibleName(tr("Graph"));
    setFocusPolicy(Qt::StrongFocus);
    setLayout(hbox({Gap{.stretch = 1}, m_scrollBar}));
    m_scrollBar->hide();
    m_scrollBar->setSingleStep(40);
    connect(m_scrollBar, &QScrollBar::valueChanged, this, [this](int value) {
        pan({0, area().top() - value - m_view.mapRect(m_drawing->bounds).top()});
    });
    onOutdated = [this] { reframe(); };
    setOverlay([this](QPainter& painter, const QRectF& area, const Theme& theme) {
        const QRectF visible = m_drawing->colorBar ? QRectF(0, 0, area.right(), height()) : QRectF(rect());
        painter.setClipRect(visible);
        painter.setTransform(m_view);
        paintDrawing(painter, *m_drawing, theme, m_view.inverted().mapRect(visible), m_hovered,
                     scale() >= textScale);
    });

    auto* gestures = new PlotGestures(this);
    gestures->setGrabTest([this](QPointF position) {
        m_grabbedAt = position;
        return boxAt(position).has_value();
    });
    connect(gestures, &PlotGestures::grabbed, this,
            [this](QPointF position) { pan(position - std::exchange(m_grabbedAt, position)); });
    connect(gestures, &PlotGestures::zoomed, this, &GraphCanvas::zoom);
    connect(gestures, &PlotGestures::clicked, this, &GraphCanvas::click);
    connect(gestures, &PlotGestures::hovered, this, [this](QPointF position) { hover(boxAt(position)); });
    connect(gestures, &PlotGestures::left, this, [this] { hover(std::nullopt); });
}

void GraphCanvas::setDrawing(DrawingPointer drawing)
{
    hover(std::nullopt);
    const DrawingPointer previous = std::exchange(m_drawing, std::move(drawing));
    Figure figure{.padding = {4, 4, 14, 8}};
    if (m_drawing)
        figure.panels = {Panel::bare()};
    if (m_drawing && m_drawing->colorBar)
        figure.colorBars = {*m_drawing->colorBar};
    setFigure(std::move(figure));
    if (!m_drawing)
        return m_scrollBar->hide();

    const std::optional<int> box = m_drawing->diagram.chosen;
    const auto before = box && previous ? boxWithPath(*previous, m_drawing->itemOf(*box).path) : std::nullopt;
    if (!previous || previous->bounds != m_drawing->bounds) {
        m_framing = before ? Framing::Free : Framing::FirstLook;
        const auto topOf = [](const QRectF& rect) { return QPointF(rect.center().x(), rect.top()); };
        if (before)
            place(topOf(m_drawing->boxes[*box].rect), m_view.map(topOf(previous->boxes[*before].rect)),
                  scale());
    }
    const bool isNewlyChosen = box && (!before || before != previous->diagram.chosen);
    if (m_framing != Framing::Free || isNewlyChosen || (box && previous->bounds != m_drawing->bounds))
        reframe();
}

std::optional<int> GraphCanvas::boxAt(QPointF position) const
{
    return m_drawing ? m_drawing->boxAt(m_view.inverted().map(position)) : std::nullopt;
}

void GraphCanvas::fit()
{
    m_framing = Framing::Whole;
    reframe();
}

double GraphCanvas::fittingScale() const
{
    const QSizeF room = area().size().expandedTo({1, 1});
    return std::min(
        {room.width() / m_drawing->bounds.width(), room.height() / m_drawing->bounds.height(), 1.0});
}

void GraphCanvas::reframe()
{
    if (!m_drawing)
        return;
    const QRectF& bounds = m_drawing->bounds;
    if (m_framing == Framing::Free) {
        place({}, m_view.map(QPointF()), scale());
    } else if (m_framing == Framing::Whole || fittingScale() >= readableScale) {
        place(bounds.center(), area().center(), fittingScale());
    } else {
        // From the top, on the middle if the width fits, and else on the first box.
        const double fitting = std::clamp(area().width() / bounds.width(), readableScale, 1.0);
        const double x = bounds.width() * fitting <= area().width() + 1
                           ? bounds.center().x()
                           : m_drawing->boxes.front().rect.center().x();
        place({x, bounds.top()}, {area().center().x(), area().top()}, fitting);
    }
    if (m_drawing->diagram.chosen && m_framing != Framing::Whole)
        bringIntoView(*m_drawing->diagram.chosen);
}

void GraphCanvas::place(QPointF point, QPointF pixel, double scale)
{
    // A drawing that is smaller than the view stays inside it, and a larger one covers it.
    const auto confined = [](double start, double length, double low, double high) {
        return std::clamp(start, std::min(low, high - length), std::max(low, high - length));
    };
    const QRectF room = area();
    const QSizeF size = m_drawing->bounds.size() * scale;
    const QPointF wanted = pixel + (m_drawing->bounds.topLeft() - point) * scale;
    const QPointF corner(confined(wanted.x(), size.width(), room.left(), room.right()),
                         confined(wanted.y(), size.height(), room.top(), room.bottom()));
    const QPoint origin = (corner - m_drawing->bounds.topLeft() * scale).toPoint();
    m_view = QTransform(scale, 0, 0, scale, origin.x(), origin.y());

    const QSignalBlocker quiet(m_scrollBar);
    m_scrollBar->setRange(0, std::max(0, int(size.height() - room.height())));
    m_scrollBar->setPageStep(int(room.height()));
    m_scrollBar->setValue(int(room.top() - corner.y()));
    m_scrollBar->setVisible(m_scrollBar->maximum() > 0);
    update();
}

void GraphCanvas::pan(QPointF distance)
{
    m_framing = Framing::Free;
    if (m_drawing)
        place({}, m_view.map(QPointF()) + distance, scale());
}

void GraphCanvas::bringIntoView(int box)
{
    const QRectF wanted = rectOf(box);
    const QRectF room = area().adjusted(8, 24, -8, -24);
    const QPointF shift(shiftInto({wanted.left(), wanted.right()}, {room.left(), room.right()}),
                        shiftInto({wanted.top(), wanted.bottom()}, {room.top(), room.bottom()}));
    // What was out of sight comes to the middle, with its neighbours around it.
    const bool isFar =
        !area().intersects(wanted) && wanted.height() < room.height() && wanted.width() < room.width();
    if (!area().contains(wanted))
        pan(isFar ? room.center() - wanted.center() : shift);
}

void GraphCanvas::zoom(const ZoomGesture& gesture)
{
    if (!m_drawing)
        return;
    if (gesture.kind == ZoomGesture::Kind::Reset) {
        const auto clicked = std::ranges::find(m_drawing->boxes, m_clickedItem, &Drawing::Box::item);
        if (clicked == m_drawing->boxes.end())
            fit();
        else if (!m_clickHasToggled)
            activate(int(clicked - m_drawing->boxes.begin()));
        return;
    }
    const QRectF target = gesture.target(area());
    const double factor = std::min(area().width() / std::max(target.width(), 1.0),
                                   area().height() / std::max(target.height(), 1.0));
    const QPointF pixel =
        gesture.kind == ZoomGesture::Kind::Box ? area().center() : gesture.position + gesture.distance;
    m_framing = Framing::Free;
    place(m_view.inverted().map(gesture.position), pixel,
          std::clamp(scale() * factor, std::min(fittingScale(), scale()), largestScale));
}

void GraphCanvas::click(QPointF position)
{
    const std::optional<int> box = boxAt(position);
    m_clickedItem = box ? std::optional(m_drawing->boxes[*box].item) : std::nullopt;
    m_clickHasToggled =
        box && m_drawing->itemOf(*box).isGroup()
        && position.x() < rectOf(*box).left() + (boxStyle::padding + boxStyle::toggleWidth) * scale();
    if (m_clickHasToggled)
        emit toggled(*box);
    else if (m_drawing)
        emit chosen(box);
}

void GraphCanvas::activate(int box)
{
    if (m_drawing->itemOf(box).isGroup())
        emit toggled(box);
    else
        emit activated(box);
}

void GraphCanvas::hover(std::optional<int> box)
{
    if (std::exchange(m_hovered, box) == box)
        return;
    emit hovered(box);
    update();
}

/// In the order in which the model runs, with a group before what it holds.
void GraphCanvas::chooseNeighbour(int direction)
{
    const std::optional<int> current = m_drawing->diagram.chosen;
    emit chosen(current ? std::clamp(*current + direction, 0, int(m_drawing->boxes.size()) - 1) : 0);
}

void GraphCanvas::keyPressEvent(QKeyEvent* event)
{
    if (!m_drawing)
        return event->ignore();
    const std::optional<int> box = m_drawing->diagram.chosen;
    const int key = event->key();
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
        chooseNeighbour(key == Qt::Key_Up ? -1 : 1);
    } else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
        pan({0, area().height() * (key == Qt::Key_PageUp ? 0.8 : -0.8)});
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom({ZoomGesture::Kind::Wheel,
              box ? rectOf(*box).center() : area().center(),
              {},
              key == Qt::Key_Minus ? 1.25 : 0.8});
    } else if (box && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        activate(*box);
    } else if (box && key == Qt::Key_Backspace && m_drawing->boxes[*box].frame >= 0) {
        emit toggled(m_drawing->boxes[*box].frame);
    } else if (box && key == Qt::Key_Escape) {
        emit chosen(std::nullopt);
    } else {
        event->ignore();
    }
}

} // namespace tensorscope
