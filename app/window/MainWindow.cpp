#include "app/window/MainWindow.h"

#include "app/commands/WorkspaceFigures.h"
#include "app/files/OutputFile.h"
#include "app/program/CommandLine.h"
#include "app/tree/SourceTree.h"
#include "app/window/FocusRing.h"
#include "app/window/KeyRouter.h"
#include "app/window/Menus.h"
#include "app/window/Notices.h"
#include "app/window/PageArea.h"
#include "app/window/StatusStrip.h"
#include "app/window/StepBar.h"
#include "app/window/Welcome.h"
#include "model/compare/CompareSpec.h"
#include "model/graph/KeptResults.h"
#include "model/run/SourceLabels.h"
#include "views/common/Theme.h"
#include "views/common/Widgets.h"
#include "views/export/ExportDialog.h"
#include "views/health/HealthList.h"
#include "views/pages/PageKinds.h"
#include "views/scene/Scene.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QPointer>

namespace tensorscope {
namespace {

int runPanelCommand(const QStringList& words, Console& console)
{
    return runCommand(words, console);
}

/// The largest that takes the keyboard, which is its list or its picture and not a filter or a button.
QWidget* mainControlOf(const QWidget& panel)
{
    QWidget* best = nullptr;
    const auto areaOf = [](const QWidget* widget) { return widget ? widget->width() * widget->height() : 0; };
    for (QWidget* widget : panel.findChildren<QWidget*>()) {
        if (widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus)
            && areaOf(widget) > areaOf(best))
            best = widget;
    }
    return best;
}

} // namespace

MainWindow::MainWindow(Workbench& bench)
    : m_bench(bench)
{
    constexpr std::int64_t keptResultBytes = 512 << 20;
    inference::KeptResults::setBudget(keptResultBytes);

    auto* status = new StatusStrip(bench.activity);
    lendToViews(status);
    QStackedWidget* stack =
        stackOf({new Welcome(*m_documents, bench.preferences, new Notices(bench.context, *m_documents)),
                 makeWorkArea()});
    setCentralWidget(widgetWith(vbox({{stack, 1}, status})));

    addMenus(*this);
    new KeyRouter(this);
    new FocusRing(this);
    setAcceptDrops(true);
    resize(1280, 720);
    restoreGeometry(bench.preferences.geometry);
    fitToScreen(*this);
    showPanels();
    updateTitle();

    connect(m_documents, &Documents::changed, this, &MainWindow::updateTitle);
    connect(m_exporter, &Exporter::finished, this, [status](const Result<QString>& outcome) {
        status->showMessage(outcome ? *outcome : sentence(outcome.error()));
    });
    connect(&bench.session, &Session::changed, this, [this, stack] {
        const int wanted = m_bench.session.workspace().sources.empty() ? 0 : 1;
        if (stack->currentIndex() != wanted) {
            stack->setCurrentIndex(wanted);
            (wanted == 1 && currentPage() ? static_cast<QWidget*>(currentPage()) : stack)->setFocus();
        }
        updateTitle();
    });
}

void MainWindow::lendToViews(StatusStrip* status)
{
    ViewContext& context = m_bench.context;
    const QPointer<StatusStrip> strip(status);
    context.showReadout = [strip](const QString& text) {
        if (strip)
            strip->showReadout(text);
    };
    context.showMessage = [status](const QString& text) { status->showMessage(text); };
    context.exportFigures = [this] { showExportDialog(); };
    context.fileWriter = [&context]() -> FileWriter {
        return [open = context.snapshot()](const QString& path, const auto& write) {
            writeOutput(path, open, write);
        };
    };
    context.explainChange = [&context](const RunAddress& run, const QString& tag, Step step) {
        const auto explain = [&](Workspace& workspace) {
            explainChange(workspace, context.snapshot(), run, tag, step);
        };
        if (const Result<void> done = attempt([&] { context.session.edit(explain); }); !done)
            context.showMessage(sentence(done.error()));
    };
}

QWidget* MainWindow::makeWorkArea()
{
    ViewContext& context = m_bench.context;
    auto* tree = new SourceTree(context);
    connect(tree, &SourceTree::openAsked, this, [this](const QString& path) { m_documents->open({path}); });
    connect(tree, &SourceTree::relinkAsked, m_documents, &Documents::relink);
    connect(tree, &SourceTree::rawLayoutAsked, m_documents, &Documents::chooseRawLayout);
    m_leftRows = splitterOf(Qt::Vertical, {tree, new HealthList(context)}, {500, 170});
    m_leftRows->setChildrenCollapsible(true);
    m_leftRows->setStretchFactor(0, 1);
    m_leftRows->restoreState(m_bench.preferences.leftRows);

    m_pages = new PageArea(context, new Notices(context, *m_documents));
    m_stepBar = new StepBar(context, *m_pages);
    m_columns =
        splitterOf(Qt::Horizontal, {m_leftRows, widgetWith(vbox({{m_pages, 1}, m_stepBar}))}, {250, 1030});
    m_columns->setStretchFactor(1, 1);
    m_columns->restoreState(m_bench.preferences.columns);
    return m_columns;
}

