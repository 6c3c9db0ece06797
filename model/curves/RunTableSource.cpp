#include "model/curves/RunTableSource.h"

#include "model/core/Numbers.h"
#include "model/curves/Curve.h"
#include "model/curves/Groups.h"
#include "model/curves/Hparams.h"

#include <cmath>
#include <numeric>

namespace tensorscope {
namespace {

using Heading = RunTable::Heading;
using Row = RunTable::Row;

TableCell pointCell(const Series& series, std::optional<std::size_t> position)
{
    if (!position)
        return {};
    return {.text = series.valueTextAt(*position),
            .number = series.valueAt(*position),
            .step = series.stepAt(*position),
            .count = 1,
            .unit = series.unit()};
}

/// A run that ended in NaN makes the mean NaN: to leave it out would flatter its group.
TableCell meanCell(const std::vector<const TableCell*>& cells)
{
    if (cells.size() <= 1)
        return cells.empty() ? TableCell() : *cells.front();
    std::vector<double> values;
    values.reserve(cells.size());
    for (const TableCell* cell : cells)
        values.push_back(*cell->number);
    const auto [mean, deviation] = meanAndDeviation(values);
    return {exactText(mean), mean, {}, int(cells.size()), deviation};
}

void addRows(RunTable& table, const ShownRuns& runs, const QStringList& keys,
             const std::set<RunAddress>& hidden)
{
    QStringList labels;
    for (const RunGroup& group : groupRuns(runs, keys)) {
        Row row{group.isKeyed ? group.label : runs[group.members.front()].shownName(), group.label};
        for (const std::size_t member : group.members)
            row.runs.push_back(runs[member]);
        const auto isHidden = [&](const ShownRun& run) { return hidden.contains(run.address); };
        if (row.runs.size() > 1 && !std::ranges::all_of(row.runs, isHidden))
            std::erase_if(row.runs, isHidden);
        table.isGrouped |= group.isKeyed;
        labels << row.label;
        table.rows.push_back(std::move(row));
    }
    table.runLabels = NameSet(labels);
}

/// For groups: their keys, and whatever else tells one from another.
QStringList hparamColumns(const RunTable& table, const Hparams& hparams, const CurveSpec& spec)
{
    QStringList names = spec.sweep.hparams;
    if (!names.isEmpty()) {
        names.removeIf([&](const QString& name) {
            return !(spec.showsOnlyDiffering ? hparams.differing : hparams.all).contains(name);
        });
        return names;
    }
    if (!table.isGrouped)
        return spec.showsOnlyDiffering ? hparams.differing : hparams.all;

    std::ranges::copy_if(spec.options.groups, std::back_inserter(names),
                         [&](const QString& key) { return hparams.all.contains(key); });
    for (const QString& name : hparams.swept) {
        if (std::ranges::all_of(table.rows, [&](const Row& row) { return agreeOn(row.runs, name); }))
            names << name;
    }
    names.removeDuplicates();
    return names;
}

void sortRows(RunTable& table, const SweepOptions& options)
{
    auto heading = std::ranges::find(table.headings, options.sort, &Heading::key);
    if (heading == table.headings.end())
        heading = std::ranges::find(table.headings, options.sort, &Heading::name);
    if (options.sort.isEmpty()) {
        if (options.isDescending)
            std::ranges::reverse(table.rows);
        return;
    }

    std::vector<TableCell> keys;
    keys.reserve(table.rows.size());
    for (const Row& row : table.rows) {
        keys.push_back(heading == table.headings.end()
                           ? TableCell::ofHparam(*row.runs.front().run, options.sort)
                           : table.cellAt(row, heading - table.headings.begin()));
    }
    std::vector<std::size_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](std::size_t left, std::size_t right) {
        return comesBefore(keys[left], keys[right], options.isDescending);
    });
    std::vector<Row> sorted;
    sorted.reserve(order.size());
    for (const std::size_t row : order)
        sorted.push_back(std::move(table.rows[row]));
    table.rows = std::move(sorted);
}

} // namespace

