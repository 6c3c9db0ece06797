#include "model/compare/SideFlags.h"

namespace tensorscope {

SideFlags SideFlags::of(const Snapshot& snapshot, const Side& side)
{
    const SourcePointer source = snapshot.findSource(side.address.source);
    SideFlags flags{.raw = RawOptions::of(source->spec.raw)};
    if (source->runs.size() > 1)
        flags.run = side.address.run;
    if (stepsOf(snapshot, side).size() > 1 || source->isFolder)
        flags.step = side.step;
    if (side.address.name.isEmpty())
        flags.part = side.address.part;
    else
        flags.name = commandLineName(side.address);
    return flags;
}

Fields SideFlags::fields(const QString& letter)
{
    const Fields own{
        field("run", run, "R", Text::tr("The run, where several have checkpoints")),
        field("step", step, "N", Text::tr("The checkpoint's step; the latest by default")),
        field("part", part, "NAME", Text::tr("Only this part of the step, such as model_fine")),
        field("name", name, "NAME", Text::tr("Only this tensor, or this logged image or tensor")),
    };
    Fields all = own + raw.fields();
    for (Field& one : all) {
        if (!letter.isEmpty()) {
            one.help = Text::tr("--%1, for %2 alone").arg(one.name, letter.toUpper());
            one.name += '-' + letter;
        }
    }
    return all;
}

SideFlags SideFlags::over(SideFlags shared) const
{
    SideFlags own = *this;
    applySettings(changedSettings(own.fields({}), SideFlags().fields({})), shared.fields({}));
    return shared;
}

Side SideFlags::sideIn(const SourcePointer& source, const Task& task) const
{
    const Snapshot alone{{source}};
    if (!name.isEmpty())
        return {findTensor(alone, name, run, step, task), step};
    const RunEntry entry = checkpointRun(alone, run);
    return {
        {entry.address.source, entry.address.run, part.isEmpty() ? part : partNamed(*entry.run, part).name},
        step};
}

QStringList sideArguments(const Snapshot& snapshot, const Side& a, const Side& b)
{
    QStringList paths;
    QStringList flags;
    for (const auto& [letter, side] : {std::pair("a", a), std::pair("b", b)}) {
        paths << snapshot.findSource(side.address.source)->spec.path;
        SideFlags own = SideFlags::of(snapshot, side);
        SideFlags defaults;
        flags << changedFlags(own.fields(letter), defaults.fields(letter));
    }
    return paths + flags;
}

} // namespace tensorscope
