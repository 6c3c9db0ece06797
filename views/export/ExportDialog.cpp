#include "views/export/ExportDialog.h"

#include "views/common/Theme.h"
#include "views/export/ExportDialogSpec.h"
#include "views/export/FigureFile.h"
#include "views/export/FigureSizeForm.h"
#include "views/export/SheetSpec.h"

#include <QDeadlineTimer>
#include <QFileDialog>
#include <QKeyEvent>
#include <QScreen>
#include <QScrollArea>

namespace tensorscope {
namespace {

/// Where the last export of this run of the program went.
QString& lastExportFolder()
{
    static QString folder = QDir::currentPath() == "/" ? QDir::homePath() : QDir::currentPath();
    return folder;
}

} // namespace

ExportDialog::ExportDialog(ViewContext& context, Exporter& exporter, Figures figures,
                           std::vector<Moment> steps, QWidget* parent, Extras extras)
    : QDialog(parent)
    , m_context(context)
    , m_exporter(exporter)
    , m_pageFigures(std::move(figures))
    , m_extras(std::move(extras))
    , m_steps(std::move(steps))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export"));
    // The margin is for the window's frame.
    resize(QSize(1060, 690).boundedTo(screen()->availableSize() - QSize(20, 50)));
    setLayout(vbox({{hbox({makeSide(), divider(Qt::Horizontal), {vbox({{m_preview, 1}, m_remarks}), 1}}), 1},
                    divider(),
                    m_banner,
                    makeFooter()}));

    m_preview->onDrawn = [this](const FigureReport& report) {
        m_report = report;
        QStringList sentences;
        for (const QString& remark : kind().data ? QStringList() : report.remarks)
            sentences << sentence(Error(remark)) + '.';
        m_remarks->showText(Banner::Tone::Warning, sentences.join(' '));
        showControls();
    };
    connect(m_figureBox, &QComboBox::activated, this, &ExportDialog::chooseFigure);
    connect(m_kindBox, &QComboBox::activated, this, &ExportDialog::rememberKind);
    connect(&context.session, &Session::changed, this, &ExportDialog::followWorkspace);
    connect(m_path, &QLineEdit::textEdited, this, [this](const QString& text) {
        const auto typed = std::ranges::find(m_kinds, suffixOf(text), &Kind::suffix);
        if (typed != m_kinds.end() && typed->suffix != kind().suffix) {
            m_kindBox->setCurrentIndex(int(typed - m_kinds.begin()));
            rememberKind();
        }
    });
    connect(&exporter, &Exporter::finished, this, [this](const Result<QString>& outcome) {
        m_save->setEnabled(true);
        if (std::exchange(m_isSaving, false) && outcome)
            return accept();
        m_banner->showText(outcome ? Banner::Tone::Notice : Banner::Tone::Error,
                           outcome ? *outcome : sentence(outcome.error()));
    });
    listFigures();
    chooseFigure();
    listUnseenFigures();
}

QWidget* ExportDialog::makeSide()
{
    m_panel->addSection(tr("What"));
    m_panel->addRow(tr("Figure"), m_figureBox);
    m_panel->addRow(tr("Format"), m_kindBox);
    m_panel->addRow({}, m_everyStep, tr("The step goes at the end of each file's name"));
    m_turntable->addItem(tr("Off"), 0);
    for (const int frames : {12, 36, 60, 120, 360})
        m_turntable->addItem(tr("%1 frames").arg(frames), frames);
    m_panel->addRow(tr("Turntable"), m_turntable, tr("Numbered files, from a camera that goes once around"));
    // A series is of one kind or the other.
    connect(m_turntable, &QComboBox::activated, m_everyStep, [this] { m_everyStep->setChecked(false); });
    connect(m_everyStep, &QCheckBox::clicked, m_turntable, [this] { m_turntable->setCurrentIndex(0); });
    m_addToSheet = m_panel->addButton(
        tr("Add to Sheet"), [this] { addToSheet(); },
        tr("Figures of any pages can be the panels of one sheet"));
    m_sizeRows << m_panel->addSection(tr("Size")) << addFigureSizeControls(*m_panel, m_context.session);
    m_sheetForm.emplace(*m_panel, m_context.session, [this] {
        showControls();
        m_labelForm->restart();
    });
    m_labelForm.emplace(*m_panel, labelBinding());

    auto* side = new QScrollArea;
    side->setFrameShape(QFrame::NoFrame);
    side->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    side->setWidgetResizable(true);
    m_panel->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    side->setWidget(m_panel);
    side->setFixedWidth(310);
    return side;
}

