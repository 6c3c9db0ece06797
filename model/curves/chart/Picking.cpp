#include "model/curves/chart/Picking.h"

namespace tensorscope {
namespace {

constexpr double nowhere = std::numeric_limits<double>::infinity();

struct PixelFrame {
    const ValueScale& x;
    const ValueScale& y;
    QSizeF area;

    double across(double value) const { return x.fractionOf(value) * area.width(); }
    /// What has no place on the axis is where its mark is.
    double down(double value) const
    {
        if (y.canPlace(value))
            return (1 - y.fractionOf(value)) * area.height();
        return std::isnan(value) || value > 0 ? 0 : area.height();
    }
    QPointF of(const Vertex& vertex) const { return {across(vertex.x), down(vertex.y)}; }
};

double distanceToSegment(QPointF point, QPointF from, QPointF to)
{
    const QPointF along = to - from;
    const double length = QPointF::dotProduct(along, along);
    const double way =
        length > 0 ? std::clamp(QPointF::dotProduct(point - from, along) / length, 0.0, 1.0) : 0;
    const QPointF gap = point - from - along * way;
    return std::sqrt(QPointF::dotProduct(gap, gap));
}

double distanceToPath(const Path& path, const PixelFrame& frame, QPointF pointer)
{
    constexpr double window = 6;
    auto first = path.vertices.begin();
    auto last = path.vertices.end();
    if (path.isAscending) {
        const auto xAt = [&](double offset) {
            return frame.x.valueAt((pointer.x() + offset) / frame.area.width());
        };
        first = std::ranges::lower_bound(path.vertices, xAt(-window), {}, &Vertex::x);
        last = std::ranges::upper_bound(path.vertices, xAt(window), {}, &Vertex::x);
        first -= first != path.vertices.begin() ? 1 : 0;
        last += last != path.vertices.end() ? 1 : 0;
    }
    double nearest = nowhere;
    QPointF previous;
    for (auto vertex = first; vertex != last; ++vertex) {
        const QPointF place = frame.of(*vertex);
        const QPointF from = vertex == first || vertex->startsLine ? place : previous;
        nearest = std::min(nearest, distanceToSegment(pointer, from, place));
        previous = place;
    }
    return nearest;
}

double distanceToCurve(const DrawnCurve& drawn, const PixelFrame& frame, QPointF pointer)
{
    // A faint line gives way to a bold one that is about as near.
    constexpr double faintHandicap = 8;
    double nearest = std::min({distanceToPath(drawn.line, frame, pointer),
                               distanceToPath(drawn.raw, frame, pointer) + faintHandicap,
                               distanceToPath(drawn.superseded, frame, pointer) + faintHandicap});
    for (const Mark& mark : drawn.marks) {
        if (mark.kind == Mark::Kind::NotPositiveX)
            continue;
        const double inset = markInset + drawn.markOffset(mark.kind);
        const QPointF place(frame.across(mark.place), mark.isAtTop() ? inset : frame.area.height() - inset);
        nearest = std::min(nearest, distanceToSegment(pointer, place, place));
    }
    return nearest;
}

/// Branch and bound over the pyramids: a stretch is opened only if its box could hold a nearer point.
class PointSearch {
public:
    PointSearch(const Curve& curve, const PixelFrame& frame, QPointF pointer)
        : m_curve(curve)
        , m_frame(frame)
        , m_pointer(pointer)
    {
    }

    std::optional<std::size_t> nearest()
    {
        const Segment whole{0, m_curve.x.size()};
        search(whole, distanceTo(whole));
        return m_best;
    }

private:
    /// Height counts for less, as people point at a step more than at a value.
    static constexpr double heightWeight = 0.15;
    /// Bounds the time taken by points that lie all over the chart, whose boxes tell nothing.
    static constexpr int mostOpened = 5000;

    static double gap(double place, double from, double to)
    {
        return std::max({std::min(from, to) - place, place - std::max(from, to), 0.0});
    }

    double distanceTo(Segment segment) const
    {
        const Interval across = placeable(m_curve.x.extent(segment), m_frame.x.isLog());
        if (across.isEmpty())
            return nowhere;
        const auto heightGap = [&](double low, double high) {
            const auto inView = [&](double value) {
                return std::clamp(m_frame.down(value), 0.0, m_frame.area.height());
            };
            return gap(m_pointer.y(), inView(low), inView(high));
        };
        const Extent up = m_curve.values.extent(segment);
        double vertical = up.finite.isEmpty() ? nowhere : heightGap(up.finite.low, up.finite.high);
        if (up.hasNan || up.hasPositiveInf)
            vertical = std::min(vertical, heightGap(nowhere, nowhere));
        if (up.hasNegativeInf)
            vertical = std::min(vertical, heightGap(-nowhere, -nowhere));
        const double horizontal = gap(m_pointer.x(), m_frame.across(across.low), m_frame.across(across.high));
        return std::hypot(horizontal, vertical * heightWeight);
    }

    void search(Segment segment, double distance)
    {
        if (!(distance < m_bestDistance) || (++m_opened > mostOpened && m_best))
            return;
        if (segment.last - segment.first == 1) {
            m_best = segment.first;
            m_bestDistance = distance;
            return;
        }
        auto [near, far] = halvesOf(segment);
        double toNear = distanceTo(near);
        double toFar = distanceTo(far);
        if (toFar <= toNear) {
            std::swap(near, far);
            std::swap(toNear, toFar);
        }
        search(near, toNear);
        search(far, toFar);
    }

    const Curve& m_curve;
    const PixelFrame& m_frame;
    QPointF m_pointer;
    std::optional<std::size_t> m_best;
    double m_bestDistance = nowhere;
    int m_opened = 0;
};

} // namespace

std::optional<Pick> pickAt(const ChartPicture& picture, QSizeF area, QPointF pointer)
{
    const DrawnCurve* nearest = nullptr;
    double nearestDistance = nowhere;
    for (const DrawnCurve& drawn : picture.curves) {
        const double distance = distanceToCurve(drawn, {picture.x, picture.scaleOf(drawn), area}, pointer);
        if (distance < nearestDistance) {
            nearest = &drawn;
            nearestDistance = distance;
        }
    }
    if (!nearest)
        return std::nullopt;
    const PixelFrame frame{picture.x, picture.scaleOf(*nearest), area};
    const auto position = PointSearch(*nearest->curve, frame, pointer).nearest();
    if (!position)
        return std::nullopt;
    return Pick{std::size_t(nearest - picture.curves.data()), *position};
}

} // namespace tensorscope
