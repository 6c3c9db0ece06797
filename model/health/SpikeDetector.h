#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace tensorscope {

/// Positions in a series.
struct Spike {
    std::size_t start = 0;
    std::size_t peak = 0;
    /// Where the curve was back at its level, if it came back soon.
    std::optional<std::size_t> end;
    double level = 0;
    double peakValue = 0;
    /// The peak's height above the level, as a share of the level.
    double rise = 0;
};

/// Finds where a curve jumps up by far more than its own noise, in one pass and constant memory.
/// It is a value: a copy carries on from the same point, which is how a growing curve is followed.
class SpikeDetector {
public:
    /// `value` must be finite.
    void add(std::size_t position, double value);
    /// Forgets the level, as after the run went back to an earlier step.
    void restart();

    /// The first `mostKept` of them.
    const std::vector<Spike>& spikes() const { return m_spikes; }
    std::size_t count() const { return m_count; }

    static constexpr std::size_t mostKept = 256;
    /// After this many points, the curve is taken to have found a new level.
    static constexpr std::size_t longestSpike = 100;

private:
    struct Point {
        std::size_t position = 0;
        double value = 0;
    };

    bool standsOut(double rise, double jitters, double record) const;
    void learn(double value, double rise, double heldRise);
    void begin(std::size_t points);
    void follow(const Point& point);

    /// The newest first.
    std::array<Point, 3> m_recent;
    std::size_t m_learned = 0;
    /// Running means: of the values, of their size, and of the step from one to the next over that size.
    double m_level = 0;
    double m_size = 0;
    double m_jitter = 0;
    /// The highest ordinary rise of one point, and of three in a row. Both fade.
    double m_record = 0;
    double m_heldRecord = 0;

    std::optional<Spike> m_open;
    std::size_t m_openPoints = 0;
    double m_openLevel = 0;
    std::vector<Spike> m_spikes;
    std::size_t m_count = 0;
};

} // namespace tensorscope
