#pragma once

#include "views/plot/PlotWidget.h"
#include "views/scene/SceneContent.h"

namespace tensorscope::nerf {

/// The density's histogram, with the threshold as a line to drag.
class ThresholdHistogram : public PlotWidget {
    Q_OBJECT

public:
    explicit ThresholdHistogram(QWidget* parent = nullptr);

    void present(const DensityHistogram& histogram, const ColorScale& colors, double threshold);

signals:
    void thresholdMoved(double threshold);

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showBars();
    void moveTo(double fraction);

    DensityHistogram m_histogram;
    ColorScale m_colors;
    double m_threshold = 0;
};

} // namespace tensorscope::nerf
