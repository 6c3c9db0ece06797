#include "model/projection/PointMarks.h"

#include "model/core/Numbers.h"

namespace tensorscope {
namespace {

std::size_t columnNamed(const RowLabels& labels, const QString& name)
{
    if (!labels.names.contains(name))
        throw unknownName(Text::tr("column of labels"), name, labels.names);
    return labels.names.indexOf(name);
}

/// A token is typed without the space that it begins with.
bool isCalled(const QString& label, const QString& text, Qt::CaseSensitivity sensitivity)
{
    return QStringView(label).trimmed().compare(QStringView(text).trimmed(), sensitivity) == 0;
}

std::int64_t rowMeantBy(const QString& text, const QStringList& names, std::int64_t rows)
{
    const std::optional<std::int64_t> number = parseInteger(text);
    if (number && *number >= 0 && *number < rows)
        return *number;
    if (number || names.isEmpty())
        throw Error(
            Text::tr("there is no row \"%1\": they are numbered from 0 to %2").arg(text).arg(rows - 1));
    if (names.contains(text))
        return names.indexOf(text);
    const auto found = std::ranges::find_if(
        names, [&](const QString& name) { return isCalled(name, text, Qt::CaseSensitive); });
    if (found == names.end())
        throw unknownName(Text::tr("label"), text, names);
    return found - names.begin();
}

} // namespace

FoundRows findRows(const LabelledRows& rows, const ProjectionSpec& spec, const Task& task)
{
    const PointChoices& choices = spec.choices;
    FoundRows found;
    if (!choices.labelBy.isEmpty())
        found.names = rows.labels.columns[columnNamed(rows.labels, choices.labelBy)];
    else if (!rows.labels.columns.empty())
        found.names = rows.labels.columns.front();

    if (const QString text = choices.search.trimmed(); !text.isEmpty()) {
        if (found.names.isEmpty())
            throw Error(Text::tr("the rows have no labels to search"));
        for (qsizetype row = 0; row < found.names.size(); ++row) {
            if (found.names.at(row).contains(text, Qt::CaseInsensitive))
                found.matches.push_back(row);
        }
        std::ranges::stable_partition(found.matches, [&](std::int64_t row) {
            return isCalled(found.names.at(row), text, Qt::CaseInsensitive);
        });
    }
    if (!choices.near.isEmpty()) {
        found.chosen = rowMeantBy(choices.near, found.names, rows.matrix.shape()[0]);
        found.near = similarRows(rows.matrix, *found.chosen, spec.nearCount, task);
    }
    return found;
}

PointClasses classesOf(const RowLabels& labels, const QString& column)
{
    if (column == QLatin1String(ProjectionSpec::noColors) && !labels.names.contains(column))
        return {};
    const std::optional<std::size_t> index =
        column.isEmpty() ? classColumnOf(labels) : columnNamed(labels, column);
    if (!index)
        return {};
    const QStringList& items = labels.columns[*index];
    PointClasses classes{labels.names[qsizetype(*index)]};
    QHash<QString, std::int64_t> counts;
    for (const QString& item : items)
        ++counts[item];

    if (counts.size() > PointClasses::mostColors
        && std::ranges::all_of(items, [](const QString& item) { return parseNumber(item).has_value(); })) {
        for (const QString& item : items) {
            if (std::isfinite(classes.numbers.emplace_back(*parseNumber(item))))
                classes.range.include(classes.numbers.back());
        }
        return classes;
    }

    classes.names = counts.keys();
    std::ranges::sort(classes.names, NaturalOrder());
    if (counts.size() > PointClasses::mostColors) {
        std::ranges::stable_sort(classes.names, std::greater(),
                                 [&](const QString& name) { return counts.value(name); });
        classes.names.resize(PointClasses::mostColors);
        std::ranges::sort(classes.names, NaturalOrder());
        classes.others = counts.size() - PointClasses::mostColors;
    }
    for (const QString& item : items)
        classes.ofRows.push_back(int(classes.names.indexOf(item)));
    return classes;
}

} // namespace tensorscope
