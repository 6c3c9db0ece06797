#pragma once

#include "views/common/OptionsPanel.h"
#include "views/slice/ResolvedSpec.h"

namespace tensorscope::nerf {

/// Takes the training cameras from a file, and shows them in the scene.
void useCamerasFile(Session& session, const QString& path);

/// The Density page's controls for the render and the training cameras.
class RenderOptions {
    Q_DECLARE_TR_FUNCTIONS(RenderOptions)

public:
    RenderOptions(OptionsPanel& panel, Session& session);

    /// Shows the controls that apply. `resolved` may be null.
    void present(const ResolvedSpec* resolved);

private:
    void askForCameras();

    OptionsPanel& m_panel;
    Session& m_session;
    QWidgetList m_forColour;
    QComboBox* m_frame = nullptr;
    QCheckBox* m_frusta = nullptr;
    QPushButton* m_choose = nullptr;
    QPushButton* m_drop = nullptr;
    /// Those that `m_frame` lists.
    CamerasPointer m_cameras;
};

} // namespace tensorscope::nerf
