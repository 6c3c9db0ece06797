#include "model/compare/CompareSpec.h"

#include "model/compare/Distances.h"
#include "model/compare/Drift.h"
#include "model/core/Numbers.h"
#include "model/spec/Cursor.h"

#include <algorithm>

namespace tensorscope {
namespace {

Field addressField(const QString& name, TensorAddress& address)
{
    const auto get = [&address] {
        return QStringList{address.source, address.run, address.part, address.name};
    };
    const auto set = [&address](const QStringList& items) {
        address = {items.value(0), items.value(1), items.value(2), items.value(3)};
    };
    return windowOnly({.name = name, .arity = Field::Arity::Many, .get = get, .set = set});
}

/// Five items for each: its address, and its step.
Field moreSidesField(std::vector<Side>& sides)
{
    constexpr qsizetype itemsEach = 5;
    const auto get = [&sides] {
        QStringList items;
        for (const auto& [address, step] : sides)
            items << address.source << address.run << address.part << address.name
                  << (step ? QString::number(*step) : QString());
        return items;
    };
    const auto set = [&sides](const QStringList& items) {
        requireFewSides(2 + items.size() / itemsEach);
        sides.clear();
        for (qsizetype first = 0; first + itemsEach <= items.size(); first += itemsEach) {
            sides.push_back({{items[first], items[first + 1], items[first + 2], items[first + 3]},
                             parseInteger(items[first + 4])});
        }
    };
    return windowOnly({.name = "more", .arity = Field::Arity::Many, .get = get, .set = set});
}

Field renameField(QStringList& rules)
{
    Field rename =
        field("rename", rules, "OLD=NEW", Text::tr("Replace a piece of the names before pairing them"));
    rename.set = [&rules](const QStringList& items) {
        std::ranges::for_each(items, parseRename);
        rules = items;
    };
    return rename;
}

bool isStillOpen(const Snapshot& snapshot, const Side& side)
{
    return side.isSet() && snapshot.findSource(side.address.source);
}

/// The selected tensor or run, if it has a history to be compared with.
std::optional<TensorAddress> selectedHistory(const Snapshot& snapshot, const Workspace& workspace)
{
    if (const auto part = selectedPart(snapshot, workspace);
        part && hasDrift(*snapshot.findRun(part->runAddress())))
        return TensorAddress{part->source, part->run};
    if (!workspace.selection.isWholeRun() && stepsOf(snapshot, {workspace.selection}).size() > 1)
        return workspace.selection;
    return std::nullopt;
}

/// Two things that were opened, two moments of one run, or else any two checkpoints.
std::pair<TensorAddress, TensorAddress> defaultAddresses(const Snapshot& snapshot, const Workspace& workspace)
{
    std::vector<TensorAddress> ofSources;
    std::vector<TensorAddress> parts;
    std::optional<TensorAddress> history = selectedHistory(snapshot, workspace);
    for (const RunEntry& entry : snapshot.runs()) {
        const TensorAddress whole{entry.address.source, entry.address.run};
        if (!history && hasDrift(*entry.run))
            history = whole;
        for (const Part& part : entry.run->parts) {
            if (part.kind == Part::Kind::Graph && snapshot.findSource(whole.source)->isFolder)
                continue;
            parts.push_back({whole.source, whole.run, entry.run->parts.size() > 1 ? part.name : QString()});
            if (ofSources.empty() || ofSources.back().source != whole.source)
                ofSources.push_back(whole);
        }
    }
    if (ofSources.size() > 1)
        return {ofSources[0], ofSources[1]};
    if (history)
        return {*history, *history};
    parts.resize(std::max<std::size_t>(parts.size(), 2));
    return {parts[0], parts[1]};
}

std::optional<Step> nearestOf(const std::vector<Step>& steps, std::optional<Step> cursor)
{
    if (steps.empty())
        return std::nullopt;
    return cursor ? std::ranges::min(steps, {}, [&](Step step) { return stepDistance(step, *cursor); })
                  : steps.back();
}

/// Moves a side to a step that it has, and calls a run's only part by the run.
void settle(Side& side, const Snapshot& snapshot)
{
    const RunPointer run = snapshot.findRun(side.address.runAddress());
    if (run && run->parts.size() == 1 && side.address.name.isEmpty())
        side.address.part.clear();
    if (side.step)
        side.step = nearestOf(stepsOf(snapshot, side), side.step);
}

void takeCursorStep(Side& side, const Snapshot& snapshot, const Workspace& workspace)
{
    // After the newest step comes the final model, which has none.
    const RunPointer run = snapshot.findRun(side.address.runAddress());
    if (!side.step && (workspace.cursor || !run || !run->finalPart() || !side.address.isWholeRun()))
        side.step = nearestOf(stepsToFollow(snapshot, side), cursorStep(snapshot, workspace, side.address));
}

void followCursor(Sides& sides, const Snapshot& snapshot, const Workspace& workspace)
{
    const std::optional<Step> cursor = cursorStep(snapshot, workspace, sides.a.address);
    const std::vector<Step> stepsA = stepsToFollow(snapshot, sides.a);
    if (sides.a.address == sides.b.address && !sides.a.step && stepsA.size() > 1) {
        const Step end = sides.b.step.value_or(cursor.value_or(stepsA.back()));
        const auto after = std::lower_bound(stepsA.begin() + 1, stepsA.end() - 1, end);
        sides.a.step = *std::prev(after);
        sides.b.step = sides.b.step.value_or(*after);
    }
    takeCursorStep(sides.a, snapshot, workspace);
    takeCursorStep(sides.b, snapshot, workspace);
}

Side nextSide(const Snapshot& snapshot, const std::vector<Side>& taken)
{
    const TensorAddress& like = taken[1].address;
    const auto runOf = [](const Side& side) { return side.address.runAddress(); };
    const bool isOneRun = runOf(taken[0]) == runOf(taken[1]);
    std::optional<Side> otherRun;
    for (const RunEntry& entry : snapshot.runs()) {
        if (!otherRun && !entry.run->parts.empty() && std::ranges::count(taken, entry.address, runOf) == 0)
            otherRun = Side{{entry.address.source, entry.address.run}};
    }
    const auto distance = [&](Step step) {
        std::uint64_t least = UINT64_MAX;
        for (const Side& side : taken) {
            if (side.address == like && side.step)
                least = std::min(least, stepDistance(step, *side.step));
        }
        return least;
    };
    const std::vector<Step> steps = stepsToFollow(snapshot, taken[1]);
    const auto farthest = std::ranges::max_element(steps, {}, distance);
    if (farthest != steps.end() && distance(*farthest) > 0 && (isOneRun || !otherRun))
        return {like, *farthest};
    if (!otherRun)
        throw Error(Text::tr("every open checkpoint is compared already; open another"));
    return *otherRun;
}

} // namespace

Fields pairingFields(PairingRules& rules)
{
    return {renameField(rules.renames),
            flag("transpose", rules.transposes,
                 Text::tr("Compare a Keras model with its PyTorch port, in one axis order"))};
}

Fields CompareSpec::diffFields()
{
    const Interval positive{0, std::numeric_limits<double>::infinity()};
    const Fields tolerance{
        within(positive, field("rtol", rules.tolerance.relative, "X",
                               Text::tr("Values are the same if |B - A| is at most atol + rtol * |A|"))),
        within(positive,
               field("atol", rules.tolerance.absolute, "X", Text::tr("The absolute part of that tolerance"))),
    };
    const Fields rest{
        flag("no-optimizer", rules.hidesOptimizer, Text::tr("Leave optimizer state out")),
        flag("unusual", ranksUnusual,
             Text::tr("Rank two neighbouring checkpoints' tensors by how unusual their change is")),
        field("tensor", tensor, "NAME", Text::tr("The pair that -o draws; the most changed by default")),
        field("slice", slice, "S", Text::tr("With three or more, draw only this NumPy index of the tensor")),
        choice("show", detail, {"all", "one", "histograms"},
               Text::tr("Draw A, B and B - A, one side alone, or both sides' histograms")),
        flag("flip", showsB, Text::tr("With --show one, draw B in place of A")),
        choice("across", sliceAxis, {"x", "y", "z"}, Text::tr("The axis that --draw slices cuts across")),
    };
    return tolerance + pairingFields(rules.pairing) + rest;
}

Fields CompareSpec::driftFields()
{
    return {
        choice("measure", map.measure, driftMeasureNames(), Text::tr("What the cells hold")),
        choice("role", map.role, driftRoleNames(),
               Text::tr("Only these rows; model is all but the optimizer's, and a figure's default")),
        flag("fold", map.isFolded, Text::tr("One row for each block")),
        field("unfold", map.unfolded, "BLOCK", Text::tr("With --fold, keep this block's rows")),
        flag("relative", map.isRelative, Text::tr("Divide each row by its first value")),
        flag("grid", map.isGrid, Text::tr("One step, as a transformer's blocks × their kinds of weight")),
        field("filter", filter, "TEXT",
              Text::tr("Only tensors whose names hold these words, or fit this glob")),
        field("tag", tag, "TAG", Text::tr("The curve above the map; a loss by default")),
        field("steps", stepRange, "LO,HI", Text::tr("The steps that the map shows")),
        field("rows", rowRange, "LO,HI", Text::tr("The rows that the map shows, counted from 0")),
    };
}

Fields CompareSpec::fields()
{
    const QStringList columns{"name",    "status",  "shape",  "change",
                              "unusual", "max-abs", "cosine", "new-nans"};
    const Fields ofWindow{
        addressField("a", a.address),
        addressField("b", b.address),
        moreSidesField(more),
        windowOnly(field("step-a", a.step, {}, {})),
        windowOnly(field("step-b", b.step, {}, {})),
        windowOnly(choice("view", view, {"tensors", "drift", "density", "outputs", "distances"}, {})),
        windowOnly(flag("all-slices", showsDensity, {})),
        windowOnly(flag("by-scope", byScope, {})),
        windowOnly(choice("sort", sortColumn, columns, {})),
        windowOnly(flag("reversed", isSortReversed, {})),
    };
    return diffFields() + driftFields() + ofWindow;
}

std::vector<Step> stepsToFollow(const Snapshot& snapshot, const Side& side)
{
    const RunPointer run = snapshot.findRun(side.address.runAddress());
    if (!run || !side.address.isWholeRun() || !run->mainPart())
        return stepsOf(snapshot, side);
    return stepsOf(snapshot, {{side.address.source, side.address.run, run->mainPart()->name}});
}

Sides resolveSides(const Snapshot& snapshot, const Workspace& workspace)
{
    const auto spec = workspace.spec<CompareSpec>();
    const bool hasA = isStillOpen(snapshot, spec.a);
    const bool hasB = isStillOpen(snapshot, spec.b);
    Sides sides{spec.a, spec.b};
    if (!hasA || !hasB) {
        const auto [first, second] = defaultAddresses(snapshot, workspace);
        // The partner of a chosen side is its own history, or else the default that it is not.
        const auto partnerOf = [&, first = first, second = second](const Side& chosen) -> Side {
            if (stepsOf(snapshot, chosen).size() > 1)
                return {chosen.address};
            const bool isFirst = chosen.address.runAddress() == first.runAddress()
                              && (first.part.isEmpty() || chosen.address.part == first.part);
            return {isFirst ? second : first};
        };
        if (!hasA)
            sides.a = hasB ? partnerOf(spec.b) : Side{first};
        if (!hasB)
            sides.b = hasA ? partnerOf(spec.a) : Side{second};
    }
    settle(sides.a, snapshot);
    settle(sides.b, snapshot);
    followCursor(sides, snapshot, workspace);
    return sides;
}

CompareSpec specAsShown(const Snapshot& snapshot, const Workspace& workspace)
{
    auto spec = workspace.spec<CompareSpec>();
    const Sides shown = resolveSides(snapshot, workspace);
    spec.a.address = shown.a.address;
    spec.b.address = shown.b.address;
    std::erase_if(spec.more, [&](const Side& side) { return !isStillOpen(snapshot, side); });
    return spec;
}

std::vector<Side> resolveAllSides(const Snapshot& snapshot, const Workspace& workspace)
{
    const Sides first = resolveSides(snapshot, workspace);
    std::vector<Side> sides{first.a, first.b};
    for (Side side : workspace.spec<CompareSpec>().more) {
        if (!isStillOpen(snapshot, side))
            continue;
        settle(side, snapshot);
        takeCursorStep(side, snapshot, workspace);
        sides.push_back(std::move(side));
    }
    return sides;
}

void showComparison(Workspace& workspace, const Snapshot& snapshot, const Sides& sides, const QString& tensor,
                    bool ranksUnusual)
{
    auto spec = workspace.spec<CompareSpec>();
    spec.a = {sides.a.address};
    spec.b = {sides.b.address};
    spec.tensor = tensor;
    spec.view = CompareSpec::View::Tensors;
    spec.ranksUnusual = ranksUnusual;
    spec.sortColumn = ranksUnusual ? CompareColumn::Unusualness : CompareColumn::Change;
    spec.isSortReversed = false;
    if (!matchesFilter(tensor, spec.filter))
        spec.filter.clear();
    workspace.page = pageName::compare;
    workspace.setSpec(spec);

    if (sides.b.step && resolveSides(snapshot, workspace) != sides)
        workspace.cursor = momentAt(snapshot, workspace, sides.b.address, *sides.b.step);
    if (resolveSides(snapshot, workspace) != sides) {
        spec.a = sides.a;
        spec.b = sides.b;
        workspace.setSpec(spec);
    }
}

void setCompareSide(Workspace& workspace, CompareSide side, const TensorAddress& address,
                    std::optional<Step> step)
{
    auto spec = workspace.spec<CompareSpec>();
    (side == CompareSide::A ? spec.a : spec.b) = {address, step};
    if (spec.view == CompareSpec::View::Drift)
        spec.view = CompareSpec::View::Tensors;
    workspace.setSpec(spec);
}

void addCompareSide(Workspace& workspace, const Snapshot& snapshot, std::optional<Side> side)
{
    CompareSpec spec = specAsShown(snapshot, workspace);
    requireFewSides(std::ssize(spec.more) + 3);
    spec.more.push_back(side ? *side : nextSide(snapshot, resolveAllSides(snapshot, workspace)));
    spec.view = CompareSpec::View::Distances;
    workspace.setSpec(spec);
}

void explainChange(Workspace& workspace, const Snapshot& snapshot, const RunAddress& curves,
                   const QString& tag, Step step)
{
    const std::optional<RunAddress> saver = checkpointRunOf(snapshot, workspace, curves);
    if (!saver)
        throw Error(Text::tr("this run has no checkpoints to compare"));
    const RunPointer saved = snapshot.findRun(*saver);
    if (savedSteps(*saved).size() < 2)
        throw Error(Text::tr("this run has only one checkpoint"));
    const TensorAddress curve{curves.source, curves.run, {}, tag};
    const std::optional<Step> moment = checkpointStep(snapshot, workspace, curve, step, *saver);
    if (!moment)
        throw Error(Text::tr(
            "the curve and the checkpoints do not count alike: one counts epochs, and the other steps"));
    const auto around = stepsAround(*saved, *moment);
    if (!around)
        throw Error(Text::tr("there are no checkpoints on both sides of this point"));

    const TensorAddress whole{saver->source, saver->run};
    workspace.cursor = momentAt(snapshot, workspace, curve, step);
    showComparison(workspace, snapshot, {{whole, around->first}, {whole, around->second}}, {}, true);
}

std::vector<SideChoice> sideChoices(const Snapshot& snapshot)
{
    std::vector<SideChoice> choices;
    for (const RunEntry& entry : snapshot.runs()) {
        const auto& [source, run] = entry.address;
        if (!entry.run->parts.empty())
            choices.push_back({entry.label, {source, run}});
        for (const Part& part : entry.run->parts) {
            if (entry.run->parts.size() > 1)
                choices.push_back({entry.label + " › " + part.name, {source, run, part.name}});
        }
        for (const auto& [tag, series] : entry.run->logged) {
            if (series->kind == SeriesKind::Image || series->kind == SeriesKind::Tensor)
                choices.push_back({entry.label + " › " + tag, {source, run, {}, tag}});
        }
    }
    return choices;
}

std::optional<RunAddress> driftRun(const Snapshot& snapshot, const Sides& sides, DriftMeasure measure)
{
    std::optional<RunAddress> lone;
    for (const Side& side : {sides.b, sides.a}) {
        const RunPointer run = snapshot.findRun(side.address.runAddress());
        if (run && hasDrift(*run))
            return side.address.runAddress();
        if (run && !run->parts.empty() && !lone && measure != DriftMeasure::Change)
            lone = side.address.runAddress();
    }
    return lone;
}

} // namespace tensorscope
