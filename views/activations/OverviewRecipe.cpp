#include "views/activations/OverviewRecipe.h"

#include "model/core/Numbers.h"
#include "views/activations/ModelInput.h"

namespace tensorscope {
namespace {

QString overviewRemark(const LayerSummary& layer)
{
    if (layer.problem)
        return layer.problem->cause();
    QStringList counts;
    if (layer.statistics.nan > 0)
        counts << Text::tr("%1 NaN").arg(groupedText(layer.statistics.nan));
    if (layer.statistics.inf > 0)
        counts << Text::tr("%1 Inf").arg(groupedText(layer.statistics.inf));
    return counts.join(", ");
}

QString overviewSummary(const Overview& overview)
{
    const std::optional<std::size_t> nan = overview.firstNan();
    const std::optional<std::size_t> inf = overview.firstInf();
    QStringList sentences;
    if (nan)
        sentences << Text::tr("The first NaN is in %1.").arg(overview.layers[*nan].name);
    if (inf && (!nan || *inf < *nan))
        sentences << Text::tr("The first Inf is in %1.").arg(overview.layers[*inf].name);
    if (sentences.isEmpty())
        sentences << Text::tr("No output holds NaN or Inf.");
    const auto hasFailed = [](const LayerSummary& layer) { return layer.problem.has_value(); };
    if (const auto failed = std::ranges::count_if(overview.layers, hasFailed); failed > 0) {
        sentences << Text::tr("%1 of %2 layers cannot run, from %3 on.")
                         .arg(groupedText(failed), groupedText(std::ssize(overview.layers)),
                              std::ranges::find_if(overview.layers, hasFailed)->name);
    }
    return sentences.join(' ');
}

Table exactOverview(const Overview& overview)
{
    Table table{{"layer", "type", "shape", "rms", "max_abs", "zeros", "nan", "inf", "problem"}};
    for (const LayerSummary& layer : overview.layers) {
        if (layer.problem) {
            table.rows.push_back({layer.name, layer.type, {}, {}, {}, {}, {}, {}, layer.problem->cause()});
            continue;
        }
        table.rows.push_back({layer.name, layer.type, shapeText(layer.shape), exactCell(layer.rms()),
                              exactCell(layer.largest()), exactCell(layer.zeroShare()),
                              QString::number(layer.statistics.nan), QString::number(layer.statistics.inf)});
    }
    return table;
}

} // namespace

LayerReport overviewReport(const Overview& overview, const RunRequest& request)
{
    LayerReport report{.title = Text::tr("All layers for %1").arg(request.input.label()),
                       .note = stepText(request.checkpoint.step, request.checkpoint.unit),
                       .summary = overviewSummary(overview),
                       .marked = overview.firstNan() ? overview.firstNan() : overview.firstInf()};
    report.table.header = {"#",
                           Text::tr("Layer"),
                           Text::tr("Output"),
                           Text::tr("RMS"),
                           Text::tr("Largest"),
                           Text::tr("Zeros"),
                           Text::tr("Remark")};
    LayerReport::Line rms{Text::tr("RMS")};
    LayerReport::Line largest{Text::tr("largest |value|")};
    LayerReport::Line zeros{Text::tr("share of zeros")};
    for (const LayerSummary& layer : overview.layers) {
        report.layers << layer.name;
        report.isNonFinite.push_back(layer.statistics.finite() < layer.statistics.count);
        rms.values.push_back(layer.rms().value_or(std::nan("")));
        largest.values.push_back(layer.largest().value_or(std::nan("")));
        zeros.values.push_back(100 * layer.zeroShare().value_or(std::nan("")));
        report.table.rows.push_back(
            {QString::number(report.layers.size()), layer.name,
             layer.problem ? QString() : shapeText(layer.shape), roundedCell(layer.rms()),
             roundedCell(layer.largest()),
             layer.zeroShare() ? roundedText(zeros.values.back(), 3) + " %" : QString(),
             overviewRemark(layer)});
    }
    report.charts = {{Text::tr("size"), {rms, largest}}, {"%", {zeros}, true}};
    return report;
}

FigureRecipe overviewRecipe(const Snapshot& snapshot, const Side& model, const ModelInput& input)
{
    const RunRequest request(snapshot, checkpointOfSide(snapshot, model), input);
    const auto overview =
        std::make_shared<Lazy<Overview>>([request](const Task& task) { return overviewOf(request, task); });
    FigureRecipe recipe = reportRecipe(
        Text::tr("overview"), [=](const Task& task) { return overviewReport(*overview->get(task), request); },
        [=](const Task& task) { return exactOverview(*overview->get(task)); });
    recipe.command =
        activationsCommand(snapshot, model, {.input = input, .view = ActivationSpec::View::Overview});
    return recipe;
}

} // namespace tensorscope
