#pragma once

#include "views/common/OptionsPanel.h"
#include "views/pages/curves/PageState.h"

namespace tensorscope {

/// The options of the Runs tab, and those that filter and group the runs on every tab.
class SweepControls : public QObject {
    Q_OBJECT

public:
    /// It adds those of the Runs tab.
    SweepControls(PageState& state, OptionsPanel& panel);

    void addRunOptions();
    void refresh();

private:
    void showGroupMenu();
    void showTagMenu();
    void showHparamMenu();

    PageState& m_state;
    OptionsPanel& m_panel;
    std::shared_ptr<const Hparams> m_hparams;
    QWidgetList m_tabRows;
    QWidgetList m_tableRows;
    QComboBox* m_against = choiceBox();
    QPushButton* m_tagButton = nullptr;
    QPushButton* m_hparamButton = nullptr;
    QLineEdit* m_where = nullptr;
    QLineEdit* m_groups = nullptr;
    QAbstractButton* m_groupButton = nullptr;
};

} // namespace tensorscope
