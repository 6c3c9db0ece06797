#pragma once

#include "model/core/LatestJob.h"
#include "model/run/Source.h"
#include "views/common/Widgets.h"
#include "views/heatmap/HeatmapPane.h"

#include <QCheckBox>
#include <QDialog>
#include <QListWidget>

namespace tensorscope {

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
    QLabel* m_size = plainLabel();
    QComboBox* m_dtype = new QComboBox;
    QLineEdit* m_shape = new QLineEdit;
    QLineEdit* m_offset = new QLineEdit("0");
    QCheckBox* m_bigEndian = new QCheckBox(tr("Big-endian"));
    QCheckBox* m_fortran = new QCheckBox(tr("Column-major (Fortran)"));
    QListWidget* m_suggestions = new QListWidget;
    HeatmapPane* m_pane;
    EmptyState* m_problem = new EmptyState;
    QStackedWidget* m_stack = stackOf({m_pane, m_problem});
    QPushButton* m_open = nullptr;
    LatestJob m_suggestJob;
    LatestJob m_previewJob;
    std::vector<RawLayout> m_suggested;
};

} // namespace tensorscope
