#include "model/curves/chart/Trace.h"

#include <array>

namespace tensorscope {
namespace {

/// Stretches up to this long are quicker read point by point than through the pyramids.
constexpr std::size_t shortStretch = 128;
/// A line with more vertices than this for each column becomes a cloud.
constexpr std::size_t tangledVertices = 40;
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

template <class Visit>
void forEachPoint(const ColumnChain& x, const ColumnChain& y, Segment segment, const Task& task, Visit visit)
{
    std::array<double, shortStretch> xs;
    std::array<double, shortStretch> ys;
    for (std::size_t first = segment.first; first < segment.last; first += shortStretch) {
        task.throwIfStopped();
        const std::size_t count = std::min(shortStretch, segment.last - first);
        x.copy({first, first + count}, xs.data());
        y.copy({first, first + count}, ys.data());
        for (std::size_t index = 0; index < count; ++index)
            visit(xs[index], ys[index]);
    }
}

/// Takes points in file order, and keeps up to four for each visit to a column. All that lies to the left of
/// the view counts as one column, as does all to the right.
class PathBuilder {
public:
    explicit PathBuilder(const TraceRequest& request)
        : m_request(request)
    {
    }

    void add(double x, double y)
    {
        if (!(x >= m_column.low && x < m_column.high)) {
            endColumn();
            m_column = columnAround(x);
            m_first = m_lowest = m_highest = {x, y, m_hasGap};
        } else if (y < m_lowest.y) {
            m_lowest = {x, y};
            m_isLowestLater = true;
        } else if (y > m_highest.y) {
            m_highest = {x, y};
            m_isLowestLater = false;
        }
        m_last = {x, y};
        m_hasGap = false;
    }

    /// For a line with so few points that none need go: they are kept without finding their columns.
    void addAsItIs(double x, double y)
    {
        endColumn();
        if (m_hasGap || m_path.vertices.empty() || m_path.vertices.back().x >= x)
            return keep({x, y, std::exchange(m_hasGap, false)});
        // In place: copying a vertex that has just been written stalls the processor.
        Vertex& vertex = m_path.vertices.emplace_back();
        vertex.x = x;
        vertex.y = y;
    }

    void reserve(std::size_t count) { m_path.vertices.reserve(count); }

    /// A gap within one column is too narrow to show, and is closed again.
    void addGap() { m_hasGap = true; }

    void endLine()
    {
        endColumn();
        addGap();
    }

    std::size_t size() const { return m_path.vertices.size(); }

    Path finish()
    {
        endColumn();
        return std::move(m_path);
    }

private:
    Interval columnAround(double x) const
    {
        constexpr double far = std::numeric_limits<double>::infinity();
        const ValueScale& scale = m_request.x;
        if (x < scale.range().low)
            return {-far, scale.range().low};
        if (x > scale.range().high)
            return {std::nextafter(scale.range().high, far), far};
        const double columns = m_request.columns;
        const double column = std::floor(scale.fractionOf(x) * columns);
        return {scale.valueAt(column / columns),
                std::min(scale.valueAt((column + 1) / columns), scale.range().high)};
    }

    void keep(const Vertex& vertex)
    {
        if (!m_path.vertices.empty()) {
            const Vertex& previous = m_path.vertices.back();
            if (previous.x == vertex.x && previous.y == vertex.y)
                return;
            m_path.isAscending &= previous.x <= vertex.x;
        }
        m_path.lineCount += std::size_t(vertex.startsLine);
        m_path.vertices.push_back(vertex);
    }

    void endColumn()
    {
        if (std::isnan(m_column.low))
            return;
        const bool isInView = std::isfinite(m_column.size());
        m_column = {notANumber, notANumber};
        if (isInView && m_request.keep != TraceRequest::Keep::Line) {
            keep(m_request.keep == TraceRequest::Keep::Lowest ? m_lowest : m_highest);
            return;
        }
        keep(m_first);
        if (isInView) {
            keep(m_isLowestLater ? m_highest : m_lowest);
            keep(m_isLowestLater ? m_lowest : m_highest);
        }
        keep(m_last);
    }