Binding<FigureOptions> ExportDialog::labelBinding()
{
    const auto get = [this] {
        const std::vector<KeptPanel> panels = keptPanels(m_context.workspace());
        const std::optional<std::size_t> panel = chosenPanel();
        return panel && *panel < panels.size() ? panels[*panel].labels
                                               : figureOptionsOf(m_context.workspace(), recipe().name);
    };
    const auto set = [this](const FigureOptions& options) {
        m_context.session.edit([&](Workspace& workspace) {
            if (!chosenPanel())
                return setFigureOptions(workspace, recipe().name, options);
            std::vector<KeptPanel> panels = keptPanels(workspace);
            panels.at(*chosenPanel()).labels = options;
            setKeptPanels(workspace, panels);
        });
    };
    return {get, set};
}

QLayout* ExportDialog::makeFooter()
{
    m_copyPicture = pushButton(tr("Copy Picture"), {}, [this] { m_exporter.copyPicture(recipe()); });
    m_copyCommand =
        pushButton(tr("Copy as Command"), {}, [this] { m_exporter.copyCommand(recipe(), path()); });
    m_path->setAccessibleName(tr("File"));
    m_save = pushButton(tr("Save"), {}, [this] { save(false); });
    m_save->setFont(figureFont(13, QFont::DemiBold));
    connect(m_path, &QLineEdit::returnPressed, m_save, &QPushButton::click);
    return hbox({m_copyPicture,
                 m_copyCommand,
                 Gap{10},
                 {m_path, 1},
                 pushButton(tr("Browse…"), {}, [this] { browse(); }),
                 pushButton(tr("Cancel"), {}, [this] { reject(); }),
                 m_save},
                {12, 10, 12, 10}, 8);
}

bool ExportDialog::showsSheet() const
{
    return m_figures.empty() || (m_sheet.prepare && m_figureBox->currentIndex() == 0);
}

std::size_t ExportDialog::figureIndex() const
{
    return std::size_t(std::max(0, m_figureBox->currentIndex() - (m_sheet.prepare ? 1 : 0)));
}

std::optional<std::size_t> ExportDialog::chosenPanel() const
{
    return showsSheet() ? m_sheetForm->chosenPanel() : std::nullopt;
}

const FigureRecipe& ExportDialog::recipe() const
{
    return showsSheet() ? m_sheet : m_figures[figureIndex()];
}

/// Those among which the chosen one is.
const ExportDialog::Figures& ExportDialog::figuresFor() const
{
    return figureIndex() < m_seenFigures ? m_pageFigures : m_extras.allFigures;
}

/// The sheet comes first, if it has a panel. What was chosen stays so.
void ExportDialog::listFigures()
{
    const bool staysOnSheet = showsSheet();
    const auto chosen = int(figureIndex());
    const std::size_t panels = m_extras.sheet ? keptPanels(m_context.workspace()).size() : 0;
    m_sheet = panels > 0 ? m_extras.sheet(m_context.workspace()) : FigureRecipe();
    QStringList names;
    if (panels > 0)
        names << (panels == 1 ? tr("Sheet of 1 panel") : tr("Sheet of %1 panels").arg(panels));
    for (const FigureRecipe& figure : m_figures)
        names << figure.name.left(200);
    setChoices(*m_figureBox, names);
    m_figureBox->setCurrentIndex(staysOnSheet ? 0 : chosen + (panels > 0 ? 1 : 0));
}

/// There may be thousands, so a worker makes them.
void ExportDialog::listUnseenFigures()
{
    if (!m_extras.allFigures)
        return;
    const auto list = [all = m_extras.allFigures, workspace = m_context.workspace(),
                       seen = m_figures](const Task&) {
        std::vector<FigureRecipe> figures = all(workspace);
        std::erase_if(figures, [&](const FigureRecipe& figure) {
            return std::ranges::count(seen, figure.command, &FigureRecipe::command) > 0;
        });
        return figures;
    };
    m_listJob.start(list, [this](const Result<std::vector<FigureRecipe>>& unseen) {
        if (!unseen)
            return m_banner->showProblem(unseen.error());
        m_figures.insert(m_figures.end(), unseen->begin(), unseen->end());
        listFigures();
    });
}

void ExportDialog::followWorkspace()
{
    const bool showedSheet = showsSheet();
    listFigures();
    if (showedSheet && !m_sheet.prepare)
        return m_figures.empty() ? reject() : chooseFigure();
    preview();
}

