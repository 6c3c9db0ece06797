#pragma once

#include "views/common/OptionsPanel.h"
#include "views/pages/density/OpacityEditor.h"
#include "views/pages/density/RenderOptions.h"
#include "views/plot/HistogramStrip.h"
#include "views/scene/SceneContent.h"

namespace tensorscope::nerf {

/// The Density page's controls.
class DensityOptions {
    Q_DECLARE_TR_FUNCTIONS(DensityOptions)

public:
    DensityOptions(OptionsPanel& panel, Session& session, const std::function<void()>& fitToContent);

    /// Shows the controls that apply, and in empty boxes the values that the data gave. `setting` may be
    /// null.
    void present(const ResolvedSpec* resolved, const SceneContent& content);

private:
    /// Its place in the list of what can be shown.
    int choiceOf(const Channel& channel) const;
    void addShown();
    void addSurface();
    void addBounds(const std::function<void()>& fitToContent);
    void addColors();
    void addAssumptions();

    Binding<QString> bindText(const QString& name) const;

    OptionsPanel& m_panel;
    Session& m_session;
    RenderOptions m_render{m_panel, m_session};
    Box m_bounds = Box::cube(-1.2, 1.2);
    QWidget* m_network = nullptr;
    QWidgetList m_forNetworks;
    QWidgetList m_forMlps;
    bool m_offersDistance = false;
    QWidgetList m_forOblique;
    std::array<QLineEdit*, 3> m_ranges{};
    QComboBox* m_layer = nullptr;
    QComboBox* m_skip = nullptr;
    QComboBox* m_up = nullptr;
    QLineEdit* m_unit = nullptr;
    QLineEdit* m_crosshair = nullptr;
    QLineEdit* m_threshold = nullptr;
    QLineEdit* m_resolution = nullptr;
    QLineEdit* m_colorRange = nullptr;
    HistogramStrip* m_histogram = nullptr;
    OpacityEditor* m_opacityCurve = nullptr;
    QLineEdit* m_opacity = nullptr;
};

} // namespace tensorscope::nerf
