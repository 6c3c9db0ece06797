#include "views/pages/curves/sweep/ParallelAxes.h"

#include "model/core/Numbers.h"
#include "views/common/Elision.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

constexpr double nameLineHeight = 13;
constexpr double nameGap = 5;

/// A name may be broken after a separator.
QStringList piecesOfName(const QString& name)
{
    static const QRegularExpression afterSeparator("(?<=[ _/.:-])(?![ _/.:-])");
    return name.simplified().split(afterSeparator, Qt::SkipEmptyParts);
}

QStringList brokenName(const QString& name, const QFontMetricsF& metrics, double width)
{
    const auto fits = [&](const QString& text) { return metrics.horizontalAdvance(text.trimmed()) <= width; };
    QStringList lines{QString()};
    for (const QString& piece : piecesOfName(name)) {
        if (!lines.back().isEmpty() && !fits(lines.back() + piece))
            lines << QString();
        for (const QChar character : piece) {
            if (!lines.back().isEmpty() && !character.isLowSurrogate() && !fits(lines.back() + character))
                lines << QString();
            lines.back() += character;
        }
    }
    return lines;
}

} // namespace

Ticks sweepTicks(const SweepAxis& axis, double length, Qt::Orientation direction)
{
    Ticks ticks = axis.categories;
    if (!axis.scale)
        return ticks;
    // Levels that would overprint give way to round values.
    const double leastGap = direction == Qt::Vertical ? 13 : 30;
    const auto areClose = [&](double low, double high) {
        return (axis.placeOf(high) - axis.placeOf(low)) * length < leastGap;
    };
    if (!axis.levels.empty() && std::ranges::adjacent_find(axis.levels, areClose) == axis.levels.end()) {
        for (const double level : axis.levels)
            ticks[axis.placeOf(level)] =
                level == std::round(level) && std::abs(level) < 1e6 ? exactText(level) : roundedText(level);
        return ticks;
    }
    for (const auto& [value, label] :
         axisTicks(*axis.scale, TickFormat::Number, length * axis.span.size(), direction))
        ticks[axis.placeOf(value)] = label;
    return ticks;
}

ParallelAxes::ParallelAxes(const SweepChart& chart, const QRectF& area)
    : m_chart(chart)
    , m_area(area)
    , m_font(figureFont(pitch() < 64 ? 10 : 11))
{
    const QFontMetricsF metrics(m_font);
    for (const SweepAxis& axis : chart.axes) {
        for (const QString& piece : piecesOfName(axis.name))
            m_isStaggered |= metrics.horizontalAdvance(piece.trimmed()) > pitch() - nameGap;
    }
    std::array<double, 2> heights{};
    for (std::size_t axis = 0; axis < chart.axes.size(); ++axis) {
        const bool isAtEnd = axis == 0 || axis + 1 == chart.axes.size();
        const double pitches = !m_isStaggered ? 1 : isAtEnd ? 1.5 : 2;
        const QStringList& lines =
            m_names.emplace_back(brokenName(chart.axes[axis].name, metrics, pitches * pitch() - nameGap));
        double& height = heights[isNamedBelow(axis) ? 1 : 0];
        height = std::max(height, double(lines.size()) * nameLineHeight + 4);
    }
    m_lines = area.adjusted(0, heights[0], 0, -heights[1]);
    m_lines.setHeight(std::max(m_lines.height(), 1.0));
}

QPointF ParallelAxes::pointOf(std::size_t axis, double place) const
{
    return {std::floor(m_area.left() + (double(axis) + 0.5) * pitch()) + 0.5,
            m_lines.bottom() - place * m_lines.height()};
}

QPolygonF ParallelAxes::lineOf(std::size_t run) const
{
    QPolygonF line;
    line.reserve(std::ssize(m_chart.axes));
    for (std::size_t axis = 0; axis < m_chart.axes.size(); ++axis)
        line << pointOf(axis, m_chart.axes[axis].places[run]);
    return line;
}

std::size_t ParallelAxes::axisNear(double x) const
{
    return std::size_t(std::clamp((x - m_area.left()) / pitch(), 0.0, double(m_chart.axes.size() - 1)));
}

QRectF ParallelAxes::boxAround(std::size_t axis, double top, QSizeF size) const
{
    const double left = std::min(pointOf(axis, 0).x() - size.width() / 2, m_area.right() - size.width());
    return {QPointF(std::max(left, m_area.left()), top), size};
}

void ParallelAxes::paint(QPainter& painter, const Theme& theme) const
{
    const QFontMetricsF metrics(m_font);
    for (std::size_t axis = 0; axis < m_chart.axes.size(); ++axis) {
        painter.setPen(QPen(theme.mutedText, 1));
        painter.drawLine(pointOf(axis, 0), pointOf(axis, 1));
        paintTicks(painter, axis, theme);

        painter.setFont(m_font);
        painter.setPen(theme.text);
        double top = isNamedBelow(axis) ? m_lines.bottom() + 4
                                        : m_lines.top() - 4 - double(m_names[axis].size()) * nameLineHeight;
        for (const QString& line : m_names[axis]) {
            const QRectF box =
                boxAround(axis, top, {metrics.horizontalAdvance(line.trimmed()), nameLineHeight});
            painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, line.trimmed());
            top += nameLineHeight;
        }
    }
}

void ParallelAxes::paintTicks(QPainter& painter, std::size_t axis, const Theme& theme) const
{
    constexpr double height = 12;
    const QFont font = figureFont(10);
    const Ticks ticks = sweepTicks(m_chart.axes[axis], m_lines.height(), Qt::Vertical);
    QStringList labels;
    for (const auto& [place, label] : ticks)
        labels << label.simplified();
    const NameSet names(labels);

    painter.setFont(font);
    double free = m_area.bottom() + height;
    for (const auto& [place, label] : ticks) {
        const QPointF point = pointOf(axis, place);
        if (point.y() + height / 2 > free)
            continue;
        free = point.y() - height / 2;
        // Beside the axis where there is room, so that the lines can be seen to meet it.
        const QString text = elidedAmong(names, label.simplified(), font, pitch() - nameGap - 4);
        QRectF box = boxAround(axis, free, {QFontMetricsF(font).horizontalAdvance(text) + 4, height});
        if (box.width() + 4 < pitch() / 2)
            box.moveRight(point.x() - 4);
        painter.setPen(QPen(theme.mutedText, 1));
        painter.drawLine(point - QPointF(3, 0), point);
        painter.fillRect(box, withAlpha(theme.canvas, 0.85));
        painter.setPen(theme.text);
        painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text);
    }
}

} // namespace tensorscope
