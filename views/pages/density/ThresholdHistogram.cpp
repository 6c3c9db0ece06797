#include "views/pages/density/ThresholdHistogram.h"

#include "model/core/Numbers.h"

#include <QMouseEvent>

namespace tensorscope::nerf {

ThresholdHistogram::ThresholdHistogram(QWidget* parent)
    : QWidget(parent)
{
    setAccessibleName(tr("Density histogram"));
    setFixedHeight(72);
    setCursor(Qt::SplitHCursor);
    setFocusPolicy(Qt::TabFocus);
}

void ThresholdHistogram::present(const DensityHistogram& histogram, const ColorScale& colors,
                                 double threshold)
{
    m_histogram = histogram;
    m_colors = colors;
    m_threshold = threshold;
    update();
}

QRectF ThresholdHistogram::plot() const
{
    return QRectF(rect()).adjusted(8, 4, -14, -20);
}

double ThresholdHistogram::thresholdFraction() const
{
    return std::clamp(m_colors.scale().fractionOf(m_threshold), 0.0, 1.0);
}

void ThresholdHistogram::moveTo(double fraction)
{
    const ValueScale& scale = m_colors.scale();
    const double place = std::clamp(fraction, 0.0, 1.0);
    const double value = scale.valueAt(place);
    emit thresholdMoved(roundedTo(value, scale.valueAt(place + 1 / plot().width()) - value));
}

void ThresholdHistogram::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void ThresholdHistogram::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton))
        moveTo((event->position().x() - plot().left()) / plot().width());
}

void ThresholdHistogram::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        moveTo(thresholdFraction() + (event->key() == Qt::Key_Up ? 0.02 : -0.02));
    else
        QWidget::keyPressEvent(event);
}

void ThresholdHistogram::paintEvent(QPaintEvent*)
{
    const Theme& theme = Theme::of(this);
    const QRectF area = plot();
    QPainter painter(this);

    // Heights are square roots of the counts, or the fullest bins would flatten the rest.
    const auto bins = double(m_histogram.counts.size());
    const double tallest = std::sqrt(double(std::max<std::int64_t>(1, std::ranges::max(m_histogram.counts))));
    for (std::size_t bin = 0; bin < m_histogram.counts.size(); ++bin) {
        const double height =
            std::ceil((area.height() - 6) * std::sqrt(double(m_histogram.counts[bin])) / tallest);
        const double left = std::round(area.left() + area.width() * double(bin) / bins);
        const double right = std::round(area.left() + area.width() * double(bin + 1) / bins);
        const double middle = (double(bin) + 0.5) / bins;
        painter.fillRect(QRectF(left, area.bottom() - 5 - height, right - left, height),
                         withAlpha(theme.mutedText, middle > thresholdFraction() ? 0.8 : 0.3));
        painter.fillRect(QRectF(left, area.bottom() - 4, right - left, 4), m_colors.colorAt(middle));
    }

    const std::vector<double> ticks = m_colors.scale().ticks(4);
    const QStringList labels = tickLabels(ticks);
    painter.setFont(figureFont(11));
    painter.setPen(theme.mutedText);
    for (qsizetype index = 0; index < labels.size(); ++index) {
        const double x = area.left() + area.width() * m_colors.scale().fractionOf(ticks[index]);
        painter.fillRect(QRectF(x - 0.5, area.bottom(), 1, 3), theme.mutedText);
        painter.drawText(QRectF(x - 30, area.bottom() + 3, 60, 15), Qt::AlignCenter, labels[index]);
    }

    const double x = area.left() + area.width() * thresholdFraction();
    const double knob = hasFocus() ? 4.5 : 3.5;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.accent, 1.5));
    painter.setBrush(theme.accent);
    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
    painter.drawEllipse(QPointF(x, area.top() + 1), knob, knob);
}

} // namespace tensorscope::nerf
