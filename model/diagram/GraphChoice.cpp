#include "model/diagram/GraphChoice.h"

#include "model/compare/CompareSpec.h"
#include "model/compare/SideFlags.h"
#include "model/layers/LayersSpec.h"
#include "model/spec/Cursor.h"

namespace tensorscope {
namespace {

const Part& partOfSide(const Snapshot& snapshot, const Side& side)
{
    return partNamed(*snapshot.entry(side.address.runAddress()).run, side.address.part);
}

/// `--run=R` and so on, each name after `prefix`.
QStringList sideWords(const Snapshot& snapshot, const Side& side, const QString& prefix)
{
    const SideFlags flags = SideFlags::of(snapshot, side);
    QStringList words;
    if (!flags.run.isEmpty())
        words << "--" + prefix + "run=" + flags.run;
    if (flags.step)
        words << "--" + prefix + "step=" + QString::number(*flags.step);
    if (!flags.part.isEmpty() && snapshot.entry(side.address.runAddress()).run->parts.size() > 1)
        words << "--" + prefix + "part=" + flags.part;
    return words;
}

} // namespace

const Checkpoint& GraphChoice::checkpoint() const
{
    return partOfSide(snapshot, shown).nearest(shown.step);
}

ModelGraph GraphChoice::load(const Task& task) const
{
    std::vector candidates{std::pair(shown.address.part, checkpoint())};
    for (const Part& part : snapshot.findRun(shown.address.runAddress())->parts) {
        if (part.kind == Part::Kind::Graph)
            candidates.emplace_back(part.name, part.nearest({}));
    }
    for (const auto& [part, candidate] : candidates) {
        const CatalogPointer catalog = candidate.catalog(task);
        if (const auto graph = catalog->graph(task); !graph->nodes.empty())
            return {catalog, graph, {shown.address.source, shown.address.run, part}};
    }
    throw Error(Text::tr("there is no graph; try the command layers"), checkpoint().path);
}

Side GraphChoice::baseline() const
{
    if (spec.color == GraphColor::Difference)
        return against;
    const Checkpoint* const current = &checkpoint();
    if (spec.color != GraphColor::Change || current == partOfSide(snapshot, shown).checkpoints.data())
        return {};
    return {shown.address, std::prev(current)->step};
}

QStringList GraphChoice::command() const
{
    QStringList words{"graph", snapshot.findSource(shown.address.source)->spec.path};
    words << sideWords(snapshot, shown, {}) << flagsOf(spec);
    if (!search.text.isEmpty())
        words << "--find=" + search.text;
    if (!search.op.isEmpty())
        words << "--op=" + search.op;
    if (search.showsAuxiliary)
        words << "--draw-auxiliary";
    if (spec.color == GraphColor::Difference && against.isSet()) {
        PairingRules rules = pairing;
        PairingRules defaults;
        words << "--against=" + snapshot.findSource(against.address.source)->spec.path
              << sideWords(snapshot, against, "against-")
              << changedFlags(pairingFields(rules), pairingFields(defaults));
    }
    return words;
}

GraphChoice chosenGraph(const Snapshot& snapshot, const Workspace& workspace, const TensorAddress& part)
{
    GraphChoice choice{snapshot, {part}, workspace.spec<GraphSpec>(), workspace.spec<LayersSpec>().nodes};
    choice.shown.step =
        partOfSide(snapshot, choice.shown).nearest(cursorStep(snapshot, workspace, part)).step;
    if (choice.spec.color != GraphColor::Difference)
        return choice;

    const auto isOther = [&](const Side& side) {
        const bool isSamePart = side.address.runAddress() == part.runAddress()
                             && (side.address.part.isEmpty() || side.address.part == part.part);
        return side.isSet() && side.address.name.isEmpty() && !(isSamePart && side.step == choice.shown.step);
    };
    const auto [a, b] = resolveSides(snapshot, workspace);
    const bool prefersB =
        a.address.runAddress() == part.runAddress() && b.address.runAddress() != part.runAddress();
    choice.against = isOther(b) && (prefersB || !isOther(a)) ? b : isOther(a) ? a : Side();
    choice.pairing = workspace.spec<CompareSpec>().rules.pairing;
    return choice;
}

} // namespace tensorscope
