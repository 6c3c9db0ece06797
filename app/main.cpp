#include "app/commands/Commands.h"
#include "app/dialogs/LoginPrompt.h"
#include "app/files/WorkspaceFile.h"
#include "app/program/CommandLine.h"
#include "app/program/Help.h"
#include "app/window/Launch.h"
#include "model/core/Module.h"
#include "readers/containers/io/Location.h"

#include <QApplication>
#include <QFile>

#include <unistd.h>

namespace tensorscope {
namespace {

bool hasDisplay()
{
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

/// Qt is given no arguments, so that it takes none of ours, such as `--title`, for its own.
std::unique_ptr<QCoreApplication> startQt(Command::Needs needs, char** argv)
{
    static int argumentCount = 1;
    QCoreApplication::setOrganizationName("tensorscope");
    QCoreApplication::setApplicationName("tensorscope");
    QCoreApplication::setApplicationVersion(TENSORSCOPE_VERSION);
    if (needs == Command::Needs::Nothing)
        return std::make_unique<QCoreApplication>(argumentCount, argv);

    // The archive brings its fonts, as a login node may have none.
    if (const std::string fonts = libraryFilePath("fonts.conf"); pathExists(pathFromSystem(fonts.c_str())))
        ::setenv("FONTCONFIG_FILE", fonts.c_str(), 0); // NOLINT(concurrency-mt-unsafe): there is one thread
    if (needs == Command::Needs::Painter || !hasDisplay())
        qputenv("QT_QPA_PLATFORM", "offscreen");
    else if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM") && qEnvironmentVariableIsSet("DISPLAY"))
        qputenv("QT_QPA_PLATFORM", "xcb"); // Debian's VTK draws through GLX only.
    return std::make_unique<QApplication>(argumentCount, argv);
}

/// Qt's remarks on its platform are of no use to someone who asked for a figure.
void hideQtChatter(QtMsgType type, const QMessageLogContext&, const QString& message)
{
    const bool isChatter = message.contains("XDG_RUNTIME_DIR")
                        || message.startsWith("This plugin does not support")
                        || message.startsWith("Detected system locale");
    if (type == QtFatalMsg || !isChatter)
        std::fprintf(stderr, "%s\n", qUtf8Printable(message));
}

ExitCode runWithoutCommand(const QStringList& words, Console& console,
                           const std::function<void(Command::Needs)>& prepare)
{
    LaunchOptions options;
    if (asksForHelp(words) || words == QStringList{"help"}) {
        console.print(programHelp(options.fields()));
        return Done;
    }
    const QStringList paths = parseFlags(words, options.fields(), &console);
    if (options.showsVersion) {
        console.print("tensorscope " TENSORSCOPE_VERSION);
        return Done;
    }
    const auto workspaces = std::ranges::count_if(paths, isWorkspacePath);
    if (workspaces > 1)
        throw Error(Text::tr("a window has one workspace; give only one"));
    if (workspaces == 0)
        console.refuseFlags({"connect"}, Text::tr("without a workspace"));
    if (paths.isEmpty() || workspaces > 0)
        console.refuseFlags(namesOf(options.raw.fields()),
                            workspaces > 0 ? Text::tr("with a workspace") : Text::tr("without a file"));
    if (!hasDisplay() && options.screenshot.isEmpty() && !qEnvironmentVariableIsSet("QT_QPA_PLATFORM"))
        throw Error(Text::tr(
            "there is no display for the window; use --screenshot, or a command: see tensorscope --help"));
    prepare(Command::Needs::Display);
    return runWindow(paths, options, console);
}

int runProgram(int argc, char** argv)
{
    qInstallMessageHandler(hideQtChatter);
    QStringList words;
    for (int index = 1; index < argc; ++index)
        words << pathFromSystem(argv[index]);

    std::unique_ptr<QCoreApplication> application;
    const auto prepare = [&](Command::Needs needs) { application = startQt(needs, argv); };
    if (isStartedForLogin()) {
        prepare(Command::Needs::Display);
        return runLoginPrompt(words.join(' '));
    }
    QFile out;
    QFile err;
    out.open(STDOUT_FILENO, QIODevice::WriteOnly | QIODevice::Unbuffered);
    err.open(STDERR_FILENO, QIODevice::WriteOnly | QIODevice::Unbuffered);
    const bool isCommand = commandNamed(words.value(0)) != nullptr;
    Console console(out, err, isCommand && ::isatty(STDERR_FILENO));
    if (isCommand)
        console.exit(runCommand(words, console, prepare));
    try {
        return runWithoutCommand(words, console, prepare);
    } catch (...) {
        console.fail(currentError().message());
        return Failed;
    }
}

} // namespace
} // namespace tensorscope

int main(int argc, char** argv)
{
    return tensorscope::runProgram(argc, argv);
}
