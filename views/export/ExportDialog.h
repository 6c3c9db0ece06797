#pragma once

#include "views/common/Banner.h"
#include "views/common/OptionsPanel.h"
#include "views/common/Widgets.h"
#include "views/export/Exporter.h"
#include "views/export/FigurePreview.h"
#include "views/export/LabelForm.h"
#include "views/export/SheetForm.h"

#include <QCheckBox>
#include <QDialog>

namespace tensorscope {

/// The figure editor: picks one of a page's figures, the data behind it or the sheet, and shows what will be
/// written.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    using Figures = std::function<std::vector<FigureRecipe>(const Workspace&)>;

    struct Extras {
        /// For a page that lists only the figures in view: all of them. A worker may call it.
        Figures allFigures;
        std::function<FigureRecipe(const Workspace&)> sheet;
    };

    /// There must be a figure, or a sheet. `steps` are those of a numbered series.
    ExportDialog(ViewContext& context, Exporter& exporter, Figures figures, std::vector<Moment> steps,
                 QWidget* parent, Extras extras = {});

    void reject() override;

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Batch;
    struct Kind {
        QString suffix;
        std::optional<std::size_t> data;
    };

    QWidget* makeSide();
    QLayout* makeFooter();
    Binding<FigureOptions> labelBinding();
    bool showsSheet() const;
    std::size_t figureIndex() const;
    std::optional<std::size_t> chosenPanel() const;
    const FigureRecipe& recipe() const;
    const Figures& figuresFor() const;
    const Kind& kind() const;
    QString path() const;
    bool differsByStep() const;
    void listFigures();
    void listUnseenFigures();
    void followWorkspace();
    void addToSheet();
    void chooseFigure();
    void rememberKind();
    void chooseKind();
    void showControls();
    void preview();
    void browse();
    void save(bool mayReplace);
    void gather(const std::shared_ptr<Batch>& batch);

    ViewContext& m_context;
    Exporter& m_exporter;
    Figures m_pageFigures;
    Extras m_extras;
    /// Those in view come first.
    std::vector<FigureRecipe> m_figures = m_pageFigures(m_context.workspace());
    std::size_t m_seenFigures = m_figures.size();
    /// It has no `prepare` while it has no panel.
    FigureRecipe m_sheet;
    FigureReport m_report;
    std::vector<Moment> m_steps;
    std::vector<Kind> m_kinds;
    OptionsPanel* m_panel = new OptionsPanel(m_context.session);
    QComboBox* m_figureBox = choiceBox();
    QComboBox* m_kindBox = choiceBox();
    QCheckBox* m_everyStep = new QCheckBox(tr("One file for each of %1 steps").arg(m_steps.size()));
    QComboBox* m_turntable = choiceBox();
    QLineEdit* m_path = new QLineEdit;
    QWidgetList m_sizeRows;
    std::optional<SheetForm> m_sheetForm;
    std::optional<LabelForm> m_labelForm;
    QPushButton* m_addToSheet = nullptr;
    QPushButton* m_copyPicture = nullptr;
    QPushButton* m_copyCommand = nullptr;
    QPushButton* m_save = nullptr;
    Banner* m_banner = new Banner;
    Banner* m_remarks = new Banner;
    FigurePreview* m_preview = new FigurePreview(m_context.activity);
    LatestJob m_listJob{m_context.activity, tr("Listing the figures")};
    LatestJob m_checkJob{m_context.activity, tr("Exporting")};
    bool m_isSaving = false;
};

} // namespace tensorscope
