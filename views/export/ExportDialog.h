#pragma once

#include "views/export/Exporter.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace tensorscope {

class Banner;
class OptionsPanel;

/// Picks one of a page's figures, or the data behind it, and shows what will be written.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    using Figures = std::function<std::vector<FigureRecipe>(const Workspace&)>;

    /// `figures` must give at least one. `steps` are those of a numbered series.
    ExportDialog(ViewContext& context, Exporter& exporter, Figures figures, std::vector<Moment> steps,
                 QWidget* parent);

    void reject() override;

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Preview;
    struct Batch;
    struct Kind {
        QString suffix;
        std::optional<std::size_t> data;
    };

    QWidget* makeSide();
    QLayout* makeFooter();
    const FigureRecipe& recipe() const;
    const Kind& kind() const;
    QString path() const;
    bool differsByStep() const;
    void chooseFigure();
    void chooseKind();
    void preview();
    void browse();
    void save(bool mayReplace);
    void gather(const std::shared_ptr<Batch>& batch);

    ViewContext& m_context;
    Exporter& m_exporter;
    Figures m_figuresFor;
    std::vector<FigureRecipe> m_figures;
    std::vector<Moment> m_steps;
    std::vector<Kind> m_kinds;
    OptionsPanel* m_panel;
    QComboBox* m_figureBox;
    QComboBox* m_kindBox;
    QCheckBox* m_everyStep;
    QLineEdit* m_path;
    QWidgetList m_sizeRows;
    QPushButton* m_copyPicture = nullptr;
    QPushButton* m_copyCommand = nullptr;
    QPushButton* m_save = nullptr;
    Banner* m_banner;
    Preview* m_preview;
    LatestJob m_previewJob;
    LatestJob m_checkJob;
    bool m_isSaving = false;
};

} // namespace tensorscope