RunTable RunTableSource::table(const ShownRuns& runs, const CurveSpec& spec, const Task& task,
                               const std::set<RunAddress>& hidden)
{
    if (spec.derived != m_definitions) {
        m_derived = DerivedCurves(spec.derived);
        m_definitions = spec.derived;
        m_kept.clear();
    }
    std::erase_if(m_kept, [](const auto& item) { return item.first.expired(); });

    RunTable table;
    addRows(table, runs, spec.options.groups, hidden);
    const Hparams known = Hparams::of(runs, task);
    const QStringList hparams = hparamColumns(table, known, spec);
    const bool showsAll = !table.isGrouped && spec.sweep.hparams.isEmpty();
    for (const QString& name : hparams)
        table.headings.push_back(
            {Heading::Kind::Hparam, name, false, showsAll && !known.swept.contains(name)});
    if (table.isGrouped) {
        table.headings.push_back({Heading::Kind::Count});
        table.hasKeyColumns = std::ranges::all_of(spec.options.groups, [&](const QString& key) {
            const auto hasKey = [&](const Row& row) { return row.runs.front().run->hparams.contains(key); };
            return hparams.contains(key) && std::ranges::all_of(table.rows, hasKey);
        });
    }
    for (const QString& tag :
         tableTagsOf(spec, spec.tableTags.isEmpty() ? scalarTags(runs, spec.derived) : QStringList()))
        addResults(table, tag, spec, task);
    sortRows(table, spec.sweep);
    return table;
}

const RunTableSource::Results& RunTableSource::resultsOf(const RunPointer& run, const QString& tag,
                                                         const Task& task)
{
    std::map<QString, Results>& kept = m_kept[run];
    if (const auto found = kept.find(tag); found != kept.end())
        return found->second;
    task.throwIfStopped();
    const Series series = m_derived.seriesOf(*run, tag, task);
    if (series.isEmpty())
        return kept[tag];
    const Curve curve(series);
    return kept[tag] = {pointCell(series, curve.lowest), pointCell(series, curve.highest),
                        pointCell(series, series.size() - 1), curve.trend};
}

void RunTableSource::addResults(RunTable& table, const QString& tag, const CurveSpec& spec, const Task& task)
{
    std::vector<const Results*> all;
    int trend = 0;
    for (const Row& row : table.rows) {
        for (const ShownRun& run : row.runs)
            trend += all.emplace_back(&resultsOf(run.run, tag, task))->trend;
    }
    const bool isHigher = isHigherBetter(tag, trend, spec.reversedTags);

    const auto addColumn = [&](Heading::Kind kind, TableCell Results::*member) {
        table.headings.push_back({kind, tag, isHigher});
        auto results = all.begin();
        std::vector<const TableCell*> cells;
        for (Row& row : table.rows) {
            cells.clear();
            for (std::size_t run = 0; run < row.runs.size(); ++run, ++results) {
                if (const TableCell& cell = (*results)->*member; cell.number)
                    cells.push_back(&cell);
            }
            row.results.push_back(meanCell(cells));
        }
    };
    if (spec.sweep.values != SweepOptions::Values::Last)
        addColumn(Heading::Kind::Best, isHigher ? &Results::highest : &Results::lowest);
    if (spec.sweep.values != SweepOptions::Values::Best)
        addColumn(Heading::Kind::Last, &Results::last);
}

QStringList sortKeysOf(const CurveSpec& spec, const QStringList& hparams, const QStringList& tags)
{
    QStringList keys = hparams + tags;
    if (!spec.options.groups.isEmpty())
        keys << Heading{Heading::Kind::Count}.key();
    for (const QString& tag : spec.sweep.values == SweepOptions::Values::Best ? QStringList() : tags)
        keys << Heading{Heading::Kind::Last, tag}.key();
    return keys;
}

} // namespace tensorscope
