#include "app/cli/Console.h"

#include "app/files/OutputFile.h"
#include "app/files/OutputGuard.h"
#include "app/files/WorkspaceFile.h"
#include "readers/folders/NewestStep.h"
#include "readers/folders/SourceReader.h"
#include "views/export/FigureFile.h"
#include "views/export/Writing.h"

#include <condition_variable>
#include <cstdio>
#include <cstdlib>

namespace tensorscope {
namespace {

void showProgressUntilStopped(const std::stop_token& stop, const Task::Progress& progress)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    bool hasDrawn = false;
    while (!sleeper.wait_for(lock, stop, std::chrono::milliseconds(400),
                             [&] { return stop.stop_requested(); })) {
        if (progress >= 0) {
            std::fprintf(stderr, "\r%3.0f%%", 100 * progress);
            hasDrawn = true;
        }
    }
    if (hasDrawn)
        std::fputs("\r    \r", stderr);
}

/// Empty if none of the flags was given.
QString idleFlagsText(const QStringList& given, const QStringList& flags, const QString& circumstance)
{
    QStringList idle;
    for (const QString& flag : given) {
        if (flags.contains(flag))
            idle << "--" + flag;
    }
    if (idle.isEmpty())
        return {};
    return (idle.size() == 1 ? Text::tr("%1 has no bearing %2") : Text::tr("%1 have no bearing %2"))
        .arg(idle.join(", "), circumstance);
}

} // namespace

Console::Console(QIODevice& out, QIODevice& err, bool showsProgress)
    : m_out(out)
    , m_err(err)
    , m_progress(std::make_shared<Task::Progress>(-1))
    , m_task({}, m_progress)
{
    if (showsProgress)
        m_progressThread = std::jthread(
            [this](const std::stop_token& stop) { showProgressUntilStopped(stop, *m_progress); });
}

Console::~Console() = default;

Fields Console::jsonOption()
{
    return {flag("json", m_wantsJson, Text::tr("Print one JSON object in place of a table"))};
}

Snapshot Console::open(const QStringList& paths)
{
    std::vector<SourceSpec> sources;
    for (const QString& path : paths) {
        sources.push_back(sourceSpecFor(path, sources));
        sources.back().raw = m_raw.layout();
    }
    return open(sources);
}

Snapshot Console::open(const std::vector<SourceSpec>& sources)
{
    Snapshot snapshot;
    for (const SourceSpec& spec : sources) {
        if (const SourcePointer lent = m_panel.open.findSource(spec.name);
            lent && lent->spec == spec && !lent->isLoading && !lent->failure) {
            snapshot.sources.push_back(lent);
            continue;
        }
        m_readers.push_back(std::make_unique<SourceReader>(spec));
        snapshot.sources.push_back(m_readers.back()->readOnce(m_task));
        if (spec.raw && !m_givenFlags.filter("dtype").isEmpty() && snapshot.sources.back()->isFolder)
            throw Error(Text::tr("--dtype has no bearing on a folder; name the headerless file"), spec.path);
        for (const Error& problem : snapshot.sources.back()->problems)
            warn(problem, spec.path);
    }
    return snapshot;
}

Snapshot Console::openAt(const QStringList& paths, std::optional<Step> step)
{
    Snapshot snapshot = open(paths);
    for (const SourcePointer& source : snapshot.sources)
        requireKnownStep(*source, step);
    return snapshot;
}

Workspace Console::openWorkspace(const QString& path)
{
    std::vector<Error> unknown;
    Workspace workspace = readWorkspace(path, &unknown);
    for (const Error& key : unknown)
        warn(key, path);
    return workspace;
}

void Console::clearProgress()
{
    m_progressThread = {};
}

QIODevice& Console::out()
{
    clearProgress();
    return m_out;
}

void Console::print(const QString& line)
{
    writeBytes(out(), line.toUtf8() + '\n');
}

void Console::complain(const QString& line)
{
    m_err.write((m_progressThread.joinable() ? "\r" : "") + printable(line).toUtf8() + '\n');
}

void Console::warn(const QString& message)
{
    if (m_warnings.contains(message))
        return;
    m_warnings.insert(message);
    complain(Text::tr("warning: %1").arg(message));
}

void Console::warn(const Error& error, const QString& path)
{
    warn(error.naming(path).message());
}

void Console::fail(const QString& message)
{
    clearProgress();
    complain(Text::tr("error: %1").arg(message));
}

void Console::refuseFlags(const QStringList& flags, const QString& circumstance) const
{
    if (const QString text = idleFlagsText(m_givenFlags, flags, circumstance); !text.isEmpty())
        throw Error(text);
}

void Console::warnOfFlags(const QStringList& flags, const QString& circumstance)
{
    if (const QString text = idleFlagsText(m_givenFlags, flags, circumstance); !text.isEmpty())
        warn(text);
}

void Console::requireFigureFor(const QStringList& flags, const QString& output)
{
    if (output.isEmpty())
        refuseFlags(flags, Text::tr("without a figure; name one with -o"));
    else if (!figureFormatOf(output))
        warnOfFlags(flags, Text::tr("on data, only on a figure"));
}

void Console::write(const FigureRecipe& recipe, const FigureOptions& options, const QString& path,
                    const Snapshot& open)
{
    if (m_panel.take)
        return m_panel.take(recipe, options, open);
    // Before the work, which may be long.
    requireReplaceable(path, open);
    const auto format = figureFormatOf(path);
    if (format && recipe.prepare) {
        const FigureStyle style = options.style();
        FigureReport report;
        const RenderedFigure figure = renderFigure(recipe.prepare(style, m_task), style, *format, &report);
        for (const QString& remark : std::as_const(report.remarks))
            warn(Error(remark, path));
        return writeOutput(path, open, [&](QIODevice& file) { writeFigure(file, figure); });
    }

    QStringList suffixes = recipe.prepare ? QStringList{".png", ".svg", ".pdf"} : QStringList();
    for (const DataFile& data : recipe.data) {
        if (data.suffix == suffixOf(path))
            return writeOutput(path, open, [&](QIODevice& file) { data.write(file, m_task); });
        suffixes << '.' + data.suffix;
    }
    suffixes.removeDuplicates();
    if (path.isEmpty())
        throw Error(Text::tr("say where to write with -o, and a name that ends in one of %1")
                        .arg(suffixes.join(", ")));
    throw Error(Text::tr("the name must end in one of %1").arg(suffixes.join(", ")), path);
}

void Console::runAsPanel(PanelHooks hooks, const Task& task)
{
    m_panel = std::move(hooks);
    m_task = task;
}

void Console::exit(int status)
{
    clearProgress();
    std::fflush(nullptr);
    std::_Exit(status);
}

Workspace freshWorkspace(const Snapshot& snapshot)
{
    Workspace workspace;
    for (const SourcePointer& source : snapshot.sources)
        workspace.sources.push_back(source->spec);
    workspace.assignRunColors(snapshot);
    return workspace;
}

QString printable(const QString& text)
{
    QString shown;
    shown.reserve(text.size());
    for (const QChar character : text) {
        if (character.category() == QChar::Other_Control)
            shown +=
                character == '\n' ? "\\n" : QString("\\x%1").arg(int(character.unicode()), 2, 16, QChar('0'));
        else
            shown += character;
    }
    return shown;
}

} // namespace tensorscope
