#pragma once

#include "model/core/LatestJob.h"
#include "model/heatmap/StepTrace.h"
#include "views/plot/PlotWidget.h"

namespace tensorscope {

/// With a few points for each of `columns`, however many steps there are.
Figure traceFigure(const StepTrace& trace, const QString& title, int columns, const Theme& theme);

/// A cell or a statistic over steps, under the heatmap. A click asks for that step.
class TracePane : public PlotWidget {
    Q_OBJECT

public:
    explicit TracePane(Activity& activity);

    void setTrace(Result<StepTrace> trace);
    void setStep(std::optional<Step> step);
    const StepTrace& trace() const { return *m_trace; }

signals:
    void stepAsked(tensorscope::Step step);
    void readout(const QString& text);

private:
    void showTrace();
    std::optional<std::size_t> pointNear(QPointF position) const;

    LatestJob m_job;
    std::shared_ptr<const StepTrace> m_trace = std::make_shared<StepTrace>();
    QString m_problem;
    std::optional<Step> m_step;
};

} // namespace tensorscope
