#include "views/pages/density/ThresholdHistogram.h"

#include "model/core/Numbers.h"
#include "views/plot/Bars.h"

#include <QMouseEvent>

namespace tensorscope::nerf {

ThresholdHistogram::ThresholdHistogram(QWidget* parent)
    : PlotWidget(parent)
{
    setAccessibleName(tr("Density histogram"));
    setFixedHeight(72);
    setCursor(Qt::SplitHCursor);
    setFocusPolicy(Qt::TabFocus);
    showBars();
}

void ThresholdHistogram::present(const DensityHistogram& histogram, const ColorScale& colors,
                                 double threshold)
{
    m_histogram = histogram;
    m_colors = colors;
    m_threshold = threshold;
    showBars();
}

void ThresholdHistogram::showBars()
{
    const Interval above{m_threshold, std::numeric_limits<double>::infinity()};
    setFigure(histogramStrip({m_histogram.counts.begin(), m_histogram.counts.end()}, m_colors.scale(),
                             m_colors, above, hasFocus()));
}

bool ThresholdHistogram::event(QEvent* event)
{
    if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut)
        showBars();
    return PlotWidget::event(event);
}

void ThresholdHistogram::moveTo(double fraction)
{
    const ValueScale& scale = m_colors.scale();
    const double place = std::clamp(fraction, 0.0, 1.0);
    const double value = scale.valueAt(place);
    emit thresholdMoved(roundedTo(value, scale.valueAt(place + 1 / area().width()) - value));
}

void ThresholdHistogram::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void ThresholdHistogram::mouseMoveEvent(QMouseEvent* event)
{
    if (event->buttons().testFlag(Qt::LeftButton))
        moveTo((event->position().x() - area().left()) / area().width());
}

void ThresholdHistogram::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
        moveTo(std::clamp(m_colors.scale().fractionOf(m_threshold), 0.0, 1.0)
               + (event->key() == Qt::Key_Up ? 0.02 : -0.02));
    else
        PlotWidget::keyPressEvent(event);
}

} // namespace tensorscope::nerf
