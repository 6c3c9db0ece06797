#include "app/cli/Command.h"

#include "model/core/Paths.h"
#include "model/run/RunState.h"
#include "views/export/FigureFile.h"

namespace tensorscope {

Field outputField(QString& path, const QString& valueName, const QString& help)
{
    Field output = field("output", path, valueName, help);
    output.set = [set = output.set](const QStringList& items) {
        if (isRemotePath(items.value(0)))
            throw Error(Text::tr("nothing is ever written to a server; give a local path"));
        set(items);
    };
    return output;
}

Command::Needs needsFor(const QString& output)
{
    return figureFormatOf(output) ? Command::Needs::Painter : Command::Needs::Nothing;
}

Fields CheckpointChoice::fields()
{
    return {
        field("run", run, "R", Text::tr("The run, where several have checkpoints")),
        field("step", step, "N", Text::tr("The checkpoint's step; the latest by default")),
        field("part", part, "NAME", Text::tr("The part of that step, such as model_fine")),
    };
}

CatalogPointer CheckpointChoice::catalog(const Snapshot& snapshot, Console& console) const
{
    const RunEntry entry = checkpointRun(snapshot, run);
    const Checkpoint& checkpoint = checkpointAt(partAt(*entry.run, part, step), step);
    CatalogPointer scanned = checkpoint.catalog(console.task());
    for (const Error& problem : scanned->problems)
        console.warn(problem, checkpoint.path);
    return scanned;
}

} // namespace tensorscope
