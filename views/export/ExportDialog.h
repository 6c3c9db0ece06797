#pragma once

#include "views/common/Banner.h"
#include "views/common/OptionsPanel.h"
#include "views/common/Widgets.h"
#include "views/export/Exporter.h"

#include <QCheckBox>
#include <QDialog>

namespace tensorscope {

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
    std::vector<FigureRecipe> m_figures = m_figuresFor(m_context.workspace());
    std::vector<Moment> m_steps;
    std::vector<Kind> m_kinds;
    OptionsPanel* m_panel = new OptionsPanel(m_context.session);
    QComboBox* m_figureBox = choiceBox();
    QComboBox* m_kindBox = choiceBox();
    QCheckBox* m_everyStep = new QCheckBox(tr("One file for each of %1 steps").arg(m_steps.size()));
    QComboBox* m_turntable = choiceBox();
    QLineEdit* m_path = new QLineEdit;
    QWidgetList m_sizeRows;
    QWidgetList m_titleRows;
    QPushButton* m_copyPicture = nullptr;
    QPushButton* m_copyCommand = nullptr;
    QPushButton* m_save = nullptr;
    Banner* m_banner = new Banner;
    Preview* m_preview;
    LatestJob m_previewJob{m_context.activity, tr("Preparing the preview")};
    LatestJob m_checkJob{m_context.activity, tr("Exporting")};
    bool m_isSaving = false;
};

} // namespace tensorscope
