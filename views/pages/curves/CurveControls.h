#pragma once

#include "views/common/OptionsPanel.h"
#include "views/pages/curves/PageState.h"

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
    void addGroups();
    void addTableOptions();
    void showTableTagMenu();

    PageState& m_state;
    OptionsPanel& m_panel;
    std::shared_ptr<const CardIndex> m_index;
    QSlider* m_smoothingSlider = nullptr;
    QLineEdit* m_smoothingBox = nullptr;
    /// It lists the other kinds of axis in the order of XKind, and then these tags.
    QComboBox* m_x = nullptr;
    QStringList m_xTags;
    QLineEdit* m_groups = nullptr;
    QComboBox* m_band = nullptr;
    QComboBox* m_histograms = nullptr;
    QPushButton* m_tableTags = nullptr;
    QWidgetList m_tableRows;
};

} // namespace tensorscope
