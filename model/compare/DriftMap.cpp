#include "model/compare/DriftMap.h"

#include "model/catalog/ModelOrder.h"
#include "model/compare/DriftRows.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

using Members = std::vector<const DriftRow*>;

/// As if the tensors were laid end to end. A kurtosis or a stable rank cannot be had that way, so those are
/// the most extreme one's.
std::optional<double> foldedValue(DriftMeasure measure, const std::vector<DriftCell>& cells)
{
    using enum DriftMeasure;
    const bool isRatio = measure == Change || measure == AdamUpdate;
    long double sum = 0;
    long double weights = 0;
    Interval values;
    for (const DriftCell& cell : cells) {
        const long double weight = measure == Norm ? 1 : static_cast<long double>(cell.size) * cell.size;
        if (cell.value) {
            values.include(*cell.value);
            sum += weight * *cell.value * (measure == Zeros ? 1 : *cell.value);
            weights += weight;
        } else if (isRatio) {
            sum += weight;
        }
    }
    if (values.isEmpty() || (weights == 0 && sum > 0))
        return std::nullopt;
    if (measure == MaxAbs || measure == Kurtosis || measure == StableRank || weights == 0)
        return measure == StableRank ? values.low : values.high;
    return double(measure == Zeros ? sum / weights : std::sqrt(measure == Norm ? sum : sum / weights));
}

DriftCell foldedCell(DriftMeasure measure, const Members& members, std::size_t column)
{
    using enum DriftCell::Kind;
    std::vector<DriftCell> cells;
    DriftCell folded;
    for (const DriftRow* member : members) {
        const DriftCell cell = member->cells[column];
        if (cell.kind != Missing)
            cells.push_back(cell);
        else if (cell.toMeasured > 0 && (folded.toMeasured == 0 || cell.toMeasured < folded.toMeasured))
            folded.toMeasured = cell.toMeasured;
    }
    if (cells.empty())
        return folded;
    // A block is frozen, or all 0, only if all of it is.
    const auto alarm = [](const DriftCell& cell) {
        return cell.kind == Frozen || cell.kind == Zero ? 0 : alarmOf(cell.kind);
    };
    folded = std::ranges::max(cells, {}, alarm);
    folded.value = foldedValue(measure, cells);
    return folded;
}

DriftRow foldedRow(DriftMeasure measure, const Members& members)
{
    DriftRow row = *members.front();
    if (members.size() == 1)
        return row;
    row.name = row.label = row.block;
    row.folded = members.size();
    std::vector<DriftCell> cells;
    cells.reserve(row.cells.size());
    for (std::size_t column = 0; column < row.cells.size(); ++column)
        cells.push_back(foldedCell(measure, members, column));
    row.cells = {cells.size(), [cells](std::size_t column) { return cells[column]; }};
    return row;
}

void divideByFirst(DriftRow& row)
{
    double first = 0;
    for (std::size_t column = 0; column < row.cells.size() && first == 0; ++column)
        first = row.cells[column].value.value_or(0);
    const auto divided = [cells = row.cells, first](std::size_t column) {
        DriftCell cell = cells[column];
        cell.value = cell.value && first > 0 ? std::optional(*cell.value / first) : std::nullopt;
        return cell;
    };
    row.cells = {row.cells.size(), divided};
}

Members rowsFitting(const Drift& drift, const DriftChoice& choice, const QString& filter)
{
    Members rows;
    for (const DriftRow& row : drift.rows) {
        if (fitsFilter(row, filter))
            rows.push_back(&row);
    }
    if (!rows.empty())
        return rows;
    if (drift.rows.empty() && !drift.problems.empty())
        throw Error(Text::tr("none of the checkpoints can be read"));
    if (!filter.isEmpty())
        throw Error(Text::tr("no tensor fits the filter \"%1\"").arg(filter));
    const QString what =
        choice.role < DriftRole::Model ? driftRoleTexts()[int(choice.role)] : Text::tr("tensors");
    throw Error(drift.measure == DriftMeasure::Change
                    ? Text::tr("the checkpoints hold no %1").arg(what)
                    : Text::tr("the checkpoints hold no %1 to take the %2 of")
                          .arg(what, driftMeasureTexts()[int(drift.measure)]));
}

/// Keeps those that pass, unless none does.
void prefer(Members& rows, const std::function<bool(const DriftRow*)>& passes)
{
    if (std::ranges::any_of(rows, passes))
        std::erase_if(rows, std::not_fn(passes));
}

