#include "readers/formats/metrics/EpochOffsets.h"

#include <algorithm>

namespace tensorscope {
namespace {

/// Sums of a few such steps cannot overflow.
bool isCountable(Step step)
{
    return step >= 0 && step < Step(1) << 60;
}

} // namespace

void EpochOffsets::beginEpoch(Step epoch, Step step, std::optional<Step> total)
{
    if (!isCountable(step) || !isCountable(m_highest))
        return;
    // The log does not say how long an epoch is. A last row out of stride is that of its last batch.
    const Step gap = m_lastRise == m_stride ? std::max<Step>(m_stride, 1) : 1;
    const bool isKnown = total && *total > m_highest && isCountable(*total);
    m_offsets.try_emplace(epoch, isKnown ? *total - step : std::max(m_highest + gap - step, m_highest));
}

Step EpochOffsets::count(Step epoch, Step step)
{
    if (!isCountable(step))
        return step;
    if (m_last && step > *m_last) {
        m_lastRise = step - *m_last;
        m_stride = m_stride > 0 ? m_stride : m_lastRise;
    }
    m_last = step;
    const auto later = m_offsets.upper_bound(epoch);
    const Step total = step + (later == m_offsets.begin() ? 0 : std::prev(later)->second);
    m_highest = std::max(m_highest, total);
    return total;
}

} // namespace tensorscope
