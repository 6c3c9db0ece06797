#include "model/health/SpikeDetector.h"

#include <algorithm>
#include <cmath>

// docs/comparing.md states this rule for users.
namespace tensorscope {
namespace {

constexpr std::size_t warmUpPoints = 8;
constexpr double leastRise = 0.25;
constexpr double jittersForOnePoint = 8;
constexpr double jittersForThreePoints = 4;
/// Strong noise multiplies and faint noise adds, so a spike must beat both a power and a multiple of the
/// record.
constexpr double recordPower = 1.8;
constexpr double recordMultiple = 2.5;
/// A record fades over this many points, or over all that there have been: a long curve has rarer extremes.
constexpr std::size_t shortestMemory = 1500;

} // namespace

void SpikeDetector::add(std::size_t position, double value)
{
    m_recent = {Point{position, value}, m_recent[0], m_recent[1]};
    if (m_open)
        return follow(m_recent[0]);
    // A term that is 0 until it is switched on has no level yet.
    if (m_learned == 0 || m_size < 1e-300) {
        m_recent.fill({position, value});
        m_level = value;
        m_size = std::abs(value);
        m_jitter = m_record = m_heldRecord = 0;
        m_learned = 1;
        return;
    }

    const double rise = (value - m_level) / m_size;
    const double held = std::min({value, m_recent[1].value, m_recent[2].value});
    const double heldRise = (held - m_level) / m_size;
    if (standsOut(heldRise, jittersForThreePoints, m_heldRecord))
        begin(m_recent.size());
    else if (standsOut(rise, jittersForOnePoint, m_record))
        begin(1);
    else
        learn(value, rise, heldRise);
}

void SpikeDetector::restart()
{
    m_open.reset();
    m_learned = 0;
}

bool SpikeDetector::standsOut(double rise, double jitters, double record) const
{
    if (rise < std::max({leastRise, jitters * m_jitter, recordMultiple * record}) || m_learned < warmUpPoints)
        return false;
    // A short history has not shown yet what the noise can do.
    const double doubt = 1 + 12 / double(m_learned);
    return rise > doubt * jitters * m_jitter && 1 + rise > std::pow(1 + record, doubt * recordPower);
}

void SpikeDetector::learn(double value, double rise, double heldRise)
{
    // The level follows closely at first, while the loss falls fast, and then settles.
    const double age = 1 / double(std::min<std::size_t>(m_learned++, 64));
    const double weight = std::min(0.5, 4 * age);
    // One high point lifts the level by little, so that it cannot hide the two that follow.
    const double ceiling = m_learned > warmUpPoints ? m_level + m_size * (leastRise + 3 * m_jitter) : value;
    const double tamed = std::min(value, ceiling);
    const double jump = std::min(std::abs(value - m_recent[1].value) / m_size, leastRise + 4 * m_jitter);
    m_jitter += age * (jump - m_jitter);
    m_level += weight * (tamed - m_level);
    m_size += weight * (std::abs(tamed) - m_size);
    const double fading = 1 - 1 / double(std::max(m_learned, shortestMemory));
    m_record = std::max(m_record * fading, rise);
    m_heldRecord = std::max(m_heldRecord * fading, heldRise);
}

void SpikeDetector::begin(std::size_t points)
{
    const Point& first = m_recent[points - 1];
    m_open = {.start = first.position, .peak = first.position, .level = m_level, .peakValue = m_level};
    m_openPoints = 0;
    m_openLevel = first.value;
    if (++m_count <= mostKept)
        m_spikes.emplace_back();
    for (std::size_t age = points; age > 0 && m_open; --age)
        follow(m_recent[age - 1]);
}

void SpikeDetector::follow(const Point& point)
{
    if (point.value > m_open->peakValue) {
        m_open->peak = point.position;
        m_open->peakValue = point.value;
        m_open->rise = (point.value - m_level) / m_size;
    }
    m_openLevel += (point.value - m_openLevel) / 4;

    const double highest = std::max({m_recent[0].value, m_recent[1].value, m_recent[2].value});
    if (highest <= m_level + m_size * std::max(leastRise / 2, m_jitter))
        m_open->end = m_recent[2].position;
    if (m_count <= mostKept)
        m_spikes.back() = *m_open;

    if (m_open->end) {
        m_open.reset();
    } else if (++m_openPoints >= longestSpike) {
        m_open.reset();
        m_level = m_openLevel;
        m_size = std::max(m_size, std::abs(m_level));
    }
}

} // namespace tensorscope