    const TraceRequest& m_request;
    Path m_path;
    Interval m_column{notANumber, notANumber};
    Vertex m_first{};
    Vertex m_lowest{};
    Vertex m_highest{};
    Vertex m_last{};
    bool m_isLowestLater = false;
    bool m_hasGap = true;
};

class Tracer {
public:
    Tracer(const ColumnChain& x, const ColumnChain& y, const TraceRequest& request, const Task& task)
        : m_x(x)
        , m_y(y)
        , m_request(request)
        , m_task(task)
        , m_builder(request)
    {
    }

    Trace trace(std::span<const Segment> pieces)
    {
        constexpr std::size_t keptOfColumn = 4;
        m_isSparse = m_request.keep == TraceRequest::Keep::Line
                  && m_x.size() <= keptOfColumn * std::size_t(m_request.columns);
        if (m_isSparse && pieces.size() == 1)
            m_builder.reserve(pieces.front().last - pieces.front().first);
        for (const Segment& piece : pieces) {
            if (!m_request.joinsPieces)
                m_builder.endLine();
            follow(piece);
        }
        m_trace.path = isTangled() ? cloudOf(pieces) : m_builder.finish();
        return std::move(m_trace);
    }

private:
    bool isTangled() const
    {
        return m_request.keep == TraceRequest::Keep::Line
            && m_builder.size() > tangledVertices * std::size_t(m_request.columns);
    }

    /// Halves the stretch until it is out of view, no wider than a column, or short.
    void follow(Segment segment)
    {
        if (isTangled())
            return;
        if (m_isSparse) {
            const Interval view = m_request.x.range();
            const double floor = m_request.isLogY ? 0 : -std::numeric_limits<double>::infinity();
            return forEachPoint(m_x, m_y, segment, m_task, [&](double x, double y) {
                if (view.contains(x) && y > floor && std::isfinite(y))
                    m_builder.addAsItIs(x, y);
                else
                    addPoint(x, y);
            });
        }
        if (segment.last - segment.first <= shortStretch) {
            forEachPoint(m_x, m_y, segment, m_task, [this](double x, double y) { addPoint(x, y); });
            return;
        }
        m_task.throwIfStopped();
        const ValueScale& scale = m_request.x;
        const Extent across = m_x.extent(segment);
        if (across.finite.isEmpty()) {
            addPoint(notANumber, 0);
            return;
        }
        if (!across.hasNan && !across.hasPositiveInf && !across.hasNegativeInf
            && scale.canPlace(across.finite.low)) {
            if (across.finite.high < scale.range().low || across.finite.low > scale.range().high) {
                addPointAt(segment.first);
                addPointAt(segment.last - 1);
                return;
            }
            const double from = scale.fractionOf(across.finite.low);
            const double to = scale.fractionOf(across.finite.high);
            if (from >= 0 && to <= 1 && (to - from) * m_request.columns <= 1) {
                addNarrow(segment, across.finite.centre());
                return;
            }
        }
        const auto [front, back] = halvesOf(segment);
        follow(front);
        follow(back);
    }

    void addNarrow(Segment segment, double x)
    {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        const Extent extent = m_y.extent(segment);
        const Interval drawable = placeable(extent, m_request.isLogY);
        const double first = m_y.at(segment.first);
        const double last = m_y.at(segment.last - 1);

        addPoint(x, first);
        if (extent.hasNan)
            markValue(x, notANumber);
        if (extent.hasPositiveInf)
            markValue(x, infinity);
        if (extent.hasNegativeInf)
            markValue(x, -infinity);
        if (m_request.isLogY && extent.finite.low <= 0)
            markValue(x, 0);
        if (!drawable.isEmpty()) {
            m_builder.add(x, first < last ? drawable.low : drawable.high);
            m_builder.add(x, first < last ? drawable.high : drawable.low);
        }
        addPoint(x, last);
    }

