#pragma once

#include "model/compare/CompareSpec.h"
#include "views/common/OptionsPanel.h"
#include "views/common/ViewContext.h"

namespace tensorscope {

class AxisControls;
class DensityPairView;
class PairView;

/// Fills the Compare page's options, and shows those that matter to the view that is up.
class CompareOptions : public QObject {
    Q_OBJECT

public:
    CompareOptions(ViewContext& context, OptionsPanel& panel, PairView& pair, const DensityPairView& density);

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
    /// For the table and the drift map; for the table alone; for NeRFs.
    QWidgetList m_forNames;
    QWidgetList m_forTensors;
    QWidgetList m_forDensity;
    AxisControls* m_axes = nullptr;
    QSlider* m_position = nullptr;
    QLineEdit* m_filter = nullptr;
    QCheckBox* m_unusual = nullptr;
    QComboBox* m_curve = nullptr;
    QStringList m_tags;
};

} // namespace tensorscope
