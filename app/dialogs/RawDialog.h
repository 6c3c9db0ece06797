#pragma once

#include "model/core/LatestJob.h"
#include "model/run/Source.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;
class QStackedWidget;

namespace tensorscope {

class EmptyState;
class HeatmapPane;

/// Asks how to read a headerless file. It suggests layouts that fit the file's size, and shows each at
/// once: a wrong type or width is plain to see.
class RawDialog : public QDialog {
    Q_OBJECT

public:
    RawDialog(Activity& activity, SourceSpec source, QWidget* parent);

    /// With the layout that was chosen.
    const SourceSpec& source() const { return m_source; }

private:
    QLayout* makeForm();
    void setLayoutControls(const RawLayout& layout);
    RawLayout typedLayout() const;
    void suggest();
    void preview();

    SourceSpec m_source;
    QLabel* m_size;
    QComboBox* m_dtype;
    QLineEdit* m_shape;
    QLineEdit* m_offset;
    QCheckBox* m_bigEndian;
    QCheckBox* m_fortran;
    QListWidget* m_suggestions;
    QStackedWidget* m_stack;
    HeatmapPane* m_pane;
    EmptyState* m_problem;
    QPushButton* m_open = nullptr;
    LatestJob m_suggestJob;
    LatestJob m_previewJob;
    std::vector<RawLayout> m_suggested;
};

} // namespace tensorscope
