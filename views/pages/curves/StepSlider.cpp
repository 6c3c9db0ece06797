#include "views/pages/curves/StepSlider.h"

#include <QWheelEvent>

namespace tensorscope {

StepSlider::StepSlider(PageState& state, Card card)
    : QSlider(Qt::Horizontal)
    , m_state(state)
    , m_card(std::move(card))
{
    setAccessibleName(Text::tr("Step of %1").arg(m_card.title()));
    setPageStep(1);
    connect(this, &QSlider::valueChanged, this, [this](int position) {
        m_state.touch(m_card.id);
        m_state.view.moveCursor(m_state.addressOf(m_card), m_steps[position]);
    });
}

void StepSlider::refresh()
{
    if (std::exchange(m_runs, m_state.runs) != m_state.runs)
        m_steps = loggedSteps(*m_runs, m_card.tags.front(), m_card.kind);
    setVisible(m_steps.size() > 1);
    if (m_steps.empty())
        return;
    const Step cursor = m_state.cursor(m_card).value_or(m_steps.back());
    auto nearest = std::min(std::ranges::lower_bound(m_steps, cursor), m_steps.end() - 1);
    if (nearest != m_steps.begin() && stepDistance(nearest[-1], cursor) < stepDistance(*nearest, cursor))
        --nearest;
    const QSignalBlocker quiet(this);
    setRange(0, int(m_steps.size()) - 1);
    setValue(int(nearest - m_steps.begin()));
}

void StepSlider::wheelEvent(QWheelEvent* event)
{
    event->ignore();
}

} // namespace tensorscope
