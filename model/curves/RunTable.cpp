#include "model/curves/RunTable.h"

#include "model/core/Names.h"
#include "model/curves/Hparams.h"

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

} // namespace

QStringList tableTagsOf(const CurveSpec& spec, const QStringList& tags)
{
    return spec.tableTags.isEmpty() ? tellingTags(tags) : spec.tableTags;
}

QString RunTable::Heading::text() const
{
    if (!isResult())
        return kind == Kind::Count ? Text::tr("runs") : name;
    return (kind == Kind::Last ? Text::tr("%1 (last)")
            : isHigherBetter   ? Text::tr("%1 (max)")
                               : Text::tr("%1 (min)"))
        .arg(name);
}

QString RunTable::Heading::key() const
{
    return kind == Kind::Count ? "runs" : kind == Kind::Last ? "last:" + name : name;
}

TableCell RunTable::cellAt(const Row& row, std::size_t column) const
{
    const Heading& heading = headings[column];
    if (heading.isResult())
        return row.results[row.results.size() - (headings.size() - column)];
    if (heading.kind == Heading::Kind::Count)
        return Cell::of(QString::number(row.runs.size()));
    if (row.runs.size() > 1 && !agreeOn(row.runs, heading.name))
        return {Text::tr("(varies)")};
    return Cell::ofHparam(*row.runs.front().run, heading.name);
}

std::optional<double> RunTable::bestIn(std::size_t column) const
{
    if (!headings[column].isResult() || rows.size() < 2)
        return std::nullopt;
    Interval range;
    for (const Row& row : rows) {
        if (const auto number = cellAt(row, column).number; number && std::isfinite(*number))
            range.include(*number);
    }
    if (range.isEmpty())
        return std::nullopt;
    return headings[column].isHigherBetter ? range.high : range.low;
}

} // namespace tensorscope
