#include "model/curves/RunTable.h"

#include "model/core/Names.h"
#include "model/core/Numbers.h"
#include "model/curves/Curve.h"

#include <cmath>

namespace tensorscope {
namespace {

/// Results before bookkeeping, and validation before training.
QStringList tellingTags(QStringList tags)
{
    constexpr qsizetype count = 3;
    const auto rankOf = [](const QString& tag) {
        const auto has = [&](const char* word) {
            return tag.contains(QLatin1String(word), Qt::CaseInsensitive);
        };
        const TagMeaning meaning = meaningOfTag(tag);
        const bool isResult =
            has("hparam") || has("metric")
            || (meaning.role != CurveRole::Setting && meaning.better != TagMeaning::Better::Unknown);
        return (isResult ? 0 : 2) + (meaning.isValidation ? 0 : 1);
    };
    std::multimap<int, QString> ranked;
    for (const QString& tag : tags)
        ranked.emplace(rankOf(tag), tag);
    tags.clear();
    for (const auto& [rank, tag] : ranked) {
        if (tags.size() < count)
            tags << tag;
    }
    return tags;
}

RunTable::Cell hparamCell(const Run& run, const QString& name)
{
    const auto found = run.hparams.find(name);
    if (found == run.hparams.end())
        return {};
    const QString text = propertyText(found->second);
    return {text, parseNumber(text), {}};
}

RunTable::Cell pointCell(const Series& series, std::optional<std::size_t> position)
{
    if (!position)
        return {};
    return {series.valueTextAt(*position), series.valueAt(*position), series.stepAt(*position)};
}

} // namespace

QStringList tableTagsOf(const CurveSpec& spec, const QStringList& tags)
{
    return spec.tableTags.isEmpty() ? tellingTags(tags) : spec.tableTags;
}

QString RunTable::Heading::text() const
{
    const QStringList forms{"%1", Text::tr("%1 (min)"), Text::tr("%1 (max)"), Text::tr("%1 (last)")};
    return forms[int(kind)].arg(name);
}

RunTable RunTable::of(const ShownRuns& runs, const CurveSpec& spec, const Task& task)
{
    QStringList labels;
    std::ranges::transform(runs, std::back_inserter(labels), &ShownRun::label);
    RunTable table{.runLabels = NameSet(labels)};
    std::set<QString, NaturalOrder> names;
    for (const ShownRun& run : runs) {
        table.rows.push_back({run, {}});
        for (const auto& [name, value] : run.run->hparams)
            names.insert(name);
    }

    for (const QString& name : names) {
        task.throwIfStopped();
        const Cell first = hparamCell(*runs.front().run, name);
        const auto isSame = [&](const ShownRun& run) {
            return hparamCell(*run.run, name).text == first.text;
        };
        if (spec.showsOnlyDiffering && std::ranges::all_of(runs, isSame))
            continue;
        table.headings.push_back({Heading::Kind::Hparam, name});
        for (Row& row : table.rows)
            row.cells.push_back(hparamCell(*row.run.run, name));
    }

    for (const QString& tag : tableTagsOf(spec, scalarTags(runs))) {
        std::vector<std::pair<Row*, Curve>> curves;
        int trend = 0;
        for (Row& row : table.rows) {
            task.throwIfStopped();
            if (const auto found = row.run.run->scalars.find(tag); found != row.run.run->scalars.end())
                trend += curves.emplace_back(&row, Curve(found->second)).second.trend;
        }
        const bool isHigher = isHigherBetter(tag, trend, spec.reversedTags);
        table.headings.push_back({isHigher ? Heading::Kind::Highest : Heading::Kind::Lowest, tag});
        table.headings.push_back({Heading::Kind::Last, tag});
        for (const auto& [row, curve] : curves) {
            row->cells.push_back(pointCell(curve.series, curve.best(isHigher)));
            row->cells.push_back(pointCell(curve.series, curve.series.size() - 1));
        }
        for (Row& row : table.rows)
            row.cells.resize(table.headings.size());
    }
    return table;
}

bool comesBefore(const RunTable::Cell& left, const RunTable::Cell& right, bool isDescending)
{
    enum Class { Number, Words, Nan, Missing };
    const auto classOf = [](const RunTable::Cell& cell) {
        if (cell.number)
            return std::isnan(*cell.number) ? Nan : Number;
        return cell.text.isEmpty() ? Missing : Words;
    };
    const Class kind = classOf(left);
    if (kind != classOf(right))
        return kind < classOf(right);
    const RunTable::Cell& first = isDescending ? right : left;
    const RunTable::Cell& second = isDescending ? left : right;
    return kind == Number ? *first.number < *second.number : NaturalOrder()(first.text, second.text);
}

} // namespace tensorscope