QStringList kindTitles(const QStringList& inners)
{
    static const QRegularExpression ending("[./](weight|kernel|scale|gamma)$");
    QStringList words;
    for (const QString& inner : inners)
        words << blockKindOf(inner).word;
    QStringList titles;
    for (qsizetype index = 0; index < inners.size(); ++index) {
        const bool isTelling = !words[index].isEmpty() && words.count(words[index]) == 1;
        const QString bare = QString(inners[index]).remove(ending);
        titles << (isTelling ? words[index] : bare.isEmpty() ? Text::tr("block") : bare);
    }
    return titles;
}

} // namespace

std::shared_ptr<const Drift> shownDrift(const std::shared_ptr<const Drift>& drift, const DriftChoice& choice,
                                        const QString& filter)
{
    const Members rows = rowsFitting(*drift, choice, filter);
    if (rows.size() == drift->rows.size() && !choice.isFolded && !choice.dividesRows())
        return drift;

    std::vector<Members> groups;
    std::map<std::pair<QString, DriftRole>, std::size_t> byBlock;
    for (const DriftRow* row : rows) {
        std::size_t group = groups.size();
        if (choice.isFolded && !choice.unfolded.contains(row->block))
            group = byBlock.try_emplace({row->block, row->use}, group).first->second;
        groups.resize(std::max(groups.size(), group + 1));
        groups[group].push_back(row);
    }
    Drift shown{drift->run,  drift->title, drift->measure,     drift->steps,   drift->hasSteps,
                drift->unit, {},           drift->unlikeParts, drift->problems};
    for (const Members& members : groups) {
        shown.rows.push_back(foldedRow(drift->measure, members));
        if (choice.dividesRows())
            divideByFirst(shown.rows.back());
    }
    return std::make_shared<const Drift>(std::move(shown));
}

QString measureText(const DriftChoice& choice)
{
    const QString text = driftMeasureTexts()[int(choice.measure)];
    return choice.dividesRows() ? Text::tr("%1 over its first value").arg(text) : text;
}

DriftCell DepthGrid::cellAt(std::size_t block, std::size_t kind, std::size_t column) const
{
    const std::optional<DriftRow>& row = at(block, kind);
    return row ? row->cells[row->measuredColumn(column)] : DriftCell();
}

DepthGrid depthGrid(const Drift& drift, const DriftChoice& choice, const QString& filter)
{
    static const QRegularExpression bias("(^|[._/])(bias|beta)$");
    static const QRegularExpression expert(R"((?<=experts[./])\d+)");
    Members rows = rowsFitting(drift, choice, filter);
    std::erase_if(rows,
                  [](const DriftRow* row) { return row->block.isEmpty() || !row->block.back().isDigit(); });
    prefer(rows, [](const DriftRow* row) { return row->use == DriftRole::Weights; });
    prefer(rows, [](const DriftRow* row) { return !row->inner.contains(bias); });

    QHash<QString, std::size_t> blocks;
    QHash<QString, std::size_t> kinds;
    std::map<std::pair<std::size_t, std::size_t>, Members> members;
    DepthGrid grid;
    QStringList inners;
    const auto indexIn = [](QHash<QString, std::size_t>& known, QStringList& names, const QString& name) {
        if (!known.contains(name)) {
            known.insert(name, names.size());
            names << name;
        }
        return known.value(name);
    };
    for (const DriftRow* row : rows) {
        members[{indexIn(blocks, grid.blocks, row->block),
                 indexIn(kinds, inners, QString(row->inner).replace(expert, "*"))}]
            .push_back(row);
    }
    if (std::ssize(members) == inners.size())
        throw Error(
            Text::tr("depth × kind takes a model of numbered blocks that are alike, as a transformer's are"));
    constexpr qsizetype mostKinds = 100;
    constexpr qsizetype mostBlocks = 1000;
    if (inners.size() > mostKinds || grid.blocks.size() > mostBlocks)
        throw Error(
            Text::tr("depth × kind is past its limit of %1 blocks and %2 kinds; a filter can narrow it")
                .arg(mostBlocks)
                .arg(mostKinds));

    grid.kinds = kindTitles(inners);
    grid.rows.resize(grid.blocks.size() * inners.size());
    for (const auto& [place, own] : members) {
        DriftRow& row =
            grid.rows[place.first * inners.size() + place.second].emplace(foldedRow(drift.measure, own));
        if (row.folded > 0)
            row.name = row.label = row.block + '.' + inners[qsizetype(place.second)];
        if (choice.dividesRows())
            divideByFirst(row);
    }
    return grid;
}

} // namespace tensorscope
