#pragma once

#include "model/run/Address.h"
#include "model/run/Source.h"

namespace tensorscope {

/// A run, with what it is called among all the open ones.
struct RunEntry {
    RunAddress address;
    /// For commands and their output: the run's name, after its source's if several are open.
    QString name;
    /// For people: the same, with the source's name in place of a bare `.`.
    QString label;
    RunPointer run;
};

/// Everything that is open, at one moment. It is cheap to copy, and safe to hand to a worker.
struct Snapshot {
    std::vector<SourcePointer> sources;
    /// The files that models are run on. They are read and followed as sources are, but are listed nowhere.
    /// Each one's name is its path.
    std::vector<SourcePointer> inputs;

    SourcePointer findSource(const QString& name) const;
    /// Among the inputs, or else the sources.
    SourcePointer findInput(const QString& name) const;
    RunPointer findRun(const RunAddress& address) const;
    /// Throws if there is none.
    RunEntry entry(const RunAddress& address) const;
    std::vector<RunEntry> runs() const;
    /// Those whose name or label fits a pattern; all for no patterns. Throws if a pattern fits none.
    std::vector<RunEntry> runsMatching(const QStringList& patterns) const;
    /// The paths that a command needs, to open the same.
    QStringList paths() const;

    bool operator==(const Snapshot&) const = default;
};

} // namespace tensorscope
