#pragma once

#include "model/heatmap/StepTrace.h"
#include "views/common/Theme.h"

#include <QWidget>

namespace tensorscope {

/// Gives the plot's rectangle.
QRectF paintTrace(QPainter& painter, const QRectF& area, const StepTrace& trace, const QString& title,
                  const Theme& theme, std::optional<Step> cursor = {});

/// A cell or a statistic over steps, under the heatmap. A click asks for that step.
class TracePane : public QWidget {
    Q_OBJECT

public:
    explicit TracePane(QWidget* parent = nullptr);

    void setTrace(Result<StepTrace> trace);
    void setStep(std::optional<Step> step);
    const StepTrace& trace() const { return m_trace; }

signals:
    void stepAsked(tensorscope::Step step);
    void readout(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    std::size_t pointNear(double x) const;

    StepTrace m_trace;
    QString m_problem;
    std::optional<Step> m_step;
    QRectF m_plot;
};

} // namespace tensorscope
