#include "model/curves/sweep/SweepChart.h"

#include "model/curves/Hparams.h"

#include <QRegularExpression>

#include <cmath>

namespace tensorscope {
namespace {

constexpr qsizetype mostAxes = 8;

QStringList hparamAxes(SweepChart& chart, const SweepOptions& options, const Task& task)
{
    const Hparams hparams = Hparams::of(chart.runs, task);
    QStringList names = chart.isScatter ? QStringList(options.against) : options.hparams;
    names.removeIf([&](const QString& name) { return !hparams.all.contains(name); });
    if (!names.isEmpty())
        return names;
    if (hparams.swept.isEmpty())
        throw Error(hparams.all.isEmpty() ? Text::tr("these runs have no hyperparameters")
                                          : Text::tr("no hyperparameter differs between these runs"));
    if (chart.isScatter)
        return {likeliestAgainst(hparams.swept)};
    if (hparams.swept.size() > mostAxes)
        chart.notes << Text::tr("%1 more hyperparameters differ, and are not drawn")
                           .arg(hparams.swept.size() - mostAxes);
    return hparams.swept.mid(0, mostAxes);
}

struct Spread {
    double x;
    double mean;
    double deviation;
};

/// At each place along x that the group's runs have, if their results there are all finite.
std::vector<Spread> spreadsOf(const RunGroup& group, const SweepChart& chart,
                              const std::vector<TableCell>& results, const std::set<RunAddress>& hidden)
{
    std::map<double, std::vector<double>> byPlace;
    for (const std::size_t run : group.members) {
        if (results[run].number && !hidden.contains(chart.runs[run].address))
            byPlace[chart.axes.front().places[run]].push_back(*results[run].number);
    }
    std::vector<Spread> spreads;
    for (const auto& [place, values] : byPlace) {
        const auto [mean, deviation] = meanAndDeviation(values);
        if (std::isfinite(mean))
            spreads.push_back({place, mean, values.size() > 1 ? deviation : 0});
    }
    return spreads;
}

void addResultAxis(SweepChart& chart, const QString& name, std::vector<TableCell> results,
                   const std::set<RunAddress>& hidden)
{
    if (!chart.isScatter || !chart.isGrouped) {
        chart.axes.emplace_back(name, std::move(results));
        return;
    }
    // The axis has room for the bars of all runs, so that it stays still under a brush.
    Interval reach;
    for (const RunGroup& group : chart.groups) {
        for (const Spread& spread : spreadsOf(group, chart, results, {}))
            reach.include({spread.mean - spread.deviation, spread.mean + spread.deviation});
    }
    const SweepAxis& axis = chart.axes.emplace_back(name, std::move(results), reach);
    for (const RunGroup& group : chart.groups) {
        SweepChart::MeanLine line{chart.axes.size() - 1, chart.runs[group.members.front()].color};
        for (const auto& [x, mean, deviation] : spreadsOf(group, chart, axis.cells, hidden)) {
            if (axis.scale->canPlace(mean))
                line.means.push_back({x,
                                      axis.placeOf(mean),
                                      {axis.placeOf(mean - deviation), axis.placeOf(mean + deviation)}});
        }
        chart.meanLines.push_back(std::move(line));
    }
}

} // namespace

SweepChart SweepChart::of(const ShownRuns& runs, const CurveSpec& spec, RunTableSource& source,
                          const Task& task, const std::set<RunAddress>& hidden)
{
    if (runs.empty())
        throw Error(Text::tr("no runs are shown"));
    SweepChart chart{.isScatter = spec.sweep.view == SweepOptions::View::Scatter, .runs = runs};
    chart.groups = groupRuns(runs, spec.options.groups);
    chart.isGrouped = std::ranges::any_of(chart.groups, &RunGroup::isKeyed);

    const bool wantsLast = spec.sweep.values == SweepOptions::Values::Last;
    const CurveSpec columns{
        .derived = spec.derived,
        .reversedTags = spec.reversedTags,
        .tableTags = spec.tableTags,
        .sweep = {.hparams = hparamAxes(chart, spec.sweep, task),
                  .values = wantsLast ? SweepOptions::Values::Last : SweepOptions::Values::Best}};
    const RunTable table = source.table(runs, columns, task);
    if (chart.isScatter && !table.headings.back().isResult())
        throw Error(Text::tr("these runs have no scalars"));
    chart.axes.reserve(table.headings.size());
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        task.throwIfStopped();
        std::vector<TableCell> cells;
        cells.reserve(runs.size());
        for (const RunTable::Row& row : table.rows)
            cells.push_back(table.cellAt(row, column));
        if (const RunTable::Heading& heading = table.headings[column]; heading.isResult())
            addResultAxis(chart, heading.text(), std::move(cells), hidden);
        else
            chart.axes.emplace_back(heading.text(), std::move(cells));
    }
    return chart;
}

std::vector<bool> SweepChart::brushed(const Brushes& brushes) const
{
    std::vector<bool> isInside(runs.size(), true);
    for (const SweepAxis& axis : axes) {
        const auto brush = brushes.find(axis.name);
        for (std::size_t run = 0; brush != brushes.end() && run < runs.size(); ++run)
            isInside[run] = isInside[run] && brush->second.contains(axis.places[run]);
    }
    return isInside;
}

QString likeliestAgainst(const QStringList& swept)
{
    const auto isRate = [](const QString& name) {
        const QString last = name.section(QRegularExpression("[./]"), -1).toLower();
        return last == u"lr" || last == u"learning_rate";
    };
    auto found = std::ranges::find_if(swept, isRate);
    if (found == swept.end())
        found = std::ranges::find_if_not(swept, isSeed);
    return found == swept.end() ? swept.value(0) : *found;
}

} // namespace tensorscope
