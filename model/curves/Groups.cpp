#include "model/curves/Groups.h"

#include "model/curves/TableCell.h"

#include <QRegularExpression>

#include <ranges>

namespace tensorscope {
namespace {

struct KeyValue {
    /// Empty where the key does not apply.
    QString label;
    QString value;
};

/// What the key says of each run. Patterns go by a run's own name, so that renaming it leaves its group
/// alone.
std::vector<KeyValue> valuesUnder(const ShownRuns& runs, const QString& key)
{
    const bool isHparam =
        std::ranges::any_of(runs, [&](const ShownRun& run) { return run.run->hparams.contains(key); });
    const QRegularExpression expression(!isHparam && key.contains('(') ? key : QString());
    if (!expression.isValid())
        throw Error(Text::tr("\"%1\" is no regular expression: %2").arg(key, expression.errorString()));

    std::vector<KeyValue> values;
    for (const ShownRun& run : runs) {
        auto& [label, value] = values.emplace_back();
        if (isHparam) {
            if (const auto found = run.run->hparams.find(key); found != run.run->hparams.end()) {
                value = propertyText(found->second);
                label = key + '=' + value;
            }
        } else if (matchesPattern(run.ownLabel, key) || matchesPattern(run.name, key)) {
            value = label = key;
        } else if (expression.captureCount() > 0) {
            value = label = expression.match(run.ownLabel).capturedTexts().mid(1).join(' ').trimmed();
        }
    }
    return values;
}

bool appliesToAny(const ShownRuns& runs, const QString& key)
{
    return std::ranges::any_of(valuesUnder(runs, key),
                               [](const KeyValue& one) { return !one.label.isEmpty(); });
}

Error unknownGroupKey(const ShownRuns& runs, const QString& key)
{
    QStringList known;
    for (const ShownRun& run : runs) {
        known << run.ownLabel;
        for (const auto& [name, value] : run.run->hparams)
            known << name;
    }
    return unknownName(Text::tr("hyperparameter or run that fits"), key, known);
}

} // namespace

std::vector<RunGroup> groupRuns(const ShownRuns& runs, const QStringList& keys)
{
    std::vector<std::vector<KeyValue>> underKeys;
    for (const QString& key : keys)
        underKeys.push_back(valuesUnder(runs, key));

    std::vector<std::pair<RunGroup, std::vector<TableCell>>> valued;
    std::vector<RunGroup> alone;
    QHash<QString, std::size_t> places;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        QStringList labels;
        for (const std::vector<KeyValue>& values : underKeys) {
            if (!values[run].label.isEmpty())
                labels << values[run].label;
        }
        if (labels.isEmpty()) {
            alone.push_back({runs[run].label, {run}});
            continue;
        }
        const QString label = labels.join(", ");
        if (!places.contains(label)) {
            places[label] = valued.size();
            auto& [group, cells] = valued.emplace_back(RunGroup{label, {}, true}, 0);
            for (const std::vector<KeyValue>& values : underKeys)
                cells.push_back(TableCell::of(values[run].value));
        }
        valued[places[label]].first.members.push_back(run);
    }

    std::ranges::stable_sort(valued, [](const auto& left, const auto& right) {
        return std::ranges::lexicographical_compare(
            left.second, right.second,
            [](const TableCell& a, const TableCell& b) { return comesBefore(a, b); });
    });
    std::vector<RunGroup> groups;
    std::ranges::move(valued | std::views::keys, std::back_inserter(groups));
    std::ranges::move(alone, std::back_inserter(groups));
    return groups;
}

bool groupsAny(const ShownRuns& runs, const QString& key)
{
    return attempt([&] { return appliesToAny(runs, key); }).value_or(false);
}

void requireGroupKeys(const ShownRuns& runs, const QStringList& keys)
{
    for (const QString& key : keys) {
        if (!appliesToAny(runs, key))
            throw unknownGroupKey(runs, key);
    }
}

void colorByGroups(ShownRuns& runs, QStringList keys, const std::map<RunAddress, int>& chosen)
{
    keys.removeIf([&](const QString& key) { return !groupsAny(runs, key); });
    if (keys.isEmpty())
        return;
    int place = 0;
    for (const RunGroup& group : groupRuns(runs, keys)) {
        const auto hasChosen = [&](std::size_t member) { return chosen.contains(runs[member].address); };
        const auto leader = std::ranges::find_if(group.members, hasChosen);
        const int color = leader == group.members.end() ? place : chosen.at(runs[*leader].address);
        for (const std::size_t member : group.members)
            runs[member].color = color;
        ++place;
    }
}

} // namespace tensorscope
