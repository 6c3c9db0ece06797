#pragma once

#include "views/pages/curves/PageState.h"

#include <QSlider>

namespace tensorscope {

/// Moves the step cursor through the steps at which one tag was logged, so that each of them is in reach.
class StepSlider : public QSlider {
public:
    StepSlider(PageState& state, Card card);

    void refresh();

protected:
    /// The wheel is for the page.
    void wheelEvent(QWheelEvent* event) override;

private:
    PageState& m_state;
    Card m_card;
    std::shared_ptr<const ShownRuns> m_runs;
    std::vector<Step> m_steps;
};

} // namespace tensorscope
