#pragma once

#include "model/inference/Windows.h"

#include <array>

namespace tensorscope::inference {

/// The geometry of a window that moves over a channels-last array. A *place* is where the window stops and
/// a *pixel* is a point of the array, both counted through the batch; a *tap* is a point of the window.
class Sweep {
public:
    /// Throws if the window does not suit the shape, which may have unknown sizes.
    Sweep(const Shape& shape, const Shape& windowSize, const Window& window);

    /// The batch, the places on each axis, then `channels`.
    Shape resultShape(std::int64_t channels) const;
    std::int64_t placeCount() const { return sizeProduct(m_places); }

    /// Calls `visit(tap, pixel)` for the taps that lie on the array, and not on its padding.
    template <class Visit>
    void forEachTap(std::int64_t place, Visit visit) const
    {
        std::array<Reach, spatialAxes> reach;
        for (int axis = spatialAxes; axis-- > 0;) {
            reach[axis] = m_axes[axis].reachAt(place % m_axes[axis].places);
            place /= m_axes[axis].places;
        }
        const auto& [depth, height, width] = m_axes;
        for (std::int64_t z = reach[0].firstTap; z < reach[0].endTap; ++z) {
            const std::int64_t plane = place * depth.size + reach[0].origin + z * depth.dilation;
            for (std::int64_t y = reach[1].firstTap; y < reach[1].endTap; ++y) {
                const std::int64_t row = plane * height.size + reach[1].origin + y * height.dilation;
                for (std::int64_t x = reach[2].firstTap; x < reach[2].endTap; ++x)
                    visit((z * height.taps + y) * width.taps + x,
                          row * width.size + reach[2].origin + x * width.dilation);
            }
        }
    }

    /// For one channel of one item, where channels come first: what each tap sees at `count` places from
    /// `first`, as a row of `out` for each tap. A tap on the padding sees `outside`.
    template <class T>
    void gatherTaps(const T* channel, std::int64_t first, std::int64_t count, T outside, T* out) const;
    /// Whether each place sees just the pixel of its own number.
    bool isPointwise() const;

private:
    static constexpr int spatialAxes = 3;

    struct Reach {
        /// Where tap 0 lies, perhaps on the padding.
        std::int64_t origin;
        std::int64_t firstTap;
        std::int64_t endTap;
    };

    struct Axis {
        std::int64_t size = 1;
        std::int64_t taps = 1;
        std::int64_t stride = 1;
        std::int64_t dilation = 1;
        std::int64_t before = 0;
        std::int64_t places = 1;

        void fit(Padding padding, Margin margin);
        Reach reachAt(std::int64_t place) const;
    };

    /// With fewer spatial axes, the leading ones are of size 1.
    std::array<Axis, spatialAxes> m_axes;
    Shape m_places;
};

} // namespace tensorscope::inference