void ExportDialog::addToSheet()
{
    std::vector<KeptPanel> panels = keptPanels(m_context.workspace());
    panels.push_back(KeptPanel::of(recipe(), m_context.workspace()));
    m_context.session.edit([&](Workspace& workspace) { setKeptPanels(workspace, panels); });
    m_banner->showText(Banner::Tone::Notice,
                       tr("It is now panel %1. Add more from here, or from any other page.")
                           .arg(panelMark(panels.size() - 1)));
    m_banner->offer(tr("Show Sheet"), [this] {
        m_figureBox->setCurrentIndex(0);
        chooseFigure();
    });
}

const ExportDialog::Kind& ExportDialog::kind() const
{
    return m_kinds[m_kindBox->currentIndex()];
}

QString ExportDialog::path() const
{
    QString typed = m_path->text().trimmed();
    if (typed.startsWith("~/"))
        typed = QDir::homePath() + typed.sliced(1);
    return suffixOf(typed) == kind().suffix ? typed : typed + '.' + kind().suffix;
}

/// A figure's command holds all that it depends on. One without a command may well differ.
bool ExportDialog::differsByStep() const
{
    if (m_steps.size() < 2 || showsSheet())
        return false;
    Workspace workspace = m_context.workspace();
    const auto isSameAt = [&](const Moment& step) {
        workspace.cursor = step;
        const std::vector<FigureRecipe> figures = figuresFor()(workspace);
        return std::ranges::count(figures, recipe().command, &FigureRecipe::command) > 0;
    };
    return recipe().command.isEmpty() || !isSameAt(m_steps.front()) || !isSameAt(m_steps.back());
}

void ExportDialog::chooseFigure()
{
    m_kinds.clear();
    m_kindBox->clear();
    const QStringList formats = recipe().isPixelsOnly ? QStringList{"png"} : figureSuffixes();
    for (const QString& suffix : recipe().prepare ? formats : QStringList()) {
        m_kinds.push_back({suffix});
        m_kindBox->addItem(suffix.toUpper());
    }
    for (std::size_t index = 0; index < recipe().data.size(); ++index) {
        m_kinds.push_back({recipe().data[index].suffix, index});
        m_kindBox->addItem(
            QString("%1 (.%2)").arg(recipe().data[index].description, recipe().data[index].suffix));
    }
    const auto remembered =
        std::ranges::find(m_kinds, m_context.workspace().spec<ExportDialogSpec>().format, &Kind::suffix);
    m_kindBox->setCurrentIndex(remembered == m_kinds.end() ? 0 : int(remembered - m_kinds.begin()));
    m_report = {};
    m_labelForm->restart();
    m_path->setText(lastExportFolder() + '/' + fileNameFor(recipe()));
    m_panel->setRowVisible(m_everyStep, differsByStep());
    m_copyCommand->setEnabled(!recipe().command.isEmpty());
    m_copyPicture->setEnabled(bool(recipe().prepare));
    chooseKind();
}

void ExportDialog::rememberKind()
{
    m_context.session.amend(
        [this](Workspace& workspace) { workspace.setSpec(ExportDialogSpec{kind().suffix}); });
    chooseKind();
}

void ExportDialog::chooseKind()
{
    if (suffixOf(m_path->text()) != kind().suffix)
        m_path->setText(withoutSuffix(m_path->text()) + '.' + kind().suffix);
    m_banner->clear();
    preview();
}

void ExportDialog::showControls()
{
    const bool isPicture = !kind().data;
    const bool hasText = isPicture && !recipe().isPixelsOnly;
    m_panel->setRowVisible(m_turntable, recipe().turned && isPicture);
    m_panel->setRowVisible(m_addToSheet,
                           m_extras.sheet && isPicture && !showsSheet() && !recipe().command.isEmpty());
    m_panel->setRowsVisible(m_sizeRows, isPicture);
    m_panel->setRowVisible(m_sizeRows.back(), hasText);
    m_sheetForm->setVisible(showsSheet());
    const FigureReport none;
    const std::optional<std::size_t> panel = chosenPanel();
    const FigureReport& report = !panel                          ? m_report
                               : *panel < m_report.panels.size() ? m_report.panels[*panel]
                                                                 : none;
    m_labelForm->showFor(hasText ? &report : nullptr);
}

