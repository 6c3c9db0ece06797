#pragma once

#include "views/common/OptionsPanel.h"
#include "views/export/FigureOptions.h"

namespace tensorscope {

/// The controls for a figure's title, labels, limits and legend. It shows those that the figure can take.
class LabelForm {
public:
    /// `options` are those of the figure or panel that is being edited.
    LabelForm(OptionsPanel& panel, Binding<FigureOptions> options);
    Q_DISABLE_COPY_MOVE(LabelForm)

    /// Null hides the form.
    void showFor(const FigureReport* report);
    /// Another figure is being edited, so what is half typed is dropped.
    void restart();

private:
    void addBox(const QString& flag, const QString& label, const QString& tip);
    Binding<QString> entryTextBinding();

    OptionsPanel& m_panel;
    Binding<FigureOptions> m_options;
    QWidgetList m_titleRows;
    /// By their flags.
    std::map<QString, QLineEdit*> m_boxes;
    QComboBox* m_legendPlace;
    QComboBox* m_entry = choiceBox();
    QLineEdit* m_entryText;
    QStringList m_entries;
};

} // namespace tensorscope
