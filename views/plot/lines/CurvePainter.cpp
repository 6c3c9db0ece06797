#include "views/plot/lines/CurvePainter.h"

#include "views/plot/lines/Clipping.h"
#include "views/plot/lines/Crowd.h"

#include <QPaintEngine>

namespace tensorscope {
namespace {

constexpr double markRadius = 3.5;

double inkOf(const std::vector<QPolygonF>& lines)
{
    double ink = 0;
    for (const QPolygonF& line : lines) {
        for (qsizetype index = 1; index < line.size(); ++index)
            ink += (line[index] - line[index - 1]).manhattanLength();
    }
    return ink;
}

} // namespace

void paintMark(QPainter& painter, Mark::Kind kind, QPointF centre, const QColor& color, const Theme& theme)
{
    constexpr double r = markRadius;
    const bool isFilled = kind == Mark::Kind::PositiveInf || kind == Mark::Kind::NegativeInf;
    painter.setPen(QPen(color, kind == Mark::Kind::Nan ? 1.7 : 1.2));
    painter.setBrush(isFilled ? color : theme.canvas);
    const auto triangle = [&](QPointF tip) {
        const QPointF side(tip.y(), tip.x());
        painter.drawPolygon(QPolygonF{centre + tip, centre - tip + side, centre - tip - side});
    };
    switch (kind) {
    case Mark::Kind::Nan:
        painter.drawLine(centre + QPointF(-r, -r), centre + QPointF(r, r));
        return painter.drawLine(centre + QPointF(-r, r), centre + QPointF(r, -r));
    case Mark::Kind::NotPositive:
        return painter.drawEllipse(centre, r, r);
    case Mark::Kind::PositiveInf:
    case Mark::Kind::Above:
        return triangle({0, -r});
    case Mark::Kind::NegativeInf:
    case Mark::Kind::Below:
        return triangle({0, r});
    case Mark::Kind::NotPositiveX:
        return triangle({-r, 0});
    }
}

Panel chartPanel(const ChartPicture& picture, bool withLabels)
{
    constexpr std::array formats{TickFormat::Steps, TickFormat::Seconds, TickFormat::Date,
                                 TickFormat::Number};
    const bool namesX = withLabels || picture.xKind == XKind::Tag;
    const bool namesY = withLabels || picture.right || picture.kind == SeriesKind::PrCurve;
    Panel panel{{picture.x, formats[std::size_t(picture.xKind)], namesX ? picture.xLabel : QString(), true},
                {picture.y, TickFormat::Number, namesY ? picture.yLabel : QString(), true}};
    if (picture.right)
        panel.right = {*picture.right, TickFormat::Number, picture.rightLabel};
    return panel;
}

PlotPaint linePaint(const Trace& trace, const ValueScale& x, const ValueScale& y)
{
    const auto picture = std::make_shared<ChartPicture>(ChartPicture{.x = x, .y = y});
    DrawnCurve& drawn = picture->curves.emplace_back();
    drawn.line = trace.path;
    drawn.marks = trace.marks;
    return [picture](QPainter& painter, const QRectF& area, const Theme& theme) {
        const bool isRaster = painter.paintEngine()->type() == QPaintEngine::Raster;
        CurvePainter(painter, area, *picture, theme,
                     isRaster ? CurvePainter::Medium::Image : CurvePainter::Medium::Vector)
            .paintAll();
    };
}

std::vector<LegendEntry> markLegend(const Trace& trace, const Theme& theme)
{
    std::vector<LegendEntry> legend;
    for (const auto& [kind, name] : {std::pair(Mark::Kind::Nan, "NaN"),
                                     {Mark::Kind::PositiveInf, "+Inf"},
                                     {Mark::Kind::NegativeInf, "−Inf"}}) {
        if (std::ranges::count(trace.marks, kind, &Mark::kind) > 0)
            legend.push_back({.label = name, .pen = penOf({}, theme), .mark = kind});
    }
    return legend;
}

QPen penOf(const ChartCurve& curve, const Theme& theme)
{
    constexpr std::array dashes{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
    // Dashes cannot be seen in a dense line, so the shade differs too.
    const QColor color = blend(theme.runColor(curve.color), theme.text, 0.3 * (curve.style % 3));
    return {color, 1.6, dashes[curve.style % dashes.size()], Qt::FlatCap, Qt::BevelJoin};
}

CurvePainter::CurvePainter(QPainter& painter, const QRectF& area, const ChartPicture& picture,
                           const Theme& theme, Medium medium)
    : m_painter(painter)
    , m_area(area)
    , m_picture(picture)
    , m_theme(theme)
    , m_medium(medium)
{
    painter.setRenderHint(QPainter::Antialiasing);
}

bool CurvePainter::isCrowd() const
{
    return m_picture.curves.size() > 200;
}

void CurvePainter::paintEach(Path DrawnCurve::*path, const std::function<QPen(const DrawnCurve&)>& penFor,
                             const Task& task)
{
    const bool hasHairlines = isCrowd() && m_medium == Medium::Screen;
    std::vector<CrowdLine> plain;
    std::vector<const DrawnCurve*> others;
    for (const DrawnCurve& drawn : m_picture.curves) {
        if ((drawn.*path).vertices.empty())
            continue;
        const QPen pen = penFor(drawn);
        const CrowdLine line{drawn.*path, m_picture.scaleOf(drawn), pen.color().rgb()};
        if (hasHairlines && pen.style() == Qt::SolidLine && line.isPlain(m_picture.x, m_area))
            plain.push_back(line);
        else
            others.push_back(&drawn);
    }
    paintCrowd(m_painter, m_area, m_picture.x, plain, task);

    if (hasHairlines && !others.empty()) {
        m_hairlines.emplace(m_area, m_painter.deviceTransform().m11());
        std::ranges::reverse(others);
    }
    for (const DrawnCurve* drawn :
         isCrowd() || others.size() < 2 ? std::vector<const DrawnCurve*>() : others) {
        if (!(drawn->*path).isCloud)
            m_greatestDensity = std::max(
                m_greatestDensity, inkOf(linesOf(drawn->*path, m_picture.scaleOf(*drawn))) / m_area.width());
    }
    for (const DrawnCurve* drawn : others) {
        task.throwIfStopped();
        paintPath(drawn->*path, m_picture.scaleOf(*drawn), penFor(*drawn), path == &DrawnCurve::line);
    }
    if (m_hairlines)
        m_hairlines->paint(m_painter);
    m_hairlines.reset();
    m_greatestDensity = 0;
}

void CurvePainter::paintAll(const Task& task)
{
    const auto faint = [this](double strength) {
        return [this, strength](const DrawnCurve& drawn) {
            return QPen(blend(m_theme.canvas, penOf(drawn, m_theme).color(), strength), 1);
        };
    };
    paintEach(&DrawnCurve::raw, faint(0.36), task);
    paintEach(&DrawnCurve::superseded, faint(0.42), task);
    for (const DrawnCurve& drawn : m_picture.curves) {
        task.throwIfStopped();
        paintBands(drawn);
    }
    const auto bold = [this](const DrawnCurve& drawn) {
        QPen pen = penOf(drawn, m_theme);
        if (m_picture.curves.size() > 24)
            pen.setWidthF(1);
        return pen;
    };
    paintEach(&DrawnCurve::line, bold, task);
    for (const DrawnCurve& drawn : m_picture.curves) {
        paintDropouts(drawn);
        paintMarks(drawn);
    }
}

void CurvePainter::paintHighlighted(const DrawnCurve& drawn)
{
    QPen pen = penOf(drawn, m_theme);
    pen.setWidthF(2.4);
    paintPath(drawn.line, m_picture.scaleOf(drawn), pen, true);
    paintMarks(drawn);
}

QPointF CurvePainter::placeOf(const DrawnCurve& curve, double x, double y) const
{
    const ValueScale& scale = m_picture.scaleOf(curve);
    if (scale.range().contains(y))
        return pointOf({x, y}, scale);
    const bool isAtTop = std::isnan(y) || y > scale.range().high;
    const double inset = markInset + (std::isfinite(y) ? 0 : curve.markOffset(Mark::Kind::Nan));
    return {pointOf({x, scale.range().low}, scale).x(),
            isAtTop ? m_area.top() + inset : m_area.bottom() - inset};
}

QPointF CurvePainter::pointOf(const Vertex& vertex, const ValueScale& y) const
{
    const auto bounded = [](double fraction) { return std::clamp(fraction, -1e12, 1e12); };
    const QPointF point(m_area.left() + bounded(m_picture.x.fractionOf(vertex.x)) * m_area.width(),
                        m_area.bottom() - bounded(y.fractionOf(vertex.y)) * m_area.height());
    // Further digits would only lengthen the file.
    return m_medium == Medium::Vector ? QPointF(std::round(point.x() * 10), std::round(point.y() * 10)) / 10
                                      : point;
}

std::vector<QPolygonF> CurvePainter::linesOf(const Path& path, const ValueScale& y) const
{
    std::vector<QPolygonF> lines;
    QPolygonF line;
    line.reserve(std::ssize(path.vertices));
    for (const Vertex& vertex : path.vertices) {
        if (vertex.startsLine) {
            appendClippedLine(lines, line, m_area);
            line.clear();
        }
        line << pointOf(vertex, y);
    }
    appendClippedLine(lines, line, m_area);
    return lines;
}

void CurvePainter::paintPath(const Path& path, const ValueScale& y, QPen pen, bool mayHaveDots)
{
    constexpr double pixelsForEachDot = 18;
    if (path.vertices.empty())
        return;
    const std::vector<QPolygonF> lines = linesOf(path, y);
    if (path.isCloud)
        pen = QPen(pen.color(), m_area.width() / std::min(m_area.width() / 2, 500.0), Qt::SolidLine,
                   Qt::SquareCap);
    stroke(lines, pen);
    if (path.isCloud)
        return;

    // A point with no neighbours would be invisible, and where points are few, people want to see which they
    // are.
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(pen.color());
    const auto isInner = [inner = m_area.adjusted(0.2, 0.2, -0.2, -0.2)](QPointF point) {
        return inner.contains(point);
    };
    for (const QPolygonF& line : lines) {
        const QRectF bounds = line.boundingRect();
        if (bounds.width() < 2 && bounds.height() < 2 && (line.size() == 1 || isInner(line.front())))
            m_painter.drawEllipse(bounds.center(), mayHaveDots ? 2.8 : 2, mayHaveDots ? 2.8 : 2);
    }
    if (!mayHaveDots || m_picture.curves.size() > 24
        || double(path.vertices.size()) * pixelsForEachDot > m_area.width())
        return;
    for (const Vertex& vertex : path.vertices) {
        if (const QPointF point = pointOf(vertex, y); m_area.contains(point))
            m_painter.drawEllipse(point, 2.2, 2.2);
    }
}

void CurvePainter::stroke(const std::vector<QPolygonF>& lines, QPen pen)
{
    // How many times over the line could cross the plot.
    const double density = inkOf(lines) / m_area.width();
    const bool isDense = density > 7;
    const bool isCloud = pen.capStyle() == Qt::SquareCap && pen.widthF() > 1;
    if (std::max(density, m_greatestDensity) > 7 && !isCloud)
        pen = QPen(pen.color(), 1, isDense ? Qt::SolidLine : pen.style(), Qt::FlatCap, Qt::BevelJoin);

    const bool isHeavy = density > 30 || isCrowd();
    const bool isScaled = m_painter.deviceTransform().m11() > 1.2;
    // In an exported picture, a crowd of wider lines would take minutes.
    const bool wantsHairline = m_medium == Medium::Screen ? isHeavy || m_greatestDensity > 30 || !isScaled
                                                          : m_medium == Medium::Image && isCrowd();
    const bool isHairline = wantsHairline && !isCloud && pen.widthF() == 1;
    if (isHairline && m_hairlines && pen.style() == Qt::SolidLine) {
        for (const QPolygonF& line : lines)
            m_hairlines->drawUnder(line, pen.color().rgb());
        return;
    }
    if (isHairline)
        pen.setWidth(0);
    m_painter.setRenderHint(QPainter::Antialiasing, !(isHairline && isHeavy && m_medium == Medium::Screen));
    m_painter.setPen(pen);
    for (const QPolygonF& line : lines) {
        if (isHairline || !isDense || m_medium == Medium::Vector) {
            m_painter.drawPolyline(line);
            continue;
        }
        // The outline of a wide line that crosses itself often takes very long to fill in one piece.
        for (qsizetype index = 1; index < line.size(); ++index)
            m_painter.drawLine(line[index - 1], line[index]);
    }
    m_painter.setRenderHint(QPainter::Antialiasing);
}

void CurvePainter::paintBands(const DrawnCurve& drawn)
{
    const ValueScale& y = m_picture.scaleOf(drawn);
    const QColor color = penOf(drawn, m_theme).color();
    for (const DrawnCurve::Band& band : drawn.bands) {
        QPolygonF outline;
        for (const Vertex& vertex : band.high.vertices)
            outline << pointOf(vertex, y);
        for (std::size_t left = band.low.vertices.size(); left > 0; --left)
            outline << pointOf(band.low.vertices[left - 1], y);
        const QColor fill = withAlpha(color, drawn.bands.size() > 1 ? 0.15 : 0.2);
        // A band of a single step has no area.
        const bool isOneStep = band.high.vertices.size() == 1;
        m_painter.setPen(isOneStep ? QPen(fill, 12, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin)
                                   : QPen(Qt::NoPen));
        m_painter.setBrush(fill);
        m_painter.drawPolygon(clippedPolygon(std::move(outline), m_area));
    }
}

void CurvePainter::paintDropouts(const DrawnCurve& drawn)
{
    constexpr double overhang = 4;
    constexpr std::size_t mostLabels = 24;
    for (const DrawnCurve::Dropout& dropout : drawn.dropouts) {
        const QPointF top = pointOf({dropout.x, dropout.band.high}, m_picture.scaleOf(drawn));
        const QPointF foot = pointOf({dropout.x, dropout.band.low}, m_picture.scaleOf(drawn));
        const Interval rows{std::max(top.y() - overhang, m_area.top()),
                            std::min(foot.y() + overhang, m_area.bottom())};
        if (rows.isEmpty())
            continue;
        m_painter.setPen(QPen(penOf(drawn, m_theme).color(), 1.2));
        m_painter.drawLine(QPointF(top.x(), rows.low), QPointF(top.x(), rows.high));
        if (m_dropoutLabels.size() == mostLabels)
            continue;

        const QString text = QString("n=%1").arg(dropout.runsLeft);
        m_painter.setFont(figureFont(10));
        QRectF label(top.x() + 2, std::max(rows.low - 8, m_area.top()),
                     m_painter.fontMetrics().horizontalAdvance(text) + 2, 12);
        if (label.right() > m_area.right())
            label.moveRight(top.x() - 1);
        if (std::ranges::none_of(m_dropoutLabels,
                                 [&](const QRectF& other) { return other.intersects(label); }))
            m_painter.drawText(m_dropoutLabels.emplace_back(label), Qt::AlignCenter, text);
    }
}

void CurvePainter::paintMarks(const DrawnCurve& drawn)
{
    constexpr double spacing = 2 * markRadius + 2;
    const QColor color = penOf(drawn, m_theme).color();
    for (const Mark& mark : drawn.marks) {
        const double offset = drawn.markOffset(mark.kind);
        const double edge =
            mark.isAtTop() ? m_area.top() + markInset + offset : m_area.bottom() - markInset - offset;
        const bool isAtLeft = mark.kind == Mark::Kind::NotPositiveX;
        const QPointF centre =
            isAtLeft
                ? QPointF(m_area.left() + markInset, placeOf(drawn, m_picture.x.range().low, mark.place).y())
                : QPointF(placeOf(drawn, mark.place, m_picture.scaleOf(drawn).range().low).x(), edge);
        if (m_marked.emplace(mark.kind, int(offset), int((isAtLeft ? centre.y() : centre.x()) / spacing))
                .second)
            paintMark(m_painter, mark.kind, centre, color, m_theme);
    }
}

QImage renderCurves(const ChartPicture& picture, QSizeF area, double pixelRatio, const Theme& theme,
                    const Task& task)
{
    QImage image((area * pixelRatio).toSize().expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(pixelRatio);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    CurvePainter(painter, {QPointF(), area}, picture, theme, CurvePainter::Medium::Screen).paintAll(task);
    return image;
}

} // namespace tensorscope
