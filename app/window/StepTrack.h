#pragma once

#include "model/core/Step.h"

#include <QWidget>

namespace tensorscope {

/// A line from the first step to the last, with a mark at each stop and a knob at the cursor.
class StepTrack : public QWidget {
    Q_OBJECT

public:
    StepTrack();

    /// `stops` are ascending.
    void display(std::pair<Step, Step> range, std::vector<Step> stops, Step cursor);
    double positionOf(Step step) const;
    /// It snaps to a stop that is near.
    Step stepAt(double x) const;

signals:
    void moved(tensorscope::Step step);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    std::pair<Step, Step> m_range{0, 0};
    std::vector<Step> m_stops;
    Step m_cursor = 0;
};

/// Of steps in ascending order; there must be one.
Step nearestStep(const std::vector<Step>& steps, Step step);

} // namespace tensorscope
