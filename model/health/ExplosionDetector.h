#pragma once

#include <array>
#include <cstddef>
#include <optional>

namespace tensorscope {

struct Explosion {
    enum class Form { High, Zero };

    Form form;
    /// The position of its first point.
    std::size_t start;
    /// Running medians: the lowest for the high form, and the one before the zeros for the other.
    double before;
};

/// Finds a loss that ends far above its best, or at exactly 0, in one pass and constant memory.
/// It is a value: a copy carries on from the same point, which is how a growing curve is followed.
class ExplosionDetector {
public:
    /// `value` must be finite.
    void add(std::size_t position, double value);

    /// What the points so far end in.
    std::optional<Explosion> explosion() const;
    /// The median of the newest points.
    double level() const { return m_level; }
    /// Whether it ends below where it began, and above 0.
    bool isLearning() const { return m_level > 0 && m_level < m_firstLevel; }
    /// Whether it has ever been under half of where it began.
    bool hasFallen() const { return m_best < m_firstLevel / 2; }

private:
    static constexpr std::size_t window = 5;

    struct Stretch {
        Explosion explosion;
        std::size_t points = 0;
    };

    bool isFading() const;

    /// The newest first.
    std::array<double, window> m_values{};
    std::array<std::size_t, window> m_positions{};
    std::size_t m_count = 0;
    double m_level = 0;
    double m_firstLevel = 0;
    double m_best = 0;
    std::optional<Stretch> m_high;
    std::optional<Stretch> m_zero;
};

} // namespace tensorscope