    void addPointAt(std::size_t position) { addPoint(m_x.at(position), m_y.at(position)); }

    void addPoint(double x, double y)
    {
        if (placeOrMark(x, y))
            m_builder.add(x, y);
        else
            m_builder.addGap();
    }

    /// Whether the point has a place. If not, the trace says so.
    bool placeOrMark(double x, double y)
    {
        const bool hasY = std::isfinite(y) && (!m_request.isLogY || y > 0);
        if (m_request.x.canPlace(x)) {
            if (!hasY)
                markValue(x, y);
            return hasY;
        }
        if (!std::isfinite(x))
            m_trace.hasUnplaced = true;
        else if (isFirstMark(Mark::Kind::NotPositiveX, 0))
            m_trace.marks.push_back({Mark::Kind::NotPositiveX, y});
        return false;
    }

    void markValue(double x, double y)
    {
        if (!m_request.x.range().contains(x))
            return;
        Mark::Kind kind = Mark::Kind::NotPositive;
        if (std::isnan(y))
            kind = Mark::Kind::Nan;
        else if (std::isinf(y))
            kind = y > 0 ? Mark::Kind::PositiveInf : Mark::Kind::NegativeInf;
        if (isFirstMark(kind, std::size_t(m_request.x.fractionOf(x) * m_request.columns)))
            m_trace.marks.push_back({kind, x});
    }

    bool isFirstMark(Mark::Kind kind, std::size_t column)
    {
        m_markedKinds.resize(m_request.columns + 1);
        const unsigned bit = 1U << unsigned(kind);
        return (std::exchange(m_markedKinds[column], m_markedKinds[column] | bit) & bit) == 0;
    }

    /// Looks at every point, and gives a vertical stroke for each run of grid cells that hold one.
    Path cloudOf(std::span<const Segment> pieces)
    {
        const std::size_t columns = std::clamp(m_request.columns / 2, 1, 500);
        const std::size_t rows = 250;
        const ValueScale& across = m_request.x;
        const ValueScale up = m_request.y ? ValueScale(*m_request.y, logIf(m_request.isLogY))
                                          : ValueScale::around(placeable(m_y.extent(), m_request.isLogY),
                                                               m_request.isLogY, 1e-9);

        std::vector<bool> isTaken(columns * rows);
        const auto cellOf = [](double fraction, std::size_t count) {
            return std::min(std::size_t(fraction * double(count)), count - 1);
        };
        for (const Segment& piece : pieces) {
            forEachPoint(m_x, m_y, piece, m_task, [&](double x, double y) {
                if (placeOrMark(x, y) && across.range().contains(x) && up.range().contains(y))
                    isTaken[cellOf(across.fractionOf(x), columns) * rows + cellOf(up.fractionOf(y), rows)] =
                        true;
            });
        }

        Path cloud{.isCloud = true};
        for (std::size_t cell = 0; cell < isTaken.size(); ++cell) {
            if (!isTaken[cell])
                continue;
            const std::size_t column = cell / rows;
            const std::size_t row = cell % rows;
            const double x = across.valueAt((double(column) + 0.5) / double(columns));
            if (row == 0 || !isTaken[cell - 1])
                cloud.vertices.push_back({x, up.valueAt(double(row) / rows), true});
            if (row == rows - 1 || !isTaken[cell + 1])
                cloud.vertices.push_back({x, up.valueAt(double(row + 1) / rows)});
        }
        return cloud;
    }

    const ColumnChain& m_x;
    const ColumnChain& m_y;
    const TraceRequest& m_request;
    const Task& m_task;
    PathBuilder m_builder;
    bool m_isSparse = false;
    Trace m_trace;
    std::vector<unsigned> m_markedKinds;
};

} // namespace

Trace traceOf(const ColumnChain& x, const ColumnChain& y, std::span<const Segment> pieces,
              const TraceRequest& request, const Task& task)
{
    return Tracer(x, y, request, task).trace(pieces);
}

} // namespace tensorscope
