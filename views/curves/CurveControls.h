#pragma once

#include "views/common/OptionsPanel.h"
#include "views/curves/PageState.h"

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
    void addGroups();
    void addTableOptions();
    void showTableTagMenu();

    PageState& m_state;
    OptionsPanel& m_panel;
    std::shared_ptr<const CardIndex> m_index;
    QSlider* m_smoothingSlider = nullptr;
    QLineEdit* m_smoothingBox = nullptr;
    QComboBox* m_x = nullptr;
    QLineEdit* m_groups = nullptr;
    QComboBox* m_band = nullptr;
    QComboBox* m_histograms = nullptr;
    QPushButton* m_tableTags = nullptr;
    std::vector<QWidget*> m_tableRows;
};

} // namespace tensorscope
