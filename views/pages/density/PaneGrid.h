#pragma once

#include "views/pages/density/PanePlaces.h"
#include "views/render/RayPane.h"
#include "views/render/RenderView.h"
#include "views/scene/SceneView.h"
#include "views/slice/SlicePane.h"

namespace tensorscope::nerf {

/// Lays out the render and its ray, the scene, the slices and their one colour bar.
class PaneGrid : public QWidget {
public:
    explicit PaneGrid(Activity& activity);

    RenderView& rendering() const { return *m_render; }
    RayPane& ray() const { return *m_ray; }
    SceneView& scene() const { return *m_scene; }
    /// Across x, y and z, and the oblique one.
    SlicePane& slice(std::size_t index) const { return *m_slices[index]; }
    Pane& pane(DensitySpec::Pane which) const;

    void arrange(const PaneChoice& choice);
    void setColorBar(const ColorScale& colors, const QString& label, SpecialValues special);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void place();

    RenderView* m_render;
    SceneView* m_scene;
    RayPane* m_ray;
    std::array<SlicePane*, 4> m_slices;
    PaneChoice m_choice;
    QRect m_colorBarPlace;
    ColorBar m_colorBar;
    FigurePainter m_painter;
};

} // namespace tensorscope::nerf
