#pragma once

#include "model/spec/RawOptions.h"
#include "model/spec/UnknownKeys.h"
#include "model/spec/Workspace.h"
#include "views/export/FigureOptions.h"

#include <QIODevice>
#include <QSet>

#include <thread>

namespace tensorscope {

class SourceReader;

/// A command's surroundings: its streams, its progress line, and the steps that most commands share.
class Console {
public:
    /// With `showsProgress`, long work draws a percentage on standard error.
    Console(QIODevice& out, QIODevice& err, bool showsProgress = false);
    ~Console();

    /// `--json`
    Fields jsonOption();
    bool wantsJson() const { return m_wantsJson; }
    /// `--dtype`, `--shape` and their kin, which open() applies.
    Fields rawOptions() { return m_raw.fields(); }

    /// Reads the paths, and warns of what was damaged. Throws if one cannot be read at all.
    Snapshot open(const QStringList& paths);
    Snapshot open(const std::vector<SourceSpec>& sources);
    /// For one step, or for the newest. Throws if that may lie in something that cannot be read.
    Snapshot openAt(const QStringList& paths, std::optional<Step> step);
    /// Warns of the keys that nothing reads.
    Workspace openWorkspace(const QString& path);
    const Task& task() const { return m_task; }

    QIODevice& out();
    void print(const QString& line);
    /// Said once, however often it is called with the same text.
    void warn(const QString& message);
    /// Names `path` if the error names no file.
    void warn(const Error& error, const QString& path = {});
    void fail(const QString& message);

    /// No flag is ignored in silence. Where one of `flags` was given, these say that it has no bearing in
    /// that circumstance, such as "with --table". To refuse is the rule; a warning is for a result that is
    /// right anyway.
    void setGivenFlags(QStringList flags) { m_givenFlags = std::move(flags); }
    bool wasGiven(const QString& flag) const { return m_givenFlags.contains(flag); }
    void refuseFlags(const QStringList& flags, const QString& circumstance) const;
    void warnOfFlags(const QStringList& flags, const QString& circumstance);
    /// For flags that say how a figure looks. They are refused with no output, and warned of with one for
    /// data.
    void requireFigureFor(const QStringList& flags, const QString& output);

    /// Writes the figure, or the data with that suffix, to `path`.
    void write(const FigureRecipe& recipe, const FigureOptions& options, const QString& path,
               const Snapshot& open);

    /// What a command is lent when it runs to make a panel of a sheet.
    struct PanelHooks {
        /// open() takes these in place of reading them again.
        Snapshot open;
        /// write() calls this, and writes nothing.
        std::function<void(const FigureRecipe&, const FigureOptions&, const Snapshot&)> take;
    };
    void runAsPanel(PanelHooks hooks, const Task& task);
    bool isPanel() const { return bool(m_panel.take); }
    /// Runs the words after `tensorscope` in another console, and gives the exit code.
    std::function<int(const QStringList& words, Console&)> runOther;

    /// Ends the process. What open() has read is not freed first, which for many runs would take as long as a
    /// fifth of the reading.
    [[noreturn]] void exit(int status);

private:
    void complain(const QString& line);
    void clearProgress();

    QIODevice& m_out;
    QIODevice& m_err;
    bool m_wantsJson = false;
    RawOptions m_raw;
    PanelHooks m_panel;
    QStringList m_givenFlags;
    QSet<QString> m_warnings;
    std::vector<std::unique_ptr<SourceReader>> m_readers;
    std::shared_ptr<Task::Progress> m_progress;
    Task m_task;
    std::jthread m_progressThread;
};

/// What a window that had just opened the snapshot would have: its sources, and colours for its runs.
Workspace freshWorkspace(const Snapshot& snapshot);

/// For a terminal: control characters in text from files are spelled out, so they cannot steer it.
QString printable(const QString& text);

} // namespace tensorscope
