#pragma once

#include "model/nerf/DensitySpec.h"

#include <QRect>

namespace tensorscope::nerf {

/// Which of the Density page's panes there are.
struct PaneChoice {
    bool hasOblique = false;
    bool hasRender = false;
    /// The render then has two more pictures beside it.
    bool hasPhotograph = false;
    bool hasRay = false;
    DensitySpec::Pane maximised = DensitySpec::Pane::None;

    bool has(DensitySpec::Pane pane) const;
    bool operator==(const PaneChoice&) const = default;
};

/// Where they lie. What is not shown has an invalid rectangle.
struct PanePlaces {
    PanePlaces(const PaneChoice& choice, QSize room);

    QRect& operator[](DensitySpec::Pane pane) { return panes[std::size_t(pane)]; }

    std::array<QRect, std::size_t(DensitySpec::Pane::None)> panes;
    QRect colorBar;

private:
    void placeMaximised(const PaneChoice& choice, const QRect& whole);
    void placeAroundScene(const PaneChoice& choice, const QRect& whole);
    void placeAroundRender(const PaneChoice& choice, const QRect& whole);
    /// Gives what is left of `area`.
    QRect takeColorBar(const QRect& area);
};

} // namespace tensorscope::nerf
