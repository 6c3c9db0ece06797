#pragma once

#include "model/nerf/Viewpoint.h"

#include <QColor>

namespace tensorscope::nerf {

/// Training cameras, as the 3D scene draws them: small pyramids with the eye at the tip.
struct Frusta {
    using Lines = std::vector<std::pair<Vec3, Vec3>>;

    CamerasPointer cameras;
    std::optional<int> chosen;
    QColor color;
    QColor chosenColor;
    /// Otherwise only the chosen one is drawn.
    bool showsAll = true;

    /// The bounds, grown around their middle until a view of them also has the cameras in it.
    Box around(const Box& bounds) const;
    /// `framed` is what around() gave; it sets their size.
    Lines linesOf(int index, const Box& framed) const;
    Vec3 middleOf(int index, const Box& framed) const;
    /// The numbers of those that are drawn.
    std::vector<int> shown() const;

    bool operator==(const Frusta&) const = default;
};

} // namespace tensorscope::nerf
