#include "views/projection/ScatterPane.h"

#include "views/common/Widgets.h"

namespace tensorscope {

ScatterPane::ScatterPane(Activity& activity)
    : m_dotFeed(activity, tr("Drawing the points"), FeedPace::AfterDelivery)
{
    setAccessibleName(tr("Points"));
    onOutdated = [this] { redraw(); };
    connect(m_gestures, &PlotGestures::zoomed, this, &ScatterPane::zoom);
}

void ScatterPane::display(PointPicturePointer picture, std::optional<Interval> x, std::optional<Interval> y)
{
    m_picture = std::move(picture);
    m_x = x;
    m_y = y;
    redraw();
}

void ScatterPane::redraw()
{
    if (!m_picture)
        return;
    m_scatter.emplace(m_picture, m_picture->frame, size(), m_x, m_y);
    const double ratio = devicePixelRatioF();
    const auto draw = [scatter = *m_scatter, ratio](const Task& task) {
        return std::make_shared<const ScatterDots>(scatter.dots(ratio, false, task));
    };
    // The last picture stays until the next is there, so that axes and legend always belong to the points.
    const auto show = [this, drawn = *m_scatter](const Result<std::shared_ptr<const ScatterDots>>& dots) {
        if (dots)
            setFigure(drawn.figure(*dots));
        else
            setFigure({}, sentence(dots.error()));
    };
    m_dotFeed.want({m_picture, m_x, m_y, size(), ratio}, draw, show);
}

void ScatterPane::zoom(const ZoomGesture& gesture)
{
    if (!m_scatter || gesture.kind == ZoomGesture::Kind::Reset)
        return emit zoomAsked({}, {});
    const QRectF window = m_scatter->window();
    const QRectF area = m_scatter->area();
    const QRectF target = gesture.target(area);
    const double unit = window.width() / area.width();
    const double fine = unit * std::min(1.0, target.width() / area.width()) / 100;
    const auto range = [&](double low, double length) {
        return Interval{nerf::roundedTo(low, fine), nerf::roundedTo(low + length * unit, fine)};
    };
    if (target.isEmpty())
        return;
    // At once, as the next gesture may come before the owner answers.
    display(m_picture, range(window.left() + (target.left() - area.left()) * unit, target.width()),
            range(window.top() + (area.bottom() - target.bottom()) * unit, target.height()));
    emit zoomAsked(m_x, m_y);
}

} // namespace tensorscope
