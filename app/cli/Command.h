#pragma once

#include "app/cli/Console.h"

namespace tensorscope {

enum ExitCode { Done = 0, FoundSomething = 1, Failed = 2 };

/// One word after `tensorscope`. Its flags are set through options() before run() is called.
class Command {
public:
    struct Info {
        QString name;
        /// `PATH NAME`, or `PATH...` for one or more. The count of words is checked against it.
        QString arguments;
        QString summary;
        /// The help's last lines.
        QString example;
    };

    /// What must be started before run().
    enum class Needs { Nothing, Painter, Display };

    virtual ~Command() = default;

    virtual Info info() const = 0;
    /// `--json` and the flags for headerless files are the console's; list its fields if you take them.
    virtual Fields options(Console& console) = 0;
    virtual Needs needs() const { return Needs::Nothing; }
    /// Throws an Error for exit 2.
    virtual ExitCode run(const QStringList& arguments, Console& console) = 0;
};

/// `-o`, `--output`
Field outputField(QString& path, const QString& valueName, const QString& help);
/// `Painter` if the path is a figure's.
Command::Needs needsFor(const QString& output);

/// The flags that choose one checkpoint of a folder.
struct CheckpointChoice {
    QString run;
    std::optional<Step> step;
    QString part;

    Fields fields();
    /// Scans it, and warns of its problems.
    CatalogPointer catalog(const Snapshot& snapshot, Console& console) const;
};

} // namespace tensorscope
