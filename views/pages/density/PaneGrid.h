#pragma once

#include "views/scene/SceneView.h"
#include "views/slice/SlicePane.h"

namespace tensorscope::nerf {

/// Lays out the scene, the slices and their one colour bar.
class PaneGrid : public QWidget {
public:
    explicit PaneGrid(Activity& activity);

    SceneView& scene() const { return *m_scene; }
    /// Across x, y and z, and the oblique one.
    SlicePane& slice(std::size_t index) const { return *m_slices[index]; }
    Pane& pane(DensitySpec::Pane which) const;

    void arrange(bool hasOblique, DensitySpec::Pane maximised);
    void setColorBar(const ColorScale& colors, const QString& label, SpecialValues special);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void place();

    SceneView* m_scene;
    std::array<SlicePane*, 4> m_slices;
    bool m_hasOblique = false;
    DensitySpec::Pane m_maximised = DensitySpec::Pane::None;
    ColorBar m_colorBar;
    FigurePainter m_painter;
};

} // namespace tensorscope::nerf
