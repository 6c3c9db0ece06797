#include "views/plot/FigureParts.h"

#include "model/core/Text.h"

#include <QPaintEngine>

#include <cmath>
#include <optional>

namespace tensorscope {
namespace {

constexpr double tickLength = 4;
constexpr double labelHeight = 15;
constexpr double specialKeyHeight = 17;
constexpr int titleGap = 10;
constexpr int unclipped = Qt::TextDontClip | Qt::TextSingleLine;

QFont titleFont()
{
    return figureFont(13, QFont::DemiBold);
}

QFont noteFont()
{
    return figureFont(12);
}

int noteWidth(const QString& note)
{
    return QFontMetrics(noteFont()).horizontalAdvance(note) + 1;
}

struct PlacedTick {
    double fraction;
    QString label;
};

std::vector<PlacedTick> placeTicks(const Axis& axis, int count)
{
    const double shift = axis.countsCells ? 0.5 : 0;
    const Interval range{std::min(axis.ends.low, axis.ends.high) - shift,
                         std::max(axis.ends.low, axis.ends.high) - shift};
    const std::vector<double> values = roundTicks(range, count, axis.countsCells ? 1 : 0);
    const QStringList labels = tickLabels(values);
    std::vector<PlacedTick> ticks;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const QString label =
            axis.countsCells ? QString::number(qint64(values[index])) : labels[qsizetype(index)];
        ticks.push_back({axis.ends.fractionOf(values[index] + shift), label});
    }
    return ticks;
}

/// Draws the keys upwards from the foot of `area`, and gives the height that they took.
double paintSpecialKeys(QPainter& painter, const QRectF& area, SpecialValues special)
{
    double top = area.bottom();
    for (const auto& [color, name] : special.keys()) {
        top -= specialKeyHeight;
        painter.fillRect(QRectF(area.left(), top + 5, 12, 12), QColor(color));
        painter.drawText(QRectF(area.left() + 18, top + 5, 40, 12), Qt::AlignVCenter | unclipped, name);
    }
    return top < area.bottom() ? area.bottom() - top + 6 : 0;
}

} // namespace

std::vector<std::pair<QRgb, QString>> SpecialValues::keys() const
{
    std::vector<std::pair<QRgb, QString>> present;
    if (negativeInf)
        present.emplace_back(ColorScale::negativeInfColor, QStringLiteral("−Inf"));
    if (positiveInf)
        present.emplace_back(ColorScale::positiveInfColor, "+Inf");
    if (nan)
        present.emplace_back(ColorScale::nanColor, "NaN");
    return present;
}

QString stepAxisLabel(StepUnit unit)
{
    return unit == StepUnit::Epochs ? Text::tr("epoch") : Text::tr("step");
}

void paintBottomAxis(QPainter& painter, const QRectF& plot, const Axis& axis, const Theme& theme)
{
    painter.setFont(figureFont(11));
    for (const PlacedTick& tick : placeTicks(axis, int(plot.width() / 70))) {
        const double x = plot.left() + tick.fraction * plot.width();
        painter.fillRect(QRectF(x - 0.5, plot.bottom(), 1, tickLength), theme.mutedText);
        painter.setPen(theme.mutedText);
        painter.drawText(QRectF(x - 40, plot.bottom() + tickLength, 80, labelHeight),
                         Qt::AlignCenter | unclipped, tick.label);
    }
    painter.setPen(theme.text);
    const QRectF labelArea(plot.left(), plot.bottom() + tickLength + labelHeight, plot.width(), labelHeight);
    painter.drawText(labelArea, Qt::AlignCenter | unclipped, axis.label);
}

void paintLeftAxis(QPainter& painter, const QRectF& plot, const Axis& axis, const Theme& theme, double width)
{
    painter.setFont(figureFont(11));
    double widest = 0;
    std::optional<double> previousY;
    for (const PlacedTick& tick : placeTicks(axis, int(plot.height() / 55))) {
        const double y = plot.bottom() - tick.fraction * plot.height();
        // A plot of a few thin rows has no room for all their labels.
        if (previousY && std::abs(y - *previousY) < 10)
            continue;
        previousY = y;
        painter.fillRect(QRectF(plot.left() - tickLength, y - 0.5, tickLength, 1), theme.mutedText);
        painter.setPen(theme.mutedText);
        const QRectF area(plot.left() - width, y - labelHeight / 2, width - tickLength - 3, labelHeight);
        painter.drawText(area, Qt::AlignRight | Qt::AlignVCenter | unclipped, tick.label);
        widest = std::max<double>(widest, painter.fontMetrics().horizontalAdvance(tick.label));
    }
    painter.save();
    painter.setPen(theme.text);
    painter.translate(plot.left() - std::min(width, widest + tickLength + labelHeight + 8),
                      plot.center().y());
    painter.rotate(-90);
    painter.drawText(QRectF(-100, 0, 200, labelHeight), Qt::AlignCenter | unclipped, axis.label);
    painter.restore();
}

