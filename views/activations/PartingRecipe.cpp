#include "views/activations/PartingRecipe.h"

#include "model/core/Numbers.h"
#include "views/activations/ModelInput.h"

namespace tensorscope {
namespace {

QString partingRemark(const ComparedLayer& layer)
{
    if (layer.a.problem || layer.b.problem)
        return layer.a.problem ? "A: " + layer.a.problem->cause() : "B: " + layer.b.problem->cause();
    if (!layer.difference)
        return Text::tr("the shapes differ: %1 and %2")
            .arg(shapeText(layer.a.shape), shapeText(layer.b.shape));
    QStringList remarks;
    if (layer.difference->brokenAt)
        remarks << Text::tr("NaN or Inf: %1 in A, %2 in B")
                       .arg(layer.difference->nonfiniteA)
                       .arg(layer.difference->nonfiniteB);
    if (layer.b.name != layer.a.name)
        remarks << (layer.isFolded ? Text::tr("folded; in B: %1") : Text::tr("in B: %1")).arg(layer.b.name);
    return remarks.join("; ");
}

QString partingSummary(const Parting& parting)
{
    const auto compared = std::ranges::count_if(
        parting.layers, [](const ComparedLayer& layer) { return layer.difference.has_value(); });
    const double largest =
        std::ranges::max_element(parting.layers, {}, &ComparedLayer::change)->change().value_or(0);
    QStringList sentences;
    if (const std::optional<std::size_t> first = parting.firstParted()) {
        const ComparedLayer& layer = parting.layers[*first];
        sentences << (layer.difference->brokenAt
                          ? Text::tr("A and B part at %1, where only one has NaN or Inf.").arg(layer.a.name)
                          : Text::tr("A and B part at %1, by %2.")
                                .arg(layer.a.name, roundedText(*layer.change(), 2)));
    } else if (compared > 0) {
        sentences << (largest == 0 ? Text::tr("A and B give the same values.")
                                   : Text::tr("A and B agree to within %1.").arg(roundedText(largest, 2)));
    }

    QStringList counts{Text::tr("Compared: %1").arg(groupedText(compared))};
    if (compared < std::ssize(parting.layers))
        counts << Text::tr("not comparable: %1").arg(groupedText(std::ssize(parting.layers) - compared));
    if (!parting.onlyA.isEmpty())
        counts << Text::tr("only in A: %1").arg(groupedText(parting.onlyA.size()));
    if (!parting.onlyB.isEmpty())
        counts << Text::tr("only in B: %1").arg(groupedText(parting.onlyB.size()));
    return (sentences << counts.join("; ") + '.').join(' ');
}

Table exactParting(const Parting& parting)
{
    Table table{{"layer_a", "layer_b", "rel_l2", "max_abs", "cosine", "rms_a", "rms_b", "remark"}};
    for (const ComparedLayer& layer : parting.layers) {
        const Difference difference = layer.difference.value_or(Difference());
        table.rows.push_back({layer.a.name, layer.b.name, exactCell(layer.change()),
                              layer.difference ? exactCell(difference.maxAbs()) : QString(),
                              exactCell(difference.cosine()), exactCell(layer.a.rms()),
                              exactCell(layer.b.rms()), partingRemark(layer)});
    }
    for (const QString& name : parting.onlyA)
        table.rows.push_back({name});
    for (const QString& name : parting.onlyB)
        table.rows.push_back({{}, name});
    return table;
}

QString titleOfSide(const Snapshot& snapshot, const Side& side)
{
    const Checkpoint& checkpoint = checkpointOfSide(snapshot, side);
    const QString step = stepText(checkpoint.step, checkpoint.unit);
    return snapshot.entry(side.address.runAddress()).label + (step.isEmpty() ? step : ", " + step);
}

} // namespace

LayerReport partingReport(const Parting& parting, const Snapshot& snapshot, const Sides& sides,
                          const ModelInput& input)
{
    LayerReport report{
        .title = Text::tr("Two models on %1").arg(input.label()),
        .note =
            Text::tr("A: %1  ·  B: %2").arg(titleOfSide(snapshot, sides.a), titleOfSide(snapshot, sides.b)),
        .summary = partingSummary(parting),
        .marked = parting.firstParted()};
    report.table.header = {"#",
                           Text::tr("Layer"),
                           Text::tr("Change"),
                           Text::tr("Max |Δ|"),
                           Text::tr("RMS A"),
                           Text::tr("RMS B"),
                           Text::tr("Remark")};
    LayerReport::Line change{"‖B − A‖ / ‖A‖"};
    for (const ComparedLayer& layer : parting.layers) {
        report.layers << layer.a.name;
        report.isNonFinite.push_back(layer.difference && layer.difference->brokenAt);
        change.values.push_back(layer.change().value_or(std::nan("")));
        report.table.rows.push_back(
            {QString::number(report.layers.size()), layer.a.name, roundedCell(layer.change()),
             layer.difference ? roundedCell(layer.difference->maxAbs()) : QString(),
             roundedCell(layer.a.rms()), roundedCell(layer.b.rms()), partingRemark(layer)});
    }
    for (const QString& name : parting.onlyA)
        report.table.rows.push_back({{}, name, {}, {}, {}, {}, Text::tr("only in A")});
    for (const QString& name : parting.onlyB)
        report.table.rows.push_back({{}, name, {}, {}, {}, {}, Text::tr("only in B")});
    report.charts = {{.label = Text::tr("change"), .lines = {change}, .threshold = partingThreshold}};
    return report;
}

FigureRecipe partingRecipe(const Snapshot& snapshot, const Sides& sides, const ModelInput& input)
{
    const auto parting = std::make_shared<Lazy<Parting>>(
        [=](const Task& task) { return partingOf(runPairOf(snapshot, sides, input), task); });
    FigureRecipe recipe = reportRecipe(
        Text::tr("outputs"),
        [=](const Task& task) { return partingReport(*parting->get(task), snapshot, sides, input); },
        [=](const Task& task) { return exactParting(*parting->get(task)); });
    const QString other = snapshot.findSource(sides.b.address.source)->spec.path;
    if (const QStringList own = activationsCommand(snapshot, sides.a, {input});
        !own.isEmpty() && !other.isEmpty())
        recipe.command =
            own + QStringList{"--against=" + other} + checkpointFlags(snapshot, sides.b, "against-");
    return recipe;
}

} // namespace tensorscope
