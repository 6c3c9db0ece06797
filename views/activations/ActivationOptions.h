#pragma once

#include "model/activations/Activation.h"
#include "views/activations/InputBar.h"
#include "views/common/OptionsPanel.h"

namespace tensorscope {

/// The section of a side panel that goes with an InputBar. It is hidden until the model runs.
class ActivationOptions : public QObject {
    Q_OBJECT

public:
    ActivationOptions(ViewContext& context, OptionsPanel& panel, const InputBar& bar);

    /// Shows the rows that matter to that view, or none.
    void display(std::optional<ActivationSpec::View> view);
    /// What is on show; null while nothing is.
    void showOutput(const Activation* output);
    void showTokens(const QStringList& tokens, int position);

private:
    ActivationSpec spec() const;
    void edit(const std::function<void(ActivationSpec&)>& change);
    Binding<QString> bindSetting(const QString& name);
    Binding<QString> bindFeeds();
    void addOutputRows();
    void addInputRows();
    void showRows();

    ViewContext& m_context;
    OptionsPanel& m_panel;
    const InputBar& m_bar;
    std::optional<ActivationSpec::View> m_view;
    bool m_isFromPicture = false;
    bool m_canOverlay = false;
    bool m_hasChannels = false;

    QLabel* m_heading;
    QComboBox* m_layer = choiceBox();
    QLineEdit* m_channel = nullptr;
    QCheckBox* m_overlay = nullptr;
    QComboBox* m_position = choiceBox();
    QLineEdit* m_count = nullptr;
    QComboBox* m_scaling = nullptr;
    QLineEdit* m_feeds = nullptr;
    QCheckBox* m_architecture = nullptr;
};

} // namespace tensorscope
