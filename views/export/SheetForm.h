#pragma once

#include "views/common/OptionsPanel.h"

namespace tensorscope {

/// The controls for the workspace's sheet: its grid, and the order of its panels.
class SheetForm {
public:
    /// `onChosen` is called when the user chooses what to label.
    SheetForm(OptionsPanel& panel, Session& session, const std::function<void()>& onChosen);
    Q_DISABLE_COPY_MOVE(SheetForm)

    /// Also brings the controls in line with the workspace.
    void setVisible(bool isVisible);
    /// None for the sheet as a whole.
    std::optional<std::size_t> chosenPanel() const;

private:
    /// By -1 or 1, or with 0 off the sheet.
    void movePanel(int by);

    OptionsPanel& m_panel;
    Session& m_session;
    QWidgetList m_rows;
    QComboBox* m_grid = choiceBox();
    QComboBox* m_chosen = choiceBox();
    QPushButton* m_earlier;
    QPushButton* m_later;
    QWidget* m_buttons;
};

} // namespace tensorscope
