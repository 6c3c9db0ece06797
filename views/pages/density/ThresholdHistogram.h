#pragma once

#include "views/scene/SceneContent.h"

#include <QWidget>

namespace tensorscope::nerf {

/// The density's histogram, with the threshold as a line to drag.
class ThresholdHistogram : public QWidget {
    Q_OBJECT

public:
    explicit ThresholdHistogram(QWidget* parent = nullptr);

    void present(const DensityHistogram& histogram, const ColorScale& colors, double threshold);

signals:
    void thresholdMoved(double threshold);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRectF plot() const;
    double thresholdFraction() const;
    void moveTo(double fraction);

    DensityHistogram m_histogram;
    ColorScale m_colors;
    double m_threshold = 0;
};

} // namespace tensorscope::nerf