void MainWindow::showPanels()
{
    m_leftRows->setVisible(m_bench.preferences.showsSources);
    m_pages->setOptionsVisible(m_bench.preferences.showsOptions);
}

void MainWindow::focusNextPanel()
{
    QWidgetList panels = QWidgetList{m_leftRows->widget(0), m_leftRows->widget(1)} + m_pages->regions()
                       + QWidgetList{m_stepBar};
    panels.removeIf([](const QWidget* panel) { return !panel || !panel->isVisible(); });
    const auto holdsFocus = [this](const QWidget* panel) { return panel->isAncestorOf(focusWidget()); };
    if (const auto current = std::ranges::find_if(panels, holdsFocus); current != panels.end())
        std::rotate(panels.begin(), current + 1, panels.end());
    for (QWidget* panel : std::as_const(panels)) {
        if (QWidget* const target = mainControlOf(*panel))
            return target->setFocus(Qt::TabFocusReason);
    }
}

void MainWindow::updateTitle()
{
    const QStringList names = sourceLabels(m_bench.session.workspace().sources);
    const QString& workspace = m_documents->workspacePath();
    const QString subject = workspace.isEmpty()
                              ? names.mid(0, 4).join(", ")
                              : workspace.section('/', -1) + (m_bench.session.isModified() ? "*" : "");
    setWindowTitle(subject.isEmpty() ? "Tensorscope" : subject + QStringLiteral(" – Tensorscope"));
}

Page* MainWindow::currentPage() const
{
    return m_pages->currentPage();
}

bool MainWindow::isSettled() const
{
    return !m_bench.activity.isBusy() && !m_pages->hasRefreshPending();
}

void MainWindow::showExportDialog()
{
    const Page* page = currentPage();
    const auto figures = [page](const Workspace& asked) { return page->figures(asked); };
    const Workspace& workspace = m_bench.session.workspace();
    if (figures(workspace).empty() && keptPanels(workspace).empty())
        return m_bench.context.showMessage(tr("This page has nothing to export"));
    m_stepBar->refresh();
    std::vector<Moment> moments;
    for (const Step step : m_stepBar->stops())
        moments.push_back({step, m_stepBar->scale()});
    ExportDialog::Extras extras{.sheet = [this](const Workspace& asked) {
        FigureRecipe sheet = sheetRecipe(m_bench.store.snapshot(), asked, runPanelCommand);
        if (sheet.needsDisplay)
            nerf::prepareSceneRendering();
        return sheet;
    }};
    if (workspace.page == pageName::curves)
        extras.allFigures =
            std::bind_front(pageKinds()[pageIndex(workspace.page)].figures, m_bench.store.snapshot());
    (new ExportDialog(m_bench.context, *m_exporter, figures, std::move(moments), this, extras))->open();
}

void MainWindow::exportWebPage()
{
    auto* dialog = new QFileDialog(this, tr("Export Web Page"), {}, tr("Web page (*.html)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("html");
    dialog->selectFile("figures.html");
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
        nerf::prepareSceneRendering();
        const auto list = [snapshot = m_bench.store.snapshot(), workspace = m_bench.session.workspace()](
                              const Task&) { return workspaceFigures(snapshot, workspace, runPanelCommand); };
        m_exporter->writeWebPage(path, QFileInfo(path).completeBaseName(), list);
    });
    dialog->open();
}

void MainWindow::copy()
{
    if (currentPage()->copySelection())
        return;
    const std::vector<FigureRecipe> figures = currentPage()->figures(m_bench.session.workspace());
    if (figures.empty() || !figures.front().prepare)
        return m_bench.context.showMessage(tr("This page has no picture to copy"));
    m_exporter->copyPicture(figures.front());
}

void MainWindow::copyCommand()
{
    const std::vector<FigureRecipe> figures = currentPage()->figures(m_bench.session.workspace());
    if (figures.empty())
        return m_bench.context.showMessage(tr("This page has nothing to export"));
    m_exporter->copyCommand(figures.front(), fileNameFor(figures.front()) + ".png");
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    // Never a move, which would have the file manager delete the user's file.
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(!localPathsOf(*event->mimeData()).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    const QStringList paths = localPathsOf(*event->mimeData());
    Page* page = currentPage();
    if (paths.size() != 1 || !page || !page->isVisible() || !page->takeDroppedFile(paths.front()))
        m_documents->open(paths);
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (m_documents->hasUnsavedChanges()) {
        event->ignore();
        return m_documents->resolveUnsavedChanges([this] { close(); });
    }
    Preferences& preferences = m_bench.preferences;
    preferences.geometry = saveGeometry();
    preferences.columns = m_columns->saveState();
    preferences.leftRows = m_leftRows->saveState();
}

} // namespace tensorscope
