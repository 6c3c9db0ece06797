#pragma once

#include "views/common/OptionsPanel.h"
#include "views/common/ViewContext.h"

namespace tensorscope {

/// The drift map's rows in the Compare page's options.
class DriftOptions {
public:
    DriftOptions(ViewContext& context, OptionsPanel& panel);

    /// `run` is the one that the map shows, if any.
    void follow(bool isShown, const std::optional<RunAddress>& run);

private:
    ViewContext& m_context;
    OptionsPanel& m_panel;
    QWidgetList m_always;
    QCheckBox* m_fold = nullptr;
    QCheckBox* m_relative = nullptr;
    QComboBox* m_curve = nullptr;
    QStringList m_tags;
};

} // namespace tensorscope
