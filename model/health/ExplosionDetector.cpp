#include "model/health/ExplosionDetector.h"

#include <algorithm>
#include <cmath>
#include <functional>

// docs/comparing.md states this rule for users.
namespace tensorscope {
namespace {

constexpr std::size_t shortestExplosion = 10;
constexpr double timesBest = 20;

/// Without a branch, as it runs for every point of every loss.
double medianOfFive(const std::array<double, 5>& values)
{
    const auto [a, b, c, d, e] = values;
    const double low = std::max(std::min(a, b), std::min(c, d));
    const double high = std::min(std::max(a, b), std::max(c, d));
    return std::max(std::min(low, high), std::min(std::max(low, high), e));
}

/// Hugging Face's Trainer rounds to four decimals, so a loss that fades comes to 0 from 0.0001.
bool isLastRoundedDigit(double value)
{
    const double digits = value * 1e4;
    return digits < 5.5 && digits > 0.5 && std::abs(digits - std::round(digits)) < 1e-3;
}

} // namespace

void ExplosionDetector::add(std::size_t position, double value)
{
    if (value != 0)
        m_zero.reset();
    else if (m_zero)
        ++m_zero->points;
    else if (m_count > 0 && m_values[0] != 0 && !isFading())
        m_zero = {{Explosion::Form::Zero, position, m_level}, 1};

    m_values = {value, m_values[0], m_values[1], m_values[2], m_values[3]};
    m_positions = {position, m_positions[0], m_positions[1], m_positions[2], m_positions[3]};
    if (++m_count <= window) {
        auto sorted = m_values;
        std::ranges::fill(sorted.begin() + std::ptrdiff_t(m_count), sorted.end(), HUGE_VAL);
        std::ranges::sort(sorted);
        m_level = m_firstLevel = m_best = sorted[m_count / 2];
        return;
    }

    m_level = medianOfFive(m_values);
    m_best = std::min(m_best, m_level);
    if (m_best <= 0 || m_level <= timesBest * m_best)
        m_high.reset();
    else if (m_high)
        ++m_high->points;
    else // A median belongs to the point in the middle of its window.
        m_high = {{Explosion::Form::High, m_positions[window / 2], m_best}, window / 2 + 1};
}

std::optional<Explosion> ExplosionDetector::explosion() const
{
    if (m_zero && m_zero->points >= shortestExplosion
        && m_zero->explosion.before > std::max(m_firstLevel / 100, 0.0))
        return m_zero->explosion;
    if (m_high && m_high->points >= shortestExplosion && m_level >= m_firstLevel / 2)
        return m_high->explosion;
    return std::nullopt;
}

/// Whether 0 is where the newest points were heading anyway.
bool ExplosionDetector::isFading() const
{
    const bool falls =
        m_count >= window && std::ranges::adjacent_find(m_values, std::greater_equal()) == m_values.end();
    return (falls && m_values[0] <= m_values[2] - m_values[0]) || isLastRoundedDigit(m_level);
}

} // namespace tensorscope
