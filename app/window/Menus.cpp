#include "app/window/Menus.h"

#include "app/dialogs/FindDialog.h"
#include "app/dialogs/HelpDialogs.h"
#include "app/dialogs/ManualDialog.h"
#include "app/window/Documents.h"
#include "app/window/MainWindow.h"
#include "app/window/PageArea.h"
#include "app/window/StepBar.h"
#include "views/common/Widgets.h"
#include "views/pages/PageKinds.h"

#include <QActionGroup>
#include <QMenuBar>

namespace tensorscope {
namespace {

/// Enabled only while `isPossible` holds for the session.
void enableWhile(QAction* action, Session& session, const std::function<bool()>& isPossible)
{
    action->setEnabled(isPossible());
    QObject::connect(&session, &Session::changed, action,
                     [action, isPossible] { action->setEnabled(isPossible()); });
}

void enableWhileOpen(QAction* action, Session& session)
{
    enableWhile(action, session, [&session] { return !session.workspace().sources.empty(); });
}

void addFileMenu(MainWindow& window)
{
    Workbench& bench = window.bench();
    Documents* documents = &window.documents();
    QMenu* menu = window.menuBar()->addMenu(Text::tr("&File"));
    menu->addAction(Text::tr("Open File…"), QKeySequence("Ctrl+O"), documents, &Documents::chooseFiles);
    menu->addAction(Text::tr("Open Folder…"), QKeySequence("Ctrl+Shift+O"), documents,
                    &Documents::chooseFolder);
    menu->addAction(Text::tr("Open Remote…"), QKeySequence("Ctrl+Shift+R"), documents,
                    &Documents::chooseRemote);
    QMenu* recent = menu->addMenu(Text::tr("Open Recent"));
    QObject::connect(menu, &QMenu::aboutToShow, recent, [recent, documents, &bench] {
        recent->clear();
        recent->setEnabled(!bench.preferences.recent.isEmpty());
        for (const QString& path : std::as_const(bench.preferences.recent))
            recent->addAction(plainMenuText(path), [documents, path] { documents->open({path}); });
    });
    QAction* last =
        menu->addAction(Text::tr("Reopen the Last Session"), documents, &Documents::reopenLastSession);
    last->setEnabled(!bench.preferences.lastSession.isEmpty());
    menu->addAction(Text::tr("Open the Demo"), documents, &Documents::openDemo);
    menu->addAction(Text::tr("Open Pasted Tensor"), QKeySequence("Ctrl+V"), documents, &Documents::paste);
    menu->addSeparator();
    const auto reload = [&window] {
        window.documents().reload();
        window.pages().redo();
    };
    for (QAction* action : {
             menu->addAction(Text::tr("Save Workspace"), QKeySequence("Ctrl+S"), documents, &Documents::save),
             menu->addAction(Text::tr("Save Workspace As…"), QKeySequence("Ctrl+Shift+S"), documents,
                             &Documents::saveAs),
             menu->addSeparator(),
             menu->addAction(Text::tr("Reload"), QKeySequence("F5"), reload),
             menu->addAction(Text::tr("Close All"), QKeySequence("Ctrl+W"), documents, &Documents::closeAll),
         })
        enableWhileOpen(action, bench.session);
    menu->addAction(Text::tr("Quit"), QKeySequence("Ctrl+Q"), &window, &QWidget::close);
}

void addAppearanceActions(QMenu& menu, MainWindow& window)
{
    Preferences& preferences = window.bench().preferences;
    const auto addToggle = [&](const QString& text, const QString& keys, bool& isShown) {
        QAction* action = menu.addAction(text, QKeySequence(keys), [&window, &isShown](bool shows) {
            isShown = shows;
            window.showPanels();
        });
        action->setCheckable(true);
        action->setChecked(isShown);
    };
    addToggle(Text::tr("Sources Panel"), "Ctrl+B", preferences.showsSources);
    addToggle(Text::tr("Options Panel"), "Ctrl+Shift+B", preferences.showsOptions);

    QMenu* themes = menu.addMenu(Text::tr("Theme"));
    auto* group = new QActionGroup(themes);
    const std::array<std::pair<QString, QString>, 3> choices{
        {{Text::tr("As the Desktop"), ""}, {Text::tr("Light"), "light"}, {Text::tr("Dark"), "dark"}}};
    for (const auto& choice : choices) {
        QAction* action = themes->addAction(choice.first, [&preferences, name = choice.second] {
            preferences.theme = name;
            applyNamedTheme(name);
        });
        action->setCheckable(true);
        action->setChecked(preferences.theme == choice.second);
        group->addAction(action);
    }
}

void addViewMenu(MainWindow& window)
{
    Session& session = window.bench().session;
    QMenu* menu = window.menuBar()->addMenu(Text::tr("&View"));
    enableWhile(menu->addAction(Text::tr("Undo"), QKeySequence("Ctrl+Z"), &session, &Session::undo), session,
                [&session] { return session.canUndo(); });
    QAction* redo = menu->addAction(Text::tr("Redo"), &session, &Session::redo);
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    enableWhile(redo, session, [&session] { return session.canRedo(); });
    QAction* find = menu->addAction(Text::tr("Find Anything…"),
                                    [&window] { (new FindDialog(window.bench().context, &window))->open(); });
    find->setShortcuts({QKeySequence("Ctrl+K"), QKeySequence("Ctrl+F")});
    menu->addSeparator();

    QList<QAction*> needSources;
    for (int index = 0; index < std::ssize(pageKinds()); ++index) {
        needSources << menu->addAction(
            pageKinds()[index].title, QKeySequence(QString("Ctrl+%1").arg(index + 1)),
            [&window, index] { turnTo(window.bench().context, pageKinds()[index].name); });
    }
    QAction* keep =
        menu->addAction(Text::tr("Keep This Page in View"), QKeySequence("Ctrl+P"), [&window, &session] {
            const Workspace& workspace = session.workspace();
            pinPage(window.bench().context,
                    workspace.pinnedPage == workspace.page ? QString() : workspace.page);
        });
    keep->setCheckable(true);
    QObject::connect(&session, &Session::changed, keep, [keep, &session] {
        keep->setChecked(session.workspace().pinnedPage == session.workspace().page);
    });
    needSources << keep
                << menu->addAction(Text::tr("Next Panel"), QKeySequence("F6"), &window,
                                   &MainWindow::focusNextPanel);
    menu->addSeparator();
    StepBar* steps = &window.stepBar();
    needSources
        << menu->addAction(Text::tr("Fit"), QKeySequence("F"), [&window] { window.currentPage()->fit(); })
        << menu->addAction(Text::tr("Play or Pause"), QKeySequence("Space"), steps, &StepBar::togglePlaying)
        << menu->addAction(Text::tr("Previous Step"), QKeySequence("Left"), [steps] { steps->advance(-1); })
        << menu->addAction(Text::tr("Next Step"), QKeySequence("Right"), [steps] { steps->advance(1); });
    for (QAction* action : std::as_const(needSources))
        enableWhileOpen(action, session);
    menu->addSeparator();
    addAppearanceActions(*menu, window);
}

void addExportMenu(MainWindow& window)
{
    QMenu* menu = window.menuBar()->addMenu(Text::tr("&Export"));
    for (QAction* action : {
             menu->addAction(Text::tr("Export Figure or Data…"), QKeySequence("Ctrl+E"), &window,
                             &MainWindow::showExportDialog),
             menu->addAction(Text::tr("Export Web Page…"), &window, &MainWindow::exportWebPage),
             menu->addAction(Text::tr("Copy Picture or Rows"), QKeySequence("Ctrl+C"), &window,
                             &MainWindow::copy),
             menu->addAction(Text::tr("Copy as Command"), QKeySequence("Ctrl+Shift+C"), &window,
                             &MainWindow::copyCommand),
         })
        enableWhileOpen(action, window.bench().session);
}

} // namespace

void addMenus(MainWindow& window)
{
    addFileMenu(window);
    addViewMenu(window);
    addExportMenu(window);
    QMenu* help = window.menuBar()->addMenu(Text::tr("&Help"));
    help->addAction(Text::tr("Manual"), QKeySequence("Shift+F1"), [&window] {
        (new ManualDialog(window.bench().activity, dataFolder("manual"), &window))->show();
    });
    help->addAction(Text::tr("Keys and Mouse"), QKeySequence("F1"), [&window] { showKeys(window); });
    help->addAction(Text::tr("About Tensorscope"), [&window] { showAbout(window); });
}

} // namespace tensorscope
