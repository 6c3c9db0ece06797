#pragma once

#include "model/compare/CompareSpec.h"
#include "views/common/OptionsPanel.h"
#include "views/common/ViewContext.h"
#include "views/pages/compare/drift/DriftOptions.h"

namespace tensorscope {

class AxisControls;
class DensityPairView;
class PairView;
class SideHeatmaps;

/// Fills the Compare page's options, and shows those that matter to the view that is up.
class CompareOptions : public QObject {
    Q_OBJECT

public:
    CompareOptions(ViewContext& context, OptionsPanel& panel, PairView& pair, const DensityPairView& density,
                   SideHeatmaps& sides);

    void follow(const Sides& sides);

private:
    void addTableOptions();
    void addPairingOptions();
    void addHeatmapOptions();
    void addDensityOptions();
    void showAxes();
    void showSlicePosition();

    ViewContext& m_context;
    OptionsPanel& m_panel;
    PairView& m_pair;
    const DensityPairView& m_density;
    SideHeatmaps& m_sides;
    QWidgetList m_forNames;
    QWidgetList m_forTensors;
    QWidgetList m_forHeatmaps;
    QWidgetList m_forPairing;
    QWidgetList m_forSlices;
    AxisControls* m_axes = nullptr;
    QSlider* m_position = nullptr;
    QLineEdit* m_filter = nullptr;
    QCheckBox* m_unusual = nullptr;
    QLineEdit* m_slice = nullptr;
    CompareSpec::View m_view = CompareSpec::View::Tensors;
    std::optional<DriftOptions> m_drift;
};

} // namespace tensorscope
