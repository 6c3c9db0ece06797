#include "views/pages/compare/tensors/PairRecipe.h"

#include "model/compare/SideFlags.h"
#include "model/compare/Suspects.h"
#include "model/core/Numbers.h"
#include "views/export/DataWriters.h"
#include "views/export/Table.h"
#include "views/export/Writing.h"
#include "views/heatmap/HeatmapFigure.h"
#include "views/heatmap/TensorRecipe.h"
#include "views/pages/compare/tensors/PairPictures.h"

namespace tensorscope {
namespace {

/// A workspace may name a pair that its sides no longer have; the page then shows the leading one.
const ComparedPair& chosenPair(const Comparison& comparison, const CompareSpec& spec)
{
    const ComparedPair* named = comparison.find(spec.tensor);
    return named ? *named : leadingPair(comparison);
}

Table comparisonTable(const Comparison& comparison)
{
    Table table{{"name", "status", "shape_a", "shape_b", "max_abs", "rel_l2", "cosine", "differing",
                 "new_nonfinite", "unusual"}};
    const auto textOf = [](std::optional<double> value) { return value ? exactText(*value) : QString(); };
    const auto shapeOf = [](const auto& side) { return side ? shapeText(side->tensor.shape()) : QString(); };
    for (const ComparedPair* pair : rankedPairs(comparison)) {
        table.rows.push_back({pair->name, statusName(pair->status), shapeOf(pair->a), shapeOf(pair->b)});
        if (!pair->hasMeasures())
            continue;
        const Difference& difference = *pair->difference;
        table.rows.back() << textOf(difference.maxAbs()) << textOf(difference.relativeL2())
                          << textOf(difference.cosine()) << QString::number(difference.changed)
                          << QString::number(difference.newNonfinite) << textOf(pair->unusualness);
    }
    return table;
}

Painting preparePair(const PairChoice& choice, const Comparison& comparison, const FigureStyle& style,
                     const Task& task)
{
    const ComparedPair& pair = chosenPair(comparison, choice.spec);
    const Framing framing = choice.look.framingFor(pair.either().tensor.shape());
    const PairHeatmaps heatmaps = pairHeatmaps(pair, framing.axes, task);
    QStringList notes{style.usesOwnTitle() ? pairNote(pair) : QString()};
    if (choice.spec.detail != CompareSpec::Detail::Histograms)
        notes << arrangementNote((heatmaps[0] ? heatmaps[0] : heatmaps[1])->arranged());
    notes.removeAll({});
    Figure figure = titledFigure(style, pair.either().label, notes.join("  ·  "));
    if (choice.spec.detail == CompareSpec::Detail::Histograms) {
        addHistograms(figure, pairHistograms(heatmaps, comparison, choice.look.heatmap, task),
                      Theme::light());
        return paintingOf(std::move(figure));
    }

    std::vector<HeatmapScenePointer> scenes;
    for (const HeatmapScenePointer& scene :
         pairScenes(heatmaps, comparison, choice.spec, choice.look.heatmap, task)) {
        if (!scene)
            continue;
        scenes.push_back(scene);
        figure.panels.push_back({.title = scene->title, .note = scene->note});
    }
    return heatmapPainting(std::move(figure), scenes, framing, style, task);
}

QStringList pairCommand(PairChoice choice, const Comparison* measured)
{
    if (measured && !measured->pairs.empty()) {
        const ComparedPair& pair = chosenPair(*measured, choice.spec);
        choice.spec.tensor = pair.name;
        choice.look.framing = choice.look.framingFor(pair.either().tensor.shape());
    }
    choice.spec.slice.clear();
    return QStringList{"diff"} + sideArguments(choice.snapshot, choice.sides.a, choice.sides.b)
         + changedFlags(choice.spec.diffFields(), CompareSpec().diffFields()) + flagsOf(choice.look);
}

} // namespace

FigureRecipe pairRecipe(PairChoice choice, const std::shared_ptr<const Comparison>& measured)
{
    choice.spec.ranksUnusual &= areNeighbours(choice.snapshot, choice.sides.a, choice.sides.b);
    const auto load = [choice, measured](const Task& task) {
        if (measured)
            return measured;
        return std::make_shared<const Comparison>(
            compareSides(choice.snapshot, choice.sides, choice.spec.rules, choice.spec.ranksUnusual, task));
    };
    const auto prepare = [choice, load](const FigureStyle& style, const Task& task) {
        return preparePair(choice, *load(task), style, task);
    };
    const auto writeTable = [load](QIODevice& file, const Task& task) {
        writeBytes(file, comparisonTable(*load(task)).toCsv().toUtf8());
    };
    const auto writeDifference = [spec = choice.spec, load](QIODevice& file, const Task& task) {
        const std::shared_ptr<const Comparison> comparison = load(task);
        const ComparedPair& pair = chosenPair(*comparison, spec);
        if (!pair.a || !pair.b)
            throw Error(
                Text::tr("%1 is %2, so it has no difference").arg(pair.name, statusText(pair.status)));
        writeNpy(file, differenceTensor(pair.a->tensor, pair.b->tensor), task);
    };
    return {.name = Text::tr("comparison"),
            .command = pairCommand(choice, measured.get()),
            .prepare = prepare,
            .data = {{Text::tr("The table"), "csv", writeTable}, {"B − A", "npy", writeDifference, true}}};
}

} // namespace tensorscope