void paintColorBar(QPainter& painter, const QRectF& area, const ColorScale& colors, const Theme& theme,
                   const QString& label, SpecialValues special)
{
    painter.setFont(figureFont(11));
    painter.setPen(theme.text);
    QRectF inner = area.adjusted(12, 0, 0, 0);
    if (special.areAll) {
        inner.setHeight(specialKeyHeight * double(special.keys().size()));
        paintSpecialKeys(painter, inner, special);
        return;
    }
    if (!label.isEmpty()) {
        const QString shown = painter.fontMetrics().elidedText(label, Qt::ElideRight, int(inner.width()));
        painter.drawText(inner, Qt::AlignTop | unclipped, shown);
        inner.setTop(inner.top() + labelHeight + 7);
    }
    inner.setBottom(inner.bottom() - paintSpecialKeys(painter, inner, special));

    const QRectF bar(inner.left(), inner.top(), 12, inner.height());
    QImage gradient(1, 256, QImage::Format_RGB32);
    for (int row = 0; row < gradient.height(); ++row)
        gradient.setPixel(0, row, colors.colorAt(1 - row / 255.0));
    painter.drawImage(bar, gradient);
    painter.setPen(QPen(theme.border, 1));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(bar);

    const std::vector<double> ticks = colors.scale().ticks(std::clamp(int(bar.height() / 45), 3, 9));
    const QStringList labels = tickLabels(ticks);
    painter.setPen(theme.mutedText);
    for (std::size_t index = 0; index < ticks.size(); ++index) {
        const double y = bar.bottom() - colors.scale().fractionOf(ticks[index]) * bar.height();
        painter.fillRect(QRectF(bar.right(), y - 0.5, 3, 1), theme.mutedText);
        const QRectF text(bar.right() + 6, y - labelHeight / 2, 48, labelHeight);
        painter.drawText(text, Qt::AlignVCenter | unclipped, labels[qsizetype(index)]);
    }
}

void paintTitle(QPainter& painter, const QRectF& area, const QString& title, const QString& note,
                const Theme& theme)
{
    painter.setFont(titleFont());
    painter.setPen(theme.text);
    const double besideNote = area.width() - noteWidth(note) - titleGap;
    const double room = note.isEmpty() ? area.width() : std::max(area.width() * 0.6, besideNote);
    const QString shown = painter.fontMetrics().elidedText(title, Qt::ElideMiddle, int(room));
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine, shown);
    paintNote(painter,
              area.adjusted(painter.fontMetrics().horizontalAdvance(shown) + (title.isEmpty() ? 0 : titleGap),
                            0, 0, 0),
              note, theme);
}

bool fitsBesideTitle(double width, const QString& title, const QString& note)
{
    return note.isEmpty()
        || QFontMetrics(titleFont()).horizontalAdvance(title) + titleGap + noteWidth(note) < width;
}

void paintNote(QPainter& painter, const QRectF& area, const QString& note, const Theme& theme)
{
    painter.setFont(noteFont());
    painter.setPen(theme.mutedText);
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(note, Qt::ElideRight, int(area.width())));
}

void paintCells(QPainter& painter, const QRectF& target, const QImage& cells)
{
    if (cells.isNull())
        return;
    painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
    if (painter.paintEngine()->type() == QPaintEngine::Raster)
        return painter.drawImage(target, cells);

    // Enlarged beforehand, a viewer's smoothing touches only the very edge of each cell.
    const auto factor = [](double length, int count) {
        return std::max(1, int(std::min(3 * length, 4096.0) / count));
    };
    const QSize enlarged(cells.width() * factor(target.width(), cells.width()),
                         cells.height() * factor(target.height(), cells.height()));
    // Qt's SVG writer ignores clipping, so the image is cut here.
    const QRectF shown = painter.hasClipping() ? target.intersected(painter.clipBoundingRect()) : target;
    const QTransform toPixels =
        QTransform::fromScale(enlarged.width() / target.width(), enlarged.height() / target.height());
    const QRect cut = toPixels.mapRect(shown.translated(-target.topLeft())).toRect();
    if (!cut.isEmpty())
        painter.drawImage(shown, cells.scaled(enlarged).copy(cut.intersected({QPoint(), enlarged})));
}

} // namespace tensorscope
