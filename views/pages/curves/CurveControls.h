#pragma once

#include "views/common/OptionsPanel.h"
#include "views/pages/curves/PageState.h"
#include "views/pages/curves/sweep/SweepControls.h"

namespace tensorscope {

/// Fills the Curves page's options panel, and shows the rows that concern what is on the page.
class CurveControls : public QObject {
    Q_OBJECT

public:
    CurveControls(PageState& state, OptionsPanel& panel);

    void refresh();

private:
    void addSmoothing();
    void addAxes();
    void chooseX(int choice);

    PageState& m_state;
    OptionsPanel& m_panel;
    SweepControls* m_sweep = new SweepControls(m_state, m_panel);
    std::shared_ptr<const CardIndex> m_index;
    QSlider* m_smoothingSlider = nullptr;
    QLineEdit* m_smoothingBox = nullptr;
    /// It lists the other kinds of axis in the order of XKind, and then these tags.
    QComboBox* m_x = nullptr;
    QStringList m_xTags;
    QComboBox* m_band = nullptr;
    QComboBox* m_histograms = nullptr;
};

} // namespace tensorscope
