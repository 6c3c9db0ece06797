#include "app/window/Launch.h"

#include "app/dialogs/LoginPrompt.h"
#include "app/files/OutputFile.h"
#include "app/files/WorkspaceTrust.h"
#include "app/window/Documents.h"
#include "app/window/LastSession.h"
#include "app/window/MainWindow.h"
#include "views/export/FigureFile.h"
#include "views/pages/PageKinds.h"

#include <QApplication>
#include <QTimer>

namespace tensorscope {
namespace {

QStringList lookNames()
{
    return {"saved", "light", "dark"};
}

/// Drawing may itself start work, as when a pane first learns its size, so the picture is taken only
/// after one that was followed by none.
QImage grabWhenSettled(MainWindow& window)
{
    const auto settle = [&window] {
        bool hasWaited = false;
        for (int quietPasses = 0; quietPasses < 3; ++quietPasses) {
            QApplication::processEvents();
            if (window.isSettled())
                continue;
            hasWaited = true;
            quietPasses = -1;
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        return hasWaited;
    };
    QTimer heartbeat;
    heartbeat.start(5);
    QImage picture;
    settle();
    do
        picture = window.grab().toImage();
    while (settle());
    return picture;
}

} // namespace

Fields LaunchOptions::fields()
{
    const Fields own{
        field("view", view, pageNames().join('|'), Text::tr("The page to open on")),
        field("screenshot", screenshot, "OUT.png",
              Text::tr("Save the window once all work has finished, and exit")),
        field("size", size, "WxH", Text::tr("The window's size")),
        choice("theme", theme, lookNames(), Text::tr("The theme, for this run only")),
        flag("demo", opensDemo, Text::tr("Open the demo: two training runs of a small NeRF")),
        connectFlag(connects),
        flag("version", showsVersion, Text::tr("Print the version")),
    };
    return own + raw.fields();
}

ExitCode runWindow(const QStringList& paths, const LaunchOptions& options, Console& console)
{
    const auto page = options.view ? std::optional(pageNames()[pageIndex(*options.view)]) : std::nullopt;
    // A screenshot neither depends on the user's layout nor disturbs it.
    const bool isInteractive = options.screenshot.isEmpty();
    // `--screenshot a.pt b.pt` has lost its output's name.
    if (!isInteractive && suffixOf(options.screenshot) != u"png")
        throw Error(Text::tr("--screenshot needs a name that ends in .png"), options.screenshot);
    Workbench bench{isInteractive ? Preferences::load() : Preferences()};
    applyNamedTheme(options.theme == LaunchOptions::Look::Saved ? bench.preferences.theme
                                                                : lookNames()[int(options.theme)]);
    QApplication::setWindowIcon(QIcon(":/icons/tensorscope.svg"));
    QApplication::setDesktopFileName("org.tensorscope.Tensorscope");

    MainWindow window(bench);
    if (options.size)
        window.resize(QSizeF(options.size->width, options.size->height).boundedTo({8192, 8192}).toSize());
    ExitCode status = Done;
    if (!isInteractive) {
        QObject::connect(&window.documents(), &Documents::warned,
                         [&](const Error& problem) { console.warn(problem); });
        QObject::connect(&window.documents(), &Documents::failed, [&](const Error& error) {
            console.fail(error.message());
            status = Failed;
        });
    }
    using enum Documents::Connecting;
    window.documents().setConnecting(options.connects ? Allow : isInteractive ? Ask : Refuse);
    std::optional<LastSession> lastSession;
    if (isInteractive) {
        askLoginsOver(window);
        lastSession.emplace(bench, window.documents());
    }
    window.documents().open(options.opensDemo ? paths + QStringList{demoFolder()} : paths, page,
                            options.raw.layout());
    window.show();
    if (isInteractive) {
        QApplication::exec();
        return Done;
    }

    const QImage picture = grabWhenSettled(window);
    writeOutput(options.screenshot, bench.store.snapshot(),
                [&](QIODevice& file) { writeFigure(file, picture); });
    for (const SourcePointer& source : bench.store.snapshot().sources) {
        if (source->failure) {
            console.fail(source->failure->message());
            status = Failed;
        }
    }
    return status;
}

} // namespace tensorscope
