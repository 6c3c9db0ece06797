#include "model/compare/SideFlags.h"

#include "model/compare/Distances.h"
#include "model/compare/ModelCopies.h"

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
    else if (side.isScope())
        std::tie(flags.part, flags.scope) = std::tie(side.address.part, side.address.name);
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
        field("scope", scope, "NAME", Text::tr("Only what lies under this name in the file, such as ema")),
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
    if (!scope.isEmpty()) {
        const Part& holder = partAt(*entry.run, part, step);
        const Checkpoint& file = checkpointAt(holder, step);
        const QString prefix =
            withErrorPath(file.path, [&] { return scopeNamed(*file.catalog(task), scope); });
        return {{entry.address.source, entry.address.run, holder.name, prefix}, step};
    }
    return {
        {entry.address.source, entry.address.run, part.isEmpty() ? part : partNamed(*entry.run, part).name},
        step};
}

void applySideSetting(std::vector<SideFlags>& sides, const QString& setting)
{
    const int side = setting.indexOf(':') == 1 ? setting[0].toUpper().unicode() - u'A' : -1;
    if (side < 0 || side >= std::ssize(sides)) {
        throw Error(Text::tr("--side \"%1\" names no side from A to %2: write C:step=300")
                        .arg(setting, sideLetter(sides.size() - 1)));
    }
    const QString name = setting.sliced(2).section('=', 0, 0);
    const Fields fields = sides[side].fields({});
    QStringList known;
    std::ranges::transform(fields, std::back_inserter(known), &Field::name);
    if (!known.contains(name))
        throw unknownName(Text::tr("flag for one side"), name, known);
    applySettings({{name, {setting.section('=', 1)}}}, fields);
}

QStringList sideArguments(const Snapshot& snapshot, const Side& a, const Side& b)
{
    return sideArguments(snapshot, {a, b});
}

QStringList sideArguments(const Snapshot& snapshot, const std::vector<Side>& sides)
{
    QStringList paths;
    QStringList flags;
    for (std::size_t index = 0; index < sides.size(); ++index) {
        paths << snapshot.findSource(sides[index].address.source)->spec.path;
        SideFlags own = SideFlags::of(snapshot, sides[index]);
        SideFlags defaults;
        const QString suffix = index < 2 ? sideLetter(index).toLower() : QString();
        for (const QString& flag : changedFlags(own.fields(suffix), defaults.fields(suffix)))
            flags << (index < 2 ? flag : "--side=" + sideLetter(index) + ':' + flag.sliced(2));
    }
    return paths + flags;
}

} // namespace tensorscope