void ExportDialog::preview()
{
    showControls();
    if (!recipe().prepare && QStringList{"csv", "md", "tex"}.contains(kind().suffix))
        return m_preview->showText(recipe().data[*kind().data]);
    m_preview->showFigure(recipe(), figureOptionsOf(m_context.workspace(), recipe().name),
                          kind().data ? tr("The data behind this figure, in full") : QString());
}

void ExportDialog::browse()
{
    const QString chosen = QFileDialog::getSaveFileName(this, tr("Export To"), path(), "*." + kind().suffix,
                                                        nullptr, QFileDialog::DontConfirmOverwrite);
    if (!chosen.isEmpty())
        m_path->setText(chosen);
}

/// The files of one press of Save, with all that the dialog's controls said at that moment.
struct ExportDialog::Batch {
    /// For a numbered series, this says which figure, and the path that the numbers go into.
    Exporter::Request model;
    Figures figuresFor;
    std::size_t figureIndex;
    Workspace workspace;
    /// None for a single file.
    std::vector<Moment> steps;
    /// 0 for no turntable.
    std::size_t frames;
    bool mayReplace;
    std::deque<Exporter::Request> requests;

    bool isComplete() const { return requests.size() == std::max({steps.size(), frames, std::size_t(1)}); }

    void addNext()
    {
        if (frames > 0) {
            const std::int64_t frame = std::ssize(requests);
            return requests.push_back({model.recipe.turned(double(frame) / double(frames)), model.data,
                                       numberedPath(model.path, frame, std::int64_t(frames) - 1)});
        }
        if (steps.empty())
            return requests.push_back(model);

        workspace.cursor = steps[requests.size()];
        const Step step = workspace.cursor->step;
        const std::vector<FigureRecipe> figures = figuresFor(workspace);
        const auto named = std::ranges::find(figures, model.recipe.name, &FigureRecipe::name);
        const std::size_t position = named == figures.end() ? figureIndex : named - figures.begin();
        if (position >= figures.size() || (model.data && *model.data >= figures[position].data.size()))
            throw Error(ExportDialog::tr("this figure does not exist at step %1").arg(step));

        requests.push_back(
            {figures[position], model.data, numberedPath(model.path, step, steps.back().step)});
    }
};

void ExportDialog::save(bool mayReplace)
{
    gather(std::make_shared<Batch>(
        Batch{.model = {recipe(), kind().data, path()},
              .figuresFor = figuresFor(),
              .figureIndex = figureIndex(),
              .workspace = m_context.workspace(),
              .steps = m_everyStep->isChecked() && m_everyStep->isVisible() ? m_steps : std::vector<Moment>(),
              .frames = m_turntable->isVisible() ? m_turntable->currentData().toUInt() : 0,
              .mayReplace = mayReplace}));
}

/// Only the GUI thread may ask a page for its figures, so a long series is gathered a little at a time.
void ExportDialog::gather(const std::shared_ptr<Batch>& batch)
{
    const QDeadlineTimer turn(15);
    QStringList paths;
    do {
        if (const Result<void> added = attempt([&] { batch->addNext(); }); !added)
            return m_banner->showProblem(added.error());
        if (!batch->mayReplace)
            paths << batch->requests.back().path;
    } while (!batch->isComplete() && !turn.hasExpired());

    const auto findExisting = [paths](const Task& task) {
        for (const QString& file : paths) {
            task.throwIfStopped();
            if (QFileInfo::exists(file))
                return file;
        }
        return QString();
    };
    m_checkJob.start(findExisting, [this, batch](const Result<QString>& existing) {
        if (!existing)
            return;
        if (!existing->isEmpty()) {
            m_banner->showText(Banner::Tone::Warning, tr("%1 exists already.").arg(*existing));
            return m_banner->offer(tr("Replace"), [this] { save(true); });
        }
        if (!batch->isComplete())
            return gather(batch);

        lastExportFolder() = QFileInfo(batch->model.path).absolutePath();
        m_isSaving = true;
        m_save->setEnabled(false);
        m_banner->showText(Banner::Tone::Notice, tr("Writing…"));
        m_exporter.write(std::move(batch->requests));
    });
}

void ExportDialog::reject()
{
    m_checkJob.cancel();
    if (m_isSaving)
        m_exporter.cancel();
    QDialog::reject();
}

void ExportDialog::keyPressEvent(QKeyEvent* event)
{
    // Return in a size box applies the size, and must not press a button as well.
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QDialog::keyPressEvent(event);
}

} // namespace tensorscope
